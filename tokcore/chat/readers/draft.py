"""A request while it is being read."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson

from tokcore.chat.encoder import TextCache
from tokcore.chat.images import image_size
from tokcore.chat.readers.values import as_json, as_text, fields, holds_text, items, parsed
from tokcore.chat.request import Image, Message, Tool, ToolCall, Uncounted
from tokcore.tokenizer.pipeline import Json

BlockReader = Callable[[Json, "RequestDraft"], Collection[str] | None]
"""Reads one content block. Returns the keys that it used, or None for another API's block."""

KnownMessages = TextCache[bytes, tuple[list[Message], dict[Uncounted, None]]]
"""What each message of a log was read as, by its model and JSON."""

STORED = "the provider stores it, and the request only refers to it"
ENCRYPTED = "it is encrypted"

_LEAST_HISTORY = 4
_BOOKKEEPING = frozenset(
    [
        "type",
        "id",
        "call_id",
        "tool_use_id",
        "tool_call_id",
        "status",
        "index",
        "cache_control",
        "prompt_cache_breakpoint",
        "signature",
        "thought_signature",
        "thoughtSignature",
        "providerOptions",
        "caller",
        "logprobs",
        "annotations",
        "citations",
    ]
)


@dataclass
class _Turn:
    role: str
    name: str = ""
    call_id: str = ""
    extra: tuple[tuple[str, str], ...] = ()
    keep_empty: bool = True
    texts: list[str] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)


