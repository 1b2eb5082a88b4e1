"""Section 4: the tokens' share of a context window, their cost and their latency."""

from collections.abc import Sequence

from tokcore.analysis.needs import Needs
from tokcore.analysis.report import Cost, CostRow, TokenCount
from tokcore.catalog.prices import Price

REFERENCE_WINDOW = 128_000


def estimate_cost(counts: Sequence[TokenCount], prices: Sequence[Price], needs: Needs) -> Cost:
    fewest = min((count.tokens for count in counts if count.tokens and not count.lossy), default=0)
    rows = []
    for count, price in zip(counts, prices, strict=True):
        ranks = count.tokens and not count.lossy
        request, english = count.tokens + needs.reply, count.english_tokens
        rows.append(
            CostRow(
                tokenizer=count.tokenizer,
                price=price,
                share_of_128k=request / REFERENCE_WINDOW,
                share_of_window=in_window(count, needs) / price.window if price.window else None,
                relative_cost=count.tokens / fewest if ranks else None,
                relative_speed=fewest / count.tokens if ranks else None,
                input_cost=_for_all(price.cost(count.tokens, 0), needs),
                output_cost=_for_all(price.cost(0, count.tokens), needs),
                total_cost=total_cost(count.tokens, price, needs),
                english_cost=None if english is None else total_cost(english, price, needs),
                seconds=request / needs.tokens_per_second if needs.tokens_per_second else None,
            )
        )
    return Cost(rows=rows, sources=list(dict.fromkeys(p.source for p in prices if p.source)))


def in_window(count: TokenCount, needs: Needs) -> int:
    """The tokens that a window must hold: the text, what the model adds, and the reply."""
    return count.tokens + count.added_tokens + needs.reply


def total_cost(tokens: int, price: Price, needs: Needs, own_reply: int = 0) -> float | None:
    """For all the requests. A request's `own_reply` replaces the reply length in `needs`."""
    if needs.use_case == "generation":
        return _for_all(price.cost(0, tokens), needs)
    # The list has the prices of using a model, and none for training one.
    if needs.use_case == "training" and not price.own_input_price:
        return None
    return _for_all(price.cost(tokens, own_reply or needs.reply), needs)


def _for_all(dollars: float | None, needs: Needs) -> float | None:
    # Rounded, so that a cost that equals the budget is not over it by a binary fraction.
    return None if dollars is None else float(f"{dollars * needs.requests:.12g}")
