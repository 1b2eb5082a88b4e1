"""Goes through a log in its order, after each shard is counted: bill, parts and caching."""

from collections import Counter
from collections.abc import Sequence

from tokcore.catalog.prices import price_for
from tokcore.chat.request import Request
from tokcore.chat.segments import FramedRequest
from tokcore.corpus.job import ShardCount
from tokcore.corpus.logs.bill import Bill
from tokcore.corpus.logs.cache_rules import cache_rule, lifetime
from tokcore.corpus.logs.caching import CacheReplay, Sent
from tokcore.corpus.logs.charges import Charge, Pricer
from tokcore.corpus.logs.logged_models import model_of
from tokcore.corpus.logs.parts import Parts
from tokcore.corpus.logs.prefixes import Prompt
from tokcore.corpus.logs.usage import INPUT
from tokcore.documents.shard import NO_LABEL, Shard
from tokcore.tokenizer import Markers, TokenCounter
from tokcore.util.lazy import lazy

_TOKENIZER_SPREAD = 2
"""Billed input within this factor of another tokenizer's count is taken to be the same text."""


class Ledger:
    def __init__(self, tokenizers: Sequence[TokenCounter], markers: Markers = "text") -> None:
        self._tokenizers = tokenizers
        self._pricer = Pricer(tokenizers, markers)
        self.bill, self.parts, self.caching = Bill(), Parts(), CacheReplay()
        self.has_requests = False

    @property
    def names_models(self) -> bool:
        """Among plain texts, a column named `model` may as well hold cars."""
        named = [model for model in self.bill.models if model.name != NO_LABEL]
        return any(self.has_requests or model.price.model for model in named)

    def add(self, shard: Shard, count: ShardCount) -> list[Charge]:
        """Each counted document's charge; none for plain texts that name no model."""
        if not count.is_of_log(shard):
            unnamed = Charge(model_of(NO_LABEL, None), why_unknown="no model is named")
            for group, tallies in count.tally.groups.items():
                self.bill.add(unnamed, group, None, tallies[0].requests.lengths.number)
            self.parts.add_text(int(count.tokens[0].sum()), 0)
            return []
        charges = self._pricer.charges(shard, count)
        groups, tokens = shard.groups or [""] * len(shard.documents), count.tokens[0].tolist()
        texts: Counter[tuple[int, str]] = Counter()
        for place, (row, charge) in enumerate(zip(count.rows.tolist(), charges, strict=True)):
            if isinstance(request := shard.documents[row], str):
                texts[id(charge), groups[row]] += 1
                self.parts.add_text(tokens[place], charge.cost.total if charge.cost else 0)
                continue
            self.has_requests = True
            self.bill.add(charge, groups[row], request.time)
            self.bill.note_length(charge, shard.place(row), shard.ids[row])
            first = count.framed[0][place]
            self.parts.add(first.segments, charge, first.complete)
            position = self._pricer.own.position(charge.model)
            own = charge.own and charge.own.framed
            own = own or (None if position is None else count.framed[position][place])
            self._replay(request, charge, own or first, bool(own), shard.place(row))
        by_id = {id(charge): charge for charge in charges}
        for (key, group), times in texts.items():
            self.bill.add(by_id[key], group, None, times)
        return charges

    def _replay(
        self, request: Request, charge: Charge, framed: FramedRequest, is_own: bool, place: str
    ) -> None:
        billed = charge.usage if charge.basis == "billed" else None
        if request.api == "embeddings" or charge.basis in ("failed", "replayed"):
            return
        if billed:
            self.caching.add_usage(billed, charge.rates)
        if not request.messages:
            return
        prompt = [segment for segment in framed.segments if segment.kind != "reply"]
        tokens = counted = sum([segment.tokens for segment in prompt])
        stated = billed.get(INPUT, 0) if billed and not is_own and framed.complete else 0
        if tokens / _TOKENIZER_SPREAD < stated < tokens * _TOKENIZER_SPREAD:
            tokens = stated
        name = charge.model.name
        rule = cache_rule(self._chosen_model if name == NO_LABEL else name)
        root = hash(charge.model.price.key or name)
        time = request.time.timestamp() if request.time else None
        sent = Prompt(root, prompt, time, lifetime(rule, request), place)
        rates = charge.rates and charge.rates.kept_for(request.cache_seconds)
        self.caching.add(Sent(name, rule, sent, tokens, counted, rates))

    @lazy
    def _chosen_model(self) -> str:
        return price_for(self._tokenizers[0]).key or ""
