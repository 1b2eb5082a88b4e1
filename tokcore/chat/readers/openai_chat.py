"""OpenAI's Chat Completions, and the many APIs that copy it."""

from collections.abc import Collection
from typing import Any

from tokcore.chat.readers.draft import ENCRYPTED, STORED, RequestDraft, extra_fields
from tokcore.chat.readers.values import fields, first, items, label, parsed
from tokcore.chat.request import SYSTEM_ROLES, Tool
from tokcore.errors import TokcoreError
from tokcore.tokenizer.pipeline import Json

SHAPE = 'A chat is a list of messages such as {"role": "user", "content": "Good morning"}'

_ROLES = {"human": "user", "gpt": "assistant", "ai": "assistant", "model": "assistant"}
_ROLES |= {"bot": "assistant", "chatbot": "assistant", "function": "tool", "ipython": "tool"}
_ROLES |= dict.fromkeys(("chatgpt", "bing", "bard"), "assistant")  # In the original ShareGPT.
_REASONING = ("reasoning_content", "reasoning", "thinking")
_SAID = frozenset(("content", "tool_calls", "function_call", "refusal", "audio", *_REASONING))
_MESSAGE_KEYS = _SAID | {"role", "name", "reasoning_details", "thinking_blocks", "phase"}
_MESSAGE_KEYS |= {"provider_specific_fields", "finish_reason"}  # LiteLLM repeats reasoning there.
_MEDIA = {"input_audio": "audio", "audio_url": "audio", "audio": "audio", "video_url": "video"}
_MEDIA |= {"video": "video", "file": "file", "input_file": "file", "document_url": "file"}


def read_request(body: Json, draft: RequestDraft) -> Collection[str]:
    messages = items(parsed(body.get("messages")))
    system = first(body, "system", "instructions", "system_prompt")
    opening = fields(messages[0]) if messages else {}
    # Some logs hold it in both places.
    if opening.get("content") != system or usual_role(str(opening.get("role"))) not in SYSTEM_ROLES:
        draft.system(system)
    draft.read_each(messages, read_message)
    read_tools(body, draft)
    read_format(body.get("response_format"), draft)
    draft.settings["thinking"] = label(body, "reasoning_effort") or ""
    draft.settings["documents"] = tuple(items(parsed(body.get("documents"))))
    if "web_search_options" in body:
        draft.built_in_tool("web_search")
    if "prediction" in body:
        draft.skip("prediction", "it is not input; its rejected tokens are billed as output", False)
    used = {key for key in ("system", "instructions", "system_prompt") if body.get(key) == system}
    return used | {"messages", "tools", "functions", "response_format", "documents", "prediction"}


def read_message(message: Any, draft: RequestDraft, number: int = 1) -> None:
    if not isinstance(message, dict) or not isinstance(role := message.get("role"), str):
        raise TokcoreError(f"{SHAPE}; message {number} has no role.")
    if message.get("parts") is not None and message.get("content") is None:
        message = message | {"content": message["parts"], "parts": None}
    if _SAID.isdisjoint(message):
        raise TokcoreError(f"{SHAPE}; message {number} has no content.")
    if len(message) == 2 and "content" in message:
        return draft.message(usual_role(role), message["content"])
    name, call_id = str(message.get("name") or ""), str(message.get("tool_call_id") or "")
    draft.open(usual_role(role), name, call_id, extra_fields(message, _MESSAGE_KEYS))
    _read_reasoning(message, draft)
    draft.content(message.get("content"))
    draft.say(message.get("refusal") or None)
    for call in items(parsed(first(message, "tool_calls", "function_call"))):
        read_call(call, draft)
    if message.get("audio"):
        draft.say(fields(message["audio"]).get("transcript"))
        draft.skip("audio", STORED)
    return None


def usual_role(role: str) -> str:
    folded = role.strip().casefold()
    known = folded in ("system", "developer", "user", "assistant", "tool")
    return folded if known else _ROLES.get(folded, role)


