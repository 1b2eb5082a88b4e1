"""What a framing writes its segments with."""

from collections.abc import Callable, Iterator, Sequence

from tokcore.chat.encoder import Encoder
from tokcore.chat.readers.values import as_json
from tokcore.chat.request import Image, Request, Tool, Uncounted
from tokcore.chat.segments import FramedRequest, PartKind, PlacedMessage, Segment

ImageFormula = Callable[[Image], int | None]

EARLIER_REASONING = Uncounted(
    "reasoning of earlier turns", "it is removed before the model receives the chat", missing=False
)
UNKNOWN_IMAGE_SIZE = Uncounted("image", "the request does not give its size")
NO_IMAGE_FORMULA = Uncounted("image", "no formula for this model's image tokens is known")


class Writer:
    def __init__(
        self, encoder: Encoder, request: Request, model: str, generation_prompt: bool
    ) -> None:
        self.counter = encoder.counter
        self.model = model
        self._encoder = encoder
        self.framed = FramedRequest()
        self.opens_reply = generation_prompt and not (request.reply and request.response_api)
        """Whether to end with the opening of a further reply."""
        self._request = request

    def text(self, kind: PartKind, text: str, name: str = "") -> None:
        if text:
            self.framed.segments.append(Segment(kind, name, text))

    def label(self, text: str) -> None:
        """Framing that the request supplies, such as a role or a name."""
        self.text("framing", self._encoder.guard(text))

    def together(self, pieces: Sequence[Segment]) -> None:
        """Segments that are encoded as one text."""
        block = tuple(piece._replace(text=self._encoder.guard(piece.text)) for piece in pieces)
        segments, ids = self._encoder.count_blocks([block])[block]
        self.framed.segments += segments
        self.framed.ids.append(ids)

    def hidden(self, tokens: int, kind: PartKind = "framing", name: str = "") -> None:
        """Tokens whose text is not known."""
        if tokens > 0:
            self.framed.segments.append(Segment(kind, name, "", tokens))

    def content(self, placed: PlacedMessage, formula: ImageFormula | None = None) -> None:
        """A message's texts and images."""
        for text in placed.message.texts:
            self.text(placed.kind, text, placed.name)
        for image in placed.message.images:
            if tokens := formula(image) if formula else None:
                self.hidden(tokens, placed.kind, placed.name or "images")
                self.framed.estimates.append("Images are counted by the provider's formula.")
            else:
                unsized = formula and not image.size
                self.framed.uncounted.append(UNKNOWN_IMAGE_SIZE if unsized else NO_IMAGE_FORMULA)

    def reasoning(self, placed: PlacedMessage, kept: bool) -> None:
        if kept or placed.kind == "reply":
            self.text(placed.kind, placed.message.reasoning)
        elif placed.message.reasoning:
            self.framed.uncounted.append(EARLIER_REASONING)

    def documents(self) -> None:
        for document in self._request.documents:
            self.text("documents", document if isinstance(document, str) else as_json(document))

    def loaded_tools(self) -> Iterator[Tool]:
        for tool in self._request.tools:
            if tool.deferred:
                reason = "it is deferred, and no tool search has loaded it"
                self.framed.uncounted.append(Uncounted(f"tool {tool.name}", reason, missing=False))
            else:
                yield tool


def current_turn(request: Request) -> int:
    """The index of the user's last message. Models keep only the reasoning that follows it."""
    users = (n for n, message in enumerate(request.messages) if message.role == "user")
    return max(users, default=0)
