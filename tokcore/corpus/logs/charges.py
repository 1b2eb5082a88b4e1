"""What each request of a shard cost: from its `usage`, or else from a count of its tokens."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from tokcore.catalog import title
from tokcore.catalog.models import Model
from tokcore.chat.framing import Framer
from tokcore.chat.request import Request
from tokcore.chat.segments import FramedRequest
from tokcore.corpus.chats import reply_tokens
from tokcore.corpus.job import ShardCount
from tokcore.corpus.logs.logged_models import OwnTokenizers, hides_reasoning, model_of
from tokcore.corpus.logs.report import Basis
from tokcore.corpus.logs.tariffs import RequestCost, TokenRates, tariff_for
from tokcore.corpus.logs.usage import INPUT, OUTPUT, Usage, billed_usage
from tokcore.documents.shard import NO_LABEL, Shard
from tokcore.tokenizer import Markers, TokenCounter


class OwnCount(NamedTuple):
    """A document under its model's own tokenizer."""

    tokenizer: TokenCounter
    tokens: int
    framed: FramedRequest | None


class Charge(NamedTuple):
    model: Model
    usage: Usage | None = None
    """As billed, or as counted."""
    basis: Basis | None = None
    in_window: int | None = None
    cost: RequestCost | None = None
    rates: TokenRates | None = None
    why_unknown: str | None = None
    own: OwnCount | None = None


class Pricer:
    def __init__(self, tokenizers: Sequence[TokenCounter], markers: Markers) -> None:
        self._tokenizers, self._markers = tokenizers, markers
        self.own = OwnTokenizers(tokenizers)
        self._framer = cache(lambda counter: Framer(counter, markers))

    def charges(self, shard: Shard, count: ShardCount) -> list[Charge]:
        """One for each document that was counted."""
        rows = count.rows.tolist()
        documents = [shard.documents[row] for row in rows]
        requests = [None if isinstance(each, str) else each for each in documents]
        models = list(map(model_of, [shard.models[row] for row in rows], requests))
        usages = [billed_usage(each.usage) if each else None for each in requests]
        unbilled: defaultdict[str, list[int]] = defaultdict(list)
        for place, (model, usage) in enumerate(zip(models, usages, strict=True)):
            if not usage and not _is_free(requests[place]):
                unbilled[model.name].append(place)
        own: dict[int, OwnCount | str] = {}
        for places in unbilled.values():
            own |= self._own_counts(models[places[0]], places, documents, count)
        # Plain texts of one length to one model all cost the same.
        of_text: dict[tuple[str, OwnCount | str], Charge] = {}
        charges = []
        for place, (model, request, usage) in enumerate(zip(models, requests, usages, strict=True)):
            if request and request.replayed:
                charges.append(Charge(model, basis="replayed", cost=RequestCost(0, 0)))
            elif usage:
                charges.append(_priced(model, request, usage, "billed"))
            elif _is_free(request):
                charges.append(Charge(model, basis="failed", cost=RequestCost(0, 0)))
            elif request:
                charges.append(_estimated(model, request, own[place]))
            else:
                if (key := (model.name, own[place])) not in of_text:
                    of_text[key] = _estimated(model, None, own[place])
                charges.append(of_text[key])
        return charges

    def _own_counts(
        self, model: Model, places: list[int], documents: Sequence[str | Request], count: ShardCount
    ) -> dict[int, OwnCount | str]:
        """A string says why a document has no count."""
        if model.name == NO_LABEL:
            return dict.fromkeys(places, "no model is named")
        if isinstance(counter := self.own.load(model), str):
            return dict.fromkeys(places, counter if model.price.model else _UNLISTED)
        if (position := self.own.position(model)) is not None:
            tokens, framed = count.tokens[position].tolist(), count.framed[position]
            return {place: OwnCount(counter, tokens[place], framed.get(place)) for place in places}
        texts = {n: text for n in places if isinstance(text := documents[n], str)}
        chats = {n: chat for n in places if not isinstance(chat := documents[n], str)}
        lengths = counter.count_batch(texts.values(), self._markers).tolist()
        found: dict[int, OwnCount | str] = {
            place: OwnCount(counter, length, None)
            for place, length in zip(texts, lengths, strict=True)
        }
        results = self._framer(counter).frame(list(chats.values())) if chats else []
        for place, each in zip(chats, results, strict=True):
            if isinstance(each, FramedRequest):
                found[place] = OwnCount(counter, each.tokens, each)
            else:
                found[place] = f"the chat template of {title(counter.name)} refused a request"
        return found


_UNLISTED = "no price is listed for it"


def _is_free(request: Request | None) -> bool:
    """Providers do not bill a request that they answer with an error."""
    return bool(request and request.failed and not request.reply)


def _estimated(model: Model, request: Request | None, own: OwnCount | str) -> Charge:
    if request and not (request.messages or request.reply or request.given_tokens):
        return Charge(model, why_unknown="the record has no text, and no usage that can be read")
    if isinstance(own, str):
        return Charge(model, why_unknown=own)
    replied = reply_tokens(own.framed) if own.framed else 0
    lacks_parts = bool(own.framed and not own.framed.complete) or (request and not request.messages)
    basis: Basis = (
        "at least" if lacks_parts or hides_reasoning(model.name, request) else "estimated"
    )
    charge = _priced(model, request, {INPUT: own.tokens - replied, OUTPUT: replied}, basis)
    added = 0 if own.framed else own.tokenizer.framing_length
    return charge._replace(own=own, in_window=_in_window(request, own.tokens + added))


def _in_window(request: Request | None, tokens: int) -> int | None:
    """The window is for each input of an embeddings request, so the longest one counts."""
    if not request or request.api != "embeddings":
        return tokens
    lengths = list(map(len, request.texts()))
    return tokens * max(lengths) // sum(lengths) if any(lengths) else None


def _priced(model: Model, request: Request | None, usage: Usage, basis: Basis) -> Charge:
    sent, received = usage.get(INPUT, 0), usage.get(OUTPUT, 0)
    in_window = _in_window(request, sent + received)
    if not (tariff := tariff_for(model, request)):
        why = "no model is named" if model.name == NO_LABEL else _UNLISTED
        return Charge(model, usage, basis, in_window, why_unknown=why)
    if received and model.price.input_rates and not model.price.output_rates:
        cost, why = None, "no price is listed for its output"
    else:
        cost, why = tariff.cost(usage), "its usage contradicts itself"
    rates = tariff.rates(sent)
    return Charge(model, usage, basis, in_window, cost, rates, None if cost else why)
