"""What a request comes to, once it is framed for a model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from tokcore.catalog.families import family_of_model
from tokcore.catalog.loading import Source, load_counter
from tokcore.chat.framing import Framer, framing_of, names_model
from tokcore.chat.readers.pasted import read_value
from tokcore.chat.request import Request
from tokcore.chat.segments import FramedRequest, PartKind, part_totals
from tokcore.errors import TokcoreError
from tokcore.report import Frozen, Report
from tokcore.tokenizer import Markers, TokenCounter
from tokcore.util.text import check_text, well_formed

_OVERHEAD = ("framing", "tool schema", "response format")


class ChatPart(Frozen):
    kind: PartKind
    name: str
    """The tool of a schema or of results, `images`, or else the kind again."""
    tokens: int

    @property
    def label(self) -> str:
        return self.kind.capitalize() + f": {self.name}" * (self.name != self.kind)


class UncountedPart(Frozen):
    part: str
    reason: str
    missing: bool
    """False where the model does not receive the part either, so the count is still complete."""


class ChatReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.chat"
    main_table: ClassVar[str] = "parts"

    tokenizer: str
    tokens: int
    content_tokens: int
    """The texts of the messages, each encoded alone, with their images and documents."""
    overhead_tokens: int
    """The rest: roles, special tokens, schemas and any system prompt that the template adds."""
    parts: tuple[ChatPart, ...] = ()
    """They add up to `tokens`."""
    uncounted: tuple[UncountedPart, ...] = ()
    estimated: bool
    lossy: bool = False
    """Whether the tokenizer loses over 1% of the messages' characters."""
    notes: tuple[str, ...]
    text: str | None
    """What the model receives; None where the framing is not public."""

    @property
    def complete(self) -> bool:
        return not any(each.missing for each in self.uncounted)

    @property
    def qualifier(self) -> str:
        """What to write before the count."""
        return "at least " if not self.complete else "about " * self.estimated


def count_chat(
    messages: Sequence[Mapping[str, Any]] | Mapping[str, Any] | Request,
    tokenizer: Source | None = None,
    tools: Sequence[Mapping[str, Any]] | None = None,
    generation_prompt: bool = False,
    markers: Markers = "text",
) -> ChatReport:
    """Count messages, or a whole request to any API, as the tokenizer's model receives them.

    Without a tokenizer, it uses that of the request's `model`.
    """
    request = read_value(messages)
    counter = _counter_of(request.model) if tokenizer is None else load_counter(tokenizer)
    if request.model and names_model(counter.name):
        # The tokenizer was chosen by a model's name, so the count is for that model.
        request = replace(request, model=counter.name)
    if tools:
        given = read_value({"input": "tools", "tools": tools})
        request = replace(
            request,
            tools=request.tools + given.tools,
            uncounted=request.uncounted + given.uncounted,
        )
    check_text("".join(request.texts()), "The chat")
    if not can_frame(counter, request):
        raise TokcoreError(f"{counter.name} has no chat template, so its framing is unknown.")
    (framed,) = Framer(counter, markers).frame([request], generation_prompt)
    if isinstance(framed, TokcoreError):
        raise TokcoreError(f"{counter.name}: {framed}")
    content, lossy = _content_tokens(framed, counter, markers)
    notes = framed.estimates + [
        f"Not counted: {each.part}, because {each.reason}." for each in framed.uncounted
    ]
    return ChatReport(
        tokenizer=counter.name,
        tokens=framed.tokens,
        content_tokens=content,
        overhead_tokens=framed.tokens - content,
        parts=tuple(
            ChatPart(kind=kind, name=well_formed(name) or kind, tokens=tokens)
            for (kind, name), tokens in part_totals(framed.segments).items()
        ),
        uncounted=tuple(
            UncountedPart(part=well_formed(part), reason=reason, missing=missing)
            for part, reason, missing in framed.uncounted
        ),
        estimated=bool(framed.estimates or counter.caveat),
        lossy=lossy,
        notes=tuple(map(well_formed, notes)),
        text=framed.text and well_formed(framed.text),
    )


def _counter_of(model: str | None) -> TokenCounter:
    """Through the model's family, so that a request cannot name a file to open."""
    if not model:
        raise TokcoreError("The request names no model, so give a tokenizer.")
    if (family := family_of_model(model)) is None:
        raise TokcoreError(f"The tokenizer of the model {model!r} is not known, so give one.")
    return load_counter(family.name).renamed(model)


def can_frame(counter: TokenCounter, request: Request) -> bool:
    return framing_of(counter, request) is not None


def _content_tokens(
    framed: FramedRequest, counter: TokenCounter, markers: Markers
) -> tuple[int, bool]:
    """With whether the tokenizer is lossy on them."""
    said = [segment for segment in framed.segments if segment.kind not in _OVERHEAD]
    if framed.text is None:
        return sum(segment.tokens for segment in said), False
    alone, loss = counter.count_with_loss([segment.text for segment in said], markers)
    return min(alone, framed.tokens), loss.lossy
