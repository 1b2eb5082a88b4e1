"""Requests as a model receives them: chooses the framing, and counts its segments."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal

from tokcore.catalog.families import Family, family_named, family_of, family_of_model
from tokcore.chat.encoder import Encoder, unmarked
from tokcore.chat.framings import claude, gemini, harmony, openai, plain
from tokcore.chat.framings.writer import Writer
from tokcore.chat.readers.values import holds_text, parsed, strings
from tokcore.chat.request import Request, Uncounted
from tokcore.chat.segments import UNKNOWN, FramedRequest, Segment
from tokcore.chat.templates.framer import TemplateFramer
from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer import Markers, TokenCounter, Tokenizer

Framing = Callable[[Request, Writer], None]

_OPENAI_ENCODINGS = ("cl100k_base", "o200k_base")
_UNFRAMED = ("embeddings", "completions")


def framing_of(
    counter: TokenCounter, request: Request | None = None
) -> Literal["exact", "estimate"] | None:
    """How well the request, or a plain chat, can be counted; None where the framing is unknown."""
    if request and request.api in _UNFRAMED:
        return "exact"
    framing = _framing(counter, model_for(counter, request.model if request else None))
    if framing is plain.write:
        return None
    return "exact" if framing in (None, harmony.write) else "estimate"


def model_for(counter: TokenCounter, asked: str | None) -> str:
    """The model to frame for: the request's if this is its tokenizer, else the tokenizer's own."""
    family, name = family_of(counter) or family_named(counter.name), counter.name
    if asked and (family is None or _is_served_by(family, asked)):
        return asked.lower()
    # Gemma's default model, for prices, is a Gemini, which has another framing.
    if family and family.default and family.maker != "Google" and not names_model(name):
        return family.default
    return name.lower()


def names_model(name: str) -> bool:
    """Whether a tokenizer's name is one model's, and not a whole family's such as `claude-3`."""
    return bool(family_of_model(name)) and not family_named(name)


def _is_served_by(family: Family, model: str) -> bool:
    own = family_of_model(model)
    return own.maker == family.maker if own else family.maker == "Google" and "gemini" in model


def _framing(counter: TokenCounter, model: str) -> Framing | None:
    """None stands for the tokenizer's chat template."""
    if not isinstance(counter, Tokenizer):
        return claude.write
    family = family_of(counter) or family_named(counter.name)
    if family and family.maker == "Google" and "gemini" in model:
        return gemini.write
    if counter.chat_templates:
        return None
    if {token["content"] for token in counter.pipeline.added_tokens} >= harmony.SPECIAL_TOKENS:
        return harmony.write
    return openai.write if counter.contents.published_as in _OPENAI_ENCODINGS else plain.write


class Framer:
    """Keep one for a whole log: what repeats is prepared and encoded once, in bounded memory."""

    def __init__(self, counter: TokenCounter, markers: Markers = "text") -> None:
        """`markers` is about special tokens typed in messages; a framing's own are special."""
        self._encoder = Encoder(counter, markers)
        self._model = lru_cache(1024)(lambda asked: model_for(counter, asked))
        self._framing = lru_cache(1024)(lambda asked: _framing(counter, self._model(asked)))
        self._templates = None
        if isinstance(counter, Tokenizer) and counter.chat_templates:
            self._templates = TemplateFramer(counter, self._encoder)

    def frame(
        self, requests: Sequence[Request], generation_prompt: bool = False
    ) -> list[FramedRequest | TokcoreError]:
        """Each request with its segments counted, or why the framing refused it."""
        framings = list(map(self._framing_for, requests))
        templated = [r for r, framing in zip(requests, framings, strict=True) if framing is None]
        rendered = iter(
            self._templates.frame(templated, generation_prompt) if self._templates else ()
        )
        results: list[FramedRequest | TokcoreError] = []
        unfinished = []
        for request, framing in zip(requests, framings, strict=True):
            result = self._write(framing, request, generation_prompt) if framing else next(rendered)
            results.append(result)
            if isinstance(result, FramedRequest):
                _add_the_rest(request, result)
                unfinished.append(result)
        self._count(unfinished)
        return results

    def _framing_for(self, request: Request) -> Framing | None:
        if not request.messages or request.api in _UNFRAMED:
            is_lone_turn = request.api == "chat" and request.reply and not request.response_api
            if not is_lone_turn:
                return plain.write
        return self._framing(request.model)

    def _write(
        self, framing: Framing, request: Request, prompt: bool
    ) -> FramedRequest | TokcoreError:
        # A provider's API always opens the reply to a request, and bills for that.
        is_sent = bool(request.model) or request.api != "chat"
        prompt |= is_sent and not request.reply and framing is not harmony.write
        writer = Writer(self._encoder, request, self._model(request.model), prompt)
        try:
            with refusing("The tools or tool calls are not in a known form"):
                framing(request, writer)
        except TokcoreError as error:
            return error
        return writer.framed

    def _count(self, framed: Sequence[FramedRequest]) -> None:
        waiting = [
            (each, index, segment)
            for each in framed
            for index, segment in enumerate(each.segments)
            if segment.tokens == UNKNOWN
        ]
        typed = dict.fromkeys(segment.text for *_, segment in waiting if segment.kind != "framing")
        guarded = dict(zip(typed, map(self._encoder.guard, typed), strict=True))
        texts = [s.text if s.kind == "framing" else guarded[s.text] for *_, s in waiting]
        known = self._encoder.encode(texts)
        for (each, index, (kind, name, text, _)), marked in zip(waiting, texts, strict=True):
            tokens, ids = known[marked]
            each.segments[index] = Segment(kind, name, unmarked(text), tokens)
            each.ids.append(ids)


def _add_the_rest(request: Request, framed: FramedRequest) -> None:
    """What is handled alike under every framing."""
    for message in request.other_replies:
        framed.segments += (Segment("reply", "", text) for text in message.all_texts())
    for message in (*request.messages, *request.reply, *request.other_replies):
        for key, value in message.extra:
            data = parsed(f"[{value}]")
            if holds_text(data) and not all(
                s.strip() in (framed.text or "") for s in strings(data)
            ):
                reason = "it is not a standard field of a message"
                framed.uncounted.append(Uncounted(key, reason, missing=bool(request.model)))
    framed.uncounted = list(dict.fromkeys([*request.uncounted, *framed.uncounted]))
    framed.estimates = list(dict.fromkeys(framed.estimates))
