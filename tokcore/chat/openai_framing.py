"""OpenAI publishes no chat template; this is its cookbook's estimate of the framing."""

from tokcore.chat.messages import Chat, as_text
from tokcore.tokenizer.pipeline import Json

TOKENS_A_FUNCTION = {"cl100k_base": 10, "o200k_base": 7}
_TOKENS_A_MESSAGE = _TOKENS_FOR_REPLY = 3
_TOKENS_A_NAME = 1
_TOKENS_A_PROPERTY = _TOKENS_FOR_PROPERTIES = _TOKENS_AN_ENUM_VALUE = 3
_TOKENS_FOR_TOOLS = 12


def framed(chat: Chat, encoding: str, generation_prompt: bool) -> tuple[list[str], int]:
    """The texts that are encoded, and the number of tokens around them."""
    texts = chat.texts()
    tokens = _TOKENS_A_MESSAGE * len(chat.messages) + _TOKENS_FOR_REPLY * generation_prompt
    for message in chat.messages:
        texts += [str(message[key]) for key in ("role", "name") if message.get(key)]
        tokens += _TOKENS_A_NAME * bool(message.get("name"))
        for call in message.get("tool_calls") or ():
            texts += map(as_text, call.get("function", call).values())
    for tool in chat.tools or ():
        tokens += TOKENS_A_FUNCTION[encoding] + _function(tool.get("function", tool), texts)
    return texts, tokens + _TOKENS_FOR_TOOLS * bool(chat.tools)


def _function(function: Json, texts: list[str]) -> int:
    texts.append(f"{function.get('name', '')}:{_description(function)}")
    parameters = function.get("parameters") or function.get("input_schema") or {}
    properties = parameters.get("properties") or {}
    tokens = _TOKENS_FOR_PROPERTIES * bool(properties) + _TOKENS_A_PROPERTY * len(properties)
    for name, schema in properties.items():
        texts.append(f"{name}:{schema.get('type', '')}:{_description(schema)}")
        if values := schema.get("enum"):
            texts += map(as_text, values)
            tokens += _TOKENS_AN_ENUM_VALUE * (len(values) - 1)
        # The recipe stops at the top level, but a nested schema is sent too.
        texts += [as_text(schema[key]) for key in ("properties", "items") if key in schema]
    return tokens


def _description(schema: Json) -> str:
    return str(schema.get("description") or "").removesuffix(".")
