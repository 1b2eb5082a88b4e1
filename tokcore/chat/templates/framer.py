"""Frames requests with a tokenizer's own chat template."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tokcore.chat.encoder import BREAK, Block, Encoder, TextCache, unmarked
from tokcore.chat.framings.writer import NO_IMAGE_FORMULA
from tokcore.chat.readers.values import as_json, as_text
from tokcore.chat.request import Request
from tokcore.chat.segments import FramedRequest, PlacedMessage, Segment, placed_messages
from tokcore.chat.templates.blocks import Cutter
from tokcore.chat.templates.dialect import Dialect, alternating, dialect_of
from tokcore.chat.templates.locator import Wanted, data_leaves, schema_leaves
from tokcore.chat.templates.parts import locate_parts, message_parts
from tokcore.chat.templates.renderer import render
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.settings import token_roles

_FOLDED = "The template refuses this chat's roles, so they are counted as a user's turns."


class _Prepared(NamedTuple):
    template: str
    messages: list[Json]
    variables: dict[str, Any]
    beside: list[Wanted]
    parts: list[Wanted]


class TemplateFramer:
    def __init__(self, tokenizer: Tokenizer, encoder: Encoder) -> None:
        self._templates, self._encoder = tokenizer.chat_templates, encoder
        self._tokens = tuple(token_roles(tokenizer.config).items())
        self._cutter = Cutter(tokenizer)
        # By whether the chat has tools, which may choose another template.
        self._messages: list[TextCache[PlacedMessage, tuple[Json, list[Wanted]]]]
        self._messages = [TextCache(), TextCache()]
        self._tools: TextCache[str, tuple[list[Json], list[Wanted]]] = TextCache()

    def frame(
        self, requests: Sequence[Request], generation_prompt: bool
    ) -> list[FramedRequest | TokcoreError]:
        """Parts that the template leaves out are added as segments that are not yet counted."""
        self._tools.trim()
        for cache in self._messages:
            cache.trim()
        prepared = [self._prepare(request, generation_prompt) for request in requests]
        texts = self._render(prepared)
        refused = [n for n, text in enumerate(texts) if not isinstance(text, str)]
        folded = {
            n: self._fold(requests[n], prepared[n]) for n in refused if _may_fold(requests[n])
        }
        for index, text in zip(folded, self._render([*folded.values()]), strict=True):
            if isinstance(text, str):
                texts[index], prepared[index] = text, folded[index]

        results: list[FramedRequest | TokcoreError] = []
        cut: list[tuple[FramedRequest, list[Block], list[Segment]]] = []
        for index, (request, each, text) in enumerate(zip(requests, prepared, texts, strict=True)):
            if not isinstance(text, str):
                results.append(text)
                continue
            framed = FramedRequest(text=unmarked(text), estimates=[_FOLDED] * (index in folded))
            if any(message.images for message in (*request.messages, *request.reply)):
                framed.uncounted.append(NO_IMAGE_FORMULA)
            locator, absent = locate_parts(text, each.beside, each.parts, framed)
            cut.append((framed, self._cutter.blocks(locator.pieces()), absent))
            results.append(framed)
        counted = self._encoder.count_blocks(block for _, blocks, _ in cut for block in blocks)
        for framed, blocks, absent in cut:
            # A template that wrote tools would put them first.
            framed.segments += [each for each in absent if each.kind == "tool schema"]
            for segments, ids in map(counted.__getitem__, blocks):
                framed.segments += segments
                framed.ids.append(ids)
            framed.segments += [each for each in absent if each.kind != "tool schema"]
        return results

    def _render(self, prepared: Sequence[_Prepared]) -> list[str | TokcoreError]:
        jobs = [(each.template, each.messages, each.variables) for each in prepared]
        return render(jobs, dict(self._tokens) | {"encode_apart": BREAK})

    def _dialect(self, request: Request) -> tuple[str, Dialect]:
        templates, has_tools = self._templates, bool(request.tools)
        template = templates.get("tool_use") if has_tools else None
        template = template or templates.get("default") or next(iter(templates.values()))
        return template, dialect_of(template, self._tokens, has_tools)

    def _prepare(self, request: Request, prompt: bool) -> _Prepared:
        template, dialect = self._dialect(request)
        known, guard = self._messages[bool(request.tools)], self._encoder.guard
        messages, parts = [], []
        for placed in placed_messages(request):
            if (found := known.get(placed)) is None:
                shaped = guard(dialect.shape(placed.message))
                wanted = message_parts(shaped, placed.kind, placed.name, dialect)
                found = shaped, [each for each in wanted if each.segment.text.strip()]
                known.put(placed, found, sum(map(len, placed.message.all_texts())))
            messages.append(found[0])
            parts += found[1]
        answered = bool(request.reply and request.response_api)
        variables: dict[str, Any] = {"add_generation_prompt": prompt and not answered}
        beside: list[Wanted] = []
        if request.tools:
            variables["tools"], tools = self._tools_of(request, dialect)
            beside += tools
        if request.documents:
            variables["documents"] = guard(list(request.documents))
            for document in variables["documents"]:
                values = list(document.values()) if isinstance(document, dict) else document
                segment, leaves = Segment("documents", "", as_text(document)), data_leaves(values)
                beside.append(Wanted(segment, "documents", (*leaves,), dialect.writes_documents))
        if request.response_format:
            segment = Segment("response format", "", as_json(request.response_format))
            beside.append(Wanted(segment, "a response format", likely=False))
        return _Prepared(template, messages, variables, beside, parts)

    def _tools_of(self, request: Request, dialect: Dialect) -> tuple[list[Json], list[Wanted]]:
        key = as_json([tool.spec for tool in request.tools])
        if key in self._tools:
            return self._tools[key]
        specs, wanted = [], []
        for tool in request.tools:
            spec = self._encoder.guard(tool.spec)
            if "function" not in spec and not dialect.takes_bare_tools:
                spec = {"type": "function", "function": spec}
            specs.append(spec)
            segment = Segment("tool schema", tool.name, as_json(spec))
            wanted.append(Wanted(segment, "tools", (*schema_leaves(spec),), dialect.writes_tools))
        return self._tools.put(key, (specs, wanted), len(key))

    def _fold(self, request: Request, prepared: _Prepared) -> _Prepared:
        dialect = self._dialect(request)[1]
        turns = alternating([*request.messages, *request.reply])
        parts = [w._replace(likely=w.what.endswith("messages")) for w in prepared.parts]
        messages = [self._encoder.guard(dialect.shape(turn)) for turn in turns]
        return prepared._replace(messages=messages, parts=parts)


def _may_fold(request: Request) -> bool:
    """A plain chat that a template refuses stays refused, as a server would refuse it."""
    said = (*request.messages, *request.reply)
    unusual = any(message.calls or message.role not in ("user", "assistant") for message in said)
    return unusual or request.api != "chat"