class RequestDraft:
    """Readers open a turn, then add its content."""

    def __init__(
        self, block_readers: Sequence[BlockReader], model: str, known: KnownMessages | None = None
    ) -> None:
        self.model = model
        self.tools: list[Tool] = []
        self.loaded_tools: set[str] = set()
        self.uncounted: dict[Uncounted, None] = {}
        self.settings: dict[str, Any] = {}
        """Further fields of the `Request`."""
        self.document_blocks = 0
        self.image_detail = ""
        """For images that do not give their own."""
        self._block_readers, self._known = block_readers, known
        self._messages: list[Message] = []
        self._turn = _Turn("user", keep_empty=False)

    def open(
        self, role: str, name: str = "", call_id: str = "", extra: tuple[tuple[str, str], ...] = ()
    ) -> None:
        self._switch(_Turn(role, name, call_id, extra))

    def open_assistant(self, speaks: bool = False) -> None:
        """Continue the assistant's turn, for APIs that list its reasoning, text and calls apart."""
        turn = self._turn
        if turn.role != "assistant" or (speaks and (turn.texts or turn.calls)):
            self._switch(_Turn("assistant", keep_empty=False))

    def read_each(
        self, messages: list[Any], read: Callable[[Any, "RequestDraft", int], None]
    ) -> None:
        """Whole messages, with their numbers. One that a log repeats is read only once."""
        known = self._known if len(messages) >= _LEAST_HISTORY else None
        try:
            model = self.model.encode(errors="replace")
            keys = [] if known is None else [model + orjson.dumps(each) for each in messages]
        except TypeError:
            known = None
        if known is None:
            for number, message in enumerate(messages, 1):
                read(message, self, number)
            return
        known.trim()
        self._switch(_Turn("user", keep_empty=False))
        for number, key in enumerate(keys, 1):
            if (found := known.get(key)) is None:
                alone = RequestDraft(self._block_readers, self.model)
                read(messages[number - 1], alone, number)
                found = alone.take(), alone.uncounted
                self.tools += alone.tools
                self.loaded_tools |= alone.loaded_tools
                self.settings |= alone.settings
                self.document_blocks += alone.document_blocks
                adds = alone.tools, alone.loaded_tools, alone.settings, alone.document_blocks
                if not any(adds):
                    known.put(key, found, 2 * len(key))
            self._messages += found[0]
            self.uncounted |= found[1]

    def message(self, role: str, content: Any) -> None:
        self.open(role)
        self.content(content)

    def system(self, content: Any) -> None:
        blocks = parsed(content)  # A table's cell holds them as JSON.
        are_blocks = isinstance(blocks, list) and all("text" in fields(each) for each in blocks)
        if content:
            self.message("system", blocks if blocks and are_blocks else content)

    def take(self) -> list[Message]:
        """The messages since the last call."""
        self._switch(_Turn("user", keep_empty=False))
        taken, self._messages = self._messages, []
        return taken

    def content(self, value: Any) -> None:
        """A text, content blocks of any API, or data, which is sent as its JSON."""
        if isinstance(value, str):
            self._turn.texts.append(value)
        elif all(map(_is_block, blocks := items(value))):
            for block in blocks:
                self.block(block)
        else:
            self.say(value)

    def block(self, block: Any) -> None:
        if not isinstance(block, dict):
            return self.say(block)
        block = fields(block)
        for read in self._block_readers:
            if (used := read(block, self)) is not None:
                return self.name_rest(block, used)
        return self.say(self.readable(block, keep=("type", "id", "status", "index")))

    def say(self, value: Any) -> None:
        if value is not None:
            self._turn.texts.append(as_text(value))

    def think(self, value: Any) -> None:
        if value:
            self._turn.reasoning.append(as_text(value))

    def call(self, name: Any, arguments: Any, call_id: Any = None) -> None:
        sent = as_text({} if arguments is None else arguments)
        self._turn.calls.append(ToolCall(str(name or ""), sent, str(call_id or "")))

    def result(self, content: Any, call_id: Any = None, name: Any = None) -> None:
        """A tool's result is a message of its own, also where an API puts it inside a turn."""
        role, self._turn.keep_empty = self._turn.role, False
        self.open("tool", str(name or ""), str(call_id or ""))
        self.content(content)
        self._switch(_Turn(role, keep_empty=False))

    def image(self, data: Any, detail: Any = None) -> None:
        self._turn.images.append(Image(image_size(data), str(detail or self.image_detail)))

    def media(self, kind: str) -> None:
        self.skip(kind, "its tokens depend on how the provider decodes it")

    def function(self, function: Json, deferred: Any = False) -> None:
        self.tools.append(Tool({"type": "function", "function": fields(function)}, bool(deferred)))

    def built_in_tool(self, name: Any) -> None:
        self.skip(f"built-in tool {name}", "the provider writes its definition")

    def skip(self, part: str, reason: str, missing: bool = True) -> None:
        self.uncounted[Uncounted(part[:80], reason, missing)] = None

    def name_rest(self, holder: Json, used: Collection[str], missing: bool = True) -> None:
        """List every other key that holds text as not counted."""
        for key, value in holder.items():
            if key not in used and key not in _BOOKKEEPING and holds_text(value):
                self.skip(str(key), "it is not a standard field of the API", missing)

    def readable(self, value: Any, keep: Collection[str] = ()) -> Any:
        """An unfamiliar value without its bookkeeping, and without what is encrypted or binary."""
        if isinstance(value, list):
            return [self.readable(item, keep) for item in value]
        if not isinstance(value, dict):
            return value
        kept = {}
        for key, item in fields(value).items():
            if str(key).startswith("encrypted"):
                self.skip(key, ENCRYPTED)
            elif isinstance(item, bytes) or (key == "data" and value.get("type") == "base64"):
                self.media("file")
            elif key in keep or key not in _BOOKKEEPING or holds_text(item):
                kept[key] = self.readable(item, keep)
        return kept

    def _switch(self, following: _Turn) -> None:
        turn, self._turn = self._turn, following
        if turn.keep_empty or turn.texts or turn.calls or turn.reasoning or turn.images:
            said = tuple(turn.texts), tuple(turn.calls), "\n".join(turn.reasoning)
            labels = turn.name, turn.call_id, turn.extra
            self._messages.append(Message(turn.role, *said, tuple(turn.images), *labels))


def extra_fields(message: Json, used: Collection[str]) -> tuple[tuple[str, str], ...]:
    return tuple(
        (str(key), as_json(value))
        for key, value in message.items()
        if value is not None and key not in used and key not in _BOOKKEEPING
    )


# Bedrock's and Gemini's blocks have no `type`; one of these keys says what they are.
_BLOCK_KEYS = frozenset(
    [
        "type",
        "text",
        "json",
        "image",
        "document",
        "video",
        "audio",
        "toolUse",
        "toolResult",
        "guardContent",
        "cachePoint",
        "reasoningContent",
        "citationsContent",
        "searchResult",
        "toolAddition",
        "toolRemoval",
        "inlineData",
        "inline_data",
        "fileData",
        "file_data",
    ]
)


def _is_block(value: Any) -> bool:
    if not isinstance(value, dict):
        return isinstance(value, str)
    present = fields(value).keys()
    return "type" in present or (
        len(present - _BOOKKEEPING) == 1 and present & _BLOCK_KEYS != set()
    )
