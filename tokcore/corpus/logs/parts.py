"""Where a log's tokens and money go: system prompt, tools, history, reply."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from tokcore.chat.segments import PART_KINDS, Segment
from tokcore.corpus.logs.charges import Charge
from tokcore.corpus.logs.report import LogPart
from tokcore.corpus.logs.usage import CACHE_READ, INPUT, OUTPUT, REASONING

OTHER_TOOLS = "(others)"
PLAIN_TEXT, HIDDEN_REASONING, NOT_LOGGED = "plain text", "hidden reasoning", "input not in the log"

_ORDER = (*PART_KINDS, PLAIN_TEXT, HIDDEN_REASONING, NOT_LOGGED)
_MOST_NAMES = 1000
_LONGEST_NAME = 100
_REPLY = ("reply", "")

Part = tuple[str, str]


class Parts:
    def __init__(self) -> None:
        self._tokens: Counter[Part] = Counter()
        self._dollars: defaultdict[Part, float] = defaultdict(float)

    def add_text(self, tokens: int, dollars: float) -> None:
        self._tokens[PLAIN_TEXT, ""] += tokens
        self._dollars[PLAIN_TEXT, ""] += dollars

    def add(self, segments: list[Segment], charge: Charge, complete: bool) -> None:
        """Share a request's cost among its parts. Cached tokens are those at its start."""
        totals = self._totals(segments)
        self._tokens.update(totals)
        if not (charge.cost and charge.usage and charge.rates):
            return
        usage, rates, dollars = charge.usage, charge.rates, self._dollars
        sent: dict[Part, float] = {key: n for key, n in totals.items() if key[0] != "reply"}
        counted, billed = sum(sent.values()), usage.get(INPUT, 0)
        if billed > counted and not (complete and counted):
            sent[NOT_LOGGED, ""], counted = billed - counted, billed
        if cached := usage.get(CACHE_READ, 0) * counted / max(billed, 1):
            discount = 1 - rates.cache_read / rates.input if rates.input else 0
            for key, tokens in self._totals(_first_tokens(segments, round(cached))).items():
                if key in sent:
                    sent[key] -= discount * tokens
        input_cost, whole = charge.cost.total - charge.cost.output, sum(sent.values())
        for key, weight in sent.items() if whole else [((NOT_LOGGED, ""), 1)]:
            dollars[key] += input_cost * weight / (whole or 1)
        hidden = min(usage.get(REASONING, 0) / max(usage.get(OUTPUT, 0), 1), 1)
        dollars[HIDDEN_REASONING, ""] += charge.cost.output * hidden
        dollars[_REPLY] += charge.cost.output * (1 - hidden)

    def rows(self, cost: float | None, input_cost: float | None) -> list[LogPart]:
        """The costs are those on the chosen model, for a log that has no bill of its own."""
        dollars = {key: each for key, each in self._dollars.items() if each}
        if not dollars and cost is not None and input_cost is not None:
            sent = self._tokens.total() - self._tokens[_REPLY]
            dollars = {key: input_cost * n / max(sent, 1) for key, n in self._tokens.items()}
            dollars[_REPLY] = cost - input_cost
        total = sum(dollars.values())
        keys = {*+self._tokens, *filter(dollars.get, dollars)}
        return [
            LogPart(
                kind=key[0],
                name=key[1] or key[0],
                tokens=self._tokens[key],
                cost=dollars.get(key, 0) if total else None,
                cost_share=dollars.get(key, 0) / total if total else None,
            )
            for key in sorted(keys, key=lambda k: (_ORDER.index(k[0]), -self._tokens[k], k[1]))
        ]

    def _totals(self, segments: Iterable[Segment]) -> dict[Part, int]:
        """By part. Past a limit, new tools share one name, so that memory stays bounded."""
        totals: defaultdict[Part, int] = defaultdict(int)
        for kind, name, _, tokens in segments:
            totals[kind, name] += tokens
        for key in [key for key in totals if key not in self._tokens]:
            name, tokens = key[1], totals.pop(key)
            kept = name[:_LONGEST_NAME] if len(self._tokens) < _MOST_NAMES else name and OTHER_TOOLS
            totals[key[0], kept] += tokens
        return totals


def _first_tokens(segments: list[Segment], tokens: int) -> Iterator[Segment]:
    for segment in segments:
        if segment.tokens >= tokens:
            yield segment._replace(tokens=tokens)
            return
        tokens -= segment.tokens
        yield segment
