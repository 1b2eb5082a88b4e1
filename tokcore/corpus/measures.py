"""The usual measures of a tokenizer on a corpus, and the ranking by them."""

from collections.abc import Sequence
from typing import Any

from tokcore.chat.framing import framing_of
from tokcore.corpus.totals import TokenizerTally
from tokcore.tokenizer import TokenCounter, Tokenizer
from tokcore.vocabulary.entropy import renyi_efficiency


def measures(tokenizer: TokenCounter, tally: TokenizerTally) -> dict[str, Any]:
    """Fields of DocumentCounts. Ratios to the text leave out chat framing and tool schemas."""
    size, tokens = tally.size, tally.requests.lengths.total - tally.framing
    found: dict[str, Any] = {
        "tokens_per_word": tokens / size.words if size.has_words else None,
        "bytes_per_token": size.bytes / tokens if tokens else None,
    }
    if isinstance(tokenizer, Tokenizer):
        found["renyi_efficiency"] = renyi_efficiency(tally.tokens.counts, tokenizer.vocab_size)
        if size.has_words and tally.words.total:
            found["whole_word_share"] = 1 - tally.words.split / tally.words.total
    return found


def ranks(
    tokenizers: Sequence[TokenCounter], tallies: Sequence[TokenizerTally], has_chats: bool
) -> list[int | None]:
    """1 for the fewest tokens. A count that is low because it lacks something has no rank."""
    framed = [not has_chats or framing_of(each) is not None for each in tokenizers]
    # A part that no tokenizer can count, such as an audio file, favours none of them.
    least_incomplete = min(tally.incomplete for tally in tallies)
    totals = [
        tally.requests.lengths.total
        if (is_framed or not any(framed))
        and not tally.loss.lossy
        and tally.incomplete == least_incomplete
        else None
        for tally, is_framed in zip(tallies, framed, strict=True)
    ]
    ranked = sorted(total for total in totals if total is not None)
    return [None if total is None else ranked.index(total) + 1 for total in totals]
