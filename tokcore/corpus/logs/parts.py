"""Where a log's tokens and money go: system prompt, tools, history, reply."""

from collections import Counter, defaultdict

from tokcore.chat.segments import PART_KINDS, Segment
from tokcore.corpus.logs.charges import Charge
from tokcore.corpus.logs.report import LogPart
from tokcore.corpus.logs.usage import CACHE_READ, INPUT, OUTPUT, REASONING

OTHER_TOOLS = "(others)"
PLAIN_TEXT, HIDDEN_REASONING, NOT_LOGGED = "plain text", "hidden reasoning", "not in the log"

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
        keys = [self._key(segment) for segment in segments]
        for key, segment in zip(keys, segments, strict=True):
            self._tokens[key] += segment.tokens
        if not (charge.cost and charge.usage and charge.rates):
            return
        usage, rates, dollars = charge.usage, charge.rates, self._dollars
        sent = [(k, s.tokens) for k, s in zip(keys, segments, strict=True) if s.kind != "reply"]
        counted, billed = sum([tokens for _, tokens in sent]), usage.get(INPUT, 0)
        if billed > counted and not (complete and counted):
            sent.append(((NOT_LOGGED, ""), billed - counted))
            counted = billed
        cached = usage.get(CACHE_READ, 0) * counted / max(billed, 1)
        discount = 1 - rates.cache_read / rates.input if rates.input else 0
        weights = []
        for _, tokens in sent:
            weights.append(tokens - discount * min(max(cached, 0), tokens))
            cached -= tokens
        input_cost, whole = charge.cost.total - charge.cost.output, sum(weights)
        if whole:
            for (key, _), weight in zip(sent, weights, strict=True):
                dollars[key] += input_cost * weight / whole
        else:
            dollars[NOT_LOGGED, ""] += input_cost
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

    def _key(self, segment: Segment) -> Part:
        key = segment.kind, segment.name[:_LONGEST_NAME]
        is_kept = key in self._tokens or not segment.name or len(self._tokens) < _MOST_NAMES
        return key if is_kept else (segment.kind, OTHER_TOOLS)