def read_call(value: Any, draft: RequestDraft) -> None:
    call = fields(value)
    function = fields(first(call, "function", "custom")) or call
    keys = ("arguments", "input", "args", "parameters")
    arguments = next((function[key] for key in keys if key in function), None if call else value)
    draft.call(function.get("name"), arguments, call.get("id"))
    draft.name_rest(call | function, ("function", "custom", "name", *keys))


def _read_reasoning(message: Json, draft: RequestDraft) -> None:
    """Gateways repeat the same reasoning under several keys."""
    texts = [message[key] for key in _REASONING if message.get(key)]
    for detail in map(fields, items(first(message, "reasoning_details", "thinking_blocks"))):
        text = first(detail, "text", "summary", "thinking")
        if text and not any(str(text) in str(known) for known in texts):
            texts.append(text)
        if "data" in detail:
            draft.skip("reasoning", ENCRYPTED)
    for index, text in enumerate(texts):
        if text not in texts[:index]:
            draft.think(text)


def read_block(block: Json, draft: RequestDraft) -> Collection[str] | None:
    match block:
        case {"type": "refusal", "refusal": text}:
            draft.say(text)
            return ("refusal",)
        case {"type": "image_url" | "input_image" | "computer_screenshot"}:
            inner = block.get("image_url")
            image = inner if isinstance(inner, dict) else block | {"url": inner}
            draft.image(image.get("url"), image.get("detail"))
            return ("image_url",)
        case {"type": str(kind)} if kind in _MEDIA:
            draft.media(_MEDIA[kind])
            return block
        case {"text": str(text)} if "type" not in block or str(block["type"]).endswith("text"):
            draft.say(text)
            return ("text",)
    return None


def read_tools(body: Json, draft: RequestDraft) -> None:
    for tool in (each for key in ("tools", "functions") for each in items(parsed(body.get(key)))):
        if tool != "":
            read_tool(tool, draft)
    choice = first(body, "tool_choice", "function_call") or "auto"
    if isinstance(choice, dict):
        named = fields(first(choice, "function", "custom")) or choice
        choice = label(named, "name", "mode", "type") or "auto"
    draft.settings["tool_choice"] = "required" if choice == "any" else str(choice)


def read_tool(value: Any, draft: RequestDraft) -> None:
    """In the form of Chat Completions, Responses or Anthropic: gateways accept all three."""
    if not isinstance(parsed(value), dict):
        raise TokcoreError("Tools are a list of objects, each the JSON schema of a function.")
    tool = fields(value)
    kind, deferred = tool.get("type"), bool(tool.pop("defer_loading", False))
    tool.pop("cache_control", None)
    if isinstance(tool.get("function"), dict) or not (kind or "input_schema" in tool):
        draft.tools.append(Tool(tool, deferred))
    elif kind == "namespace":
        draft.function({key: tool.get(key) for key in ("name", "description")})
        for inner in items(tool.get("tools")):
            read_tool(inner, draft)
    elif kind in (None, "function", "custom") or tool.get("execution") == "client":
        function = {"name": kind} | (fields(tool.get("custom")) or tool)
        renamed = {"parameters" if k == "input_schema" else k: v for k, v in function.items()}
        draft.function(renamed | {"type": None}, deferred)
    else:
        draft.built_in_tool(label(tool, "name", "server_label", "type"))


def read_format(value: Any, draft: RequestDraft) -> None:
    given = fields(value)
    described = fields(given.get("json_schema")) or given
    if described.keys() - {"type"}:
        is_bare = "schema" not in described
        draft.settings["response_format"] = {"schema": described} if is_bare else described


def read_choices(response: Json, draft: RequestDraft) -> list[Any]:
    """Reads the first choice, and returns the others."""
    choices = items(response.get("choices"))
    replies = list(map(_reply_in, choices[:1]))
    if replies and isinstance(replies[0], dict):
        read_message({"content": None} | replies[0] | {"role": "assistant"}, draft)
    elif replies and replies[0]:
        draft.message("assistant", replies[0])
    return [{"choices": [choice]} for choice in choices[1:]]


def _reply_in(choice: Any) -> Any:
    """Some logs keep only each choice's message or text."""
    if not isinstance(choice, dict) or "role" in choice or choice.get("content"):
        return choice
    return first(choice, "message", "delta", "text")
