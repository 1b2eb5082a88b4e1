"""The request type: what any API's request, log record or data set row is read into."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from tokcore.tokenizer.pipeline import Json

Api = Literal["chat", "responses", "embeddings", "completions", "anthropic", "gemini", "bedrock"]
"""`chat` is OpenAI's Chat Completions, and also bare messages and data sets."""

SYSTEM_ROLES = ("system", "developer")


class Uncounted(NamedTuple):
    part: str
    reason: str
    missing: bool = True
    """False where the model does not receive the part either, so the count is still complete."""


class ToolCall(NamedTuple):
    name: str
    arguments: str
    """As sent: usually JSON, but a custom tool takes any text."""
    id: str = ""


class Image(NamedTuple):
    size: tuple[int, int] | None
    """Width and height in pixels, where the request holds the image itself."""
    detail: str = ""


class Message(NamedTuple):
    """Hashable, so that work on a repeated history can be cached."""

    role: str
    texts: tuple[str, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    reasoning: str = ""
    images: tuple[Image, ...] = ()
    name: str = ""
    call_id: str = ""
    """The call that a tool's result answers."""
    extra: tuple[tuple[str, str], ...] = ()
    """Keys that no API defines, with their values as JSON. A chat template may read them."""

    def all_texts(self) -> Iterator[str]:
        yield from filter(None, [self.reasoning])
        yield from self.texts
        for call in self.calls:
            yield from (call.name, call.arguments)


class Tool(NamedTuple):
    spec: Json
    """In the form of Chat Completions, or a bare function where the request gave one."""
    deferred: bool = False
    """Kept out of the prompt until a tool search loads it."""

    @property
    def function(self) -> Json:
        inner = self.spec.get("function")
        return inner if isinstance(inner, dict) else self.spec

    @property
    def name(self) -> str:
        return str(self.function.get("name") or "")


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...] = ()
    """The prompt. Empty for a response that was logged alone, such as a Batch result."""
    reply: tuple[Message, ...] = ()
    """The assistant's answer, with the results of any tools that the provider ran for it."""
    other_replies: tuple[Message, ...] = ()
    """Further choices of a response, or the rejected answer of a preference pair."""
    tools: tuple[Tool, ...] = ()
    adds_tools: bool = False
    """Whether some of the tools are introduced in the middle of the chat."""
    tool_choice: str = "auto"
    """`auto`, `none`, `required`, or the name of the tool that must be called."""
    response_format: Json | None = None
    """The `schema` that the reply must follow, with any `name` and `description`."""
    documents: tuple[Any, ...] = ()
    thinking: str = ""
    """The reasoning effort or mode that was asked for."""
    document_blocks: int = 0
    """How many of the messages' texts were sent as Anthropic's document blocks."""
    has_task_budget: bool = False
    """Whether Claude is told how many tokens it may spend."""
    given_tokens: int = 0
    """The number of token ids that were sent in place of text."""
    uncounted: tuple[Uncounted, ...] = ()
    """What no tokenizer can count. A framing may add to these."""
    api: Api = "chat"

    model: str | None = None
    """The model that answered, else the one that was asked for."""
    url: str | None = None
    provider: str | None = None
    """As a gateway's log names it."""
    time: datetime | None = None
    id: str | None = None
    batch: bool = False
    """Whether it is a line of a Batch file; `id` then joins an input to its result."""
    failed: bool = False
    """Whether the log says that the API answered with an error."""
    is_call: bool = True
    """False for a step of a trace that calls no model, such as a Langfuse span."""
    replayed: bool = False
    """Whether a gateway answered from its own cache, without calling the provider."""
    cache_seconds: int = 0
    """How long the request asks for its prompt to be cached; 0 for the provider's default."""
    service_tier: str | None = None
    usage: Json | None = None
    """As the record has it."""
    response_api: Api | Literal["langfuse"] | None = None
    """Whose form the response and `usage` have. None for a reply that is a text or a message."""

    def texts(self) -> list[str]:
        """What the messages and replies say, without roles, tool schemas or framing."""
        said = (*self.messages, *self.reply, *self.other_replies)
        return [text for message in said for text in message.all_texts()]
