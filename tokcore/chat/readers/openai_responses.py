"""OpenAI's Responses API: a list of items, of which only some are messages.

Gemini's Interactions API has the same form, and calls its items steps.
"""

from collections.abc import Collection
from typing import Any

from tokcore.chat.readers import openai_chat
from tokcore.chat.readers.draft import ENCRYPTED, STORED, RequestDraft
from tokcore.chat.readers.values import fields, first, items, label, parsed
from tokcore.tokenizer.pipeline import Json

_STORED_FIELDS = ("previous_response_id", "conversation", "prompt", "previous_interaction_id")
_HIDDEN = "the provider does not show its full text"
_SYSTEM_FIELDS = ("instructions", "system", "system_instruction")
_STEP_ROLES = {"user_input": "user", "model_output": "assistant"}


def read_request(body: Json, draft: RequestDraft) -> Collection[str]:
    system = next(filter(body.get, _SYSTEM_FIELDS), "")
    draft.system(body.get(system))
    openai_chat.read_tools(body, draft)
    for item in items(body.get("input")):
        read_item(item, draft)
    openai_chat.read_format(fields(body.get("text")).get("format"), draft)
    draft.settings["thinking"] = label(fields(body.get("reasoning")), "effort") or ""
    for key in filter(body.get, _STORED_FIELDS):
        draft.skip(key, STORED)
    return (system, "input", "tools", "text", *_STORED_FIELDS)


def read_output(response: Json, draft: RequestDraft) -> list[Any]:
    for item in items(first(response, "output", "steps")):
        read_item(item, draft)
    return []


def read_item(value: Any, draft: RequestDraft) -> None:
    if not isinstance(value, dict):
        return draft.message("user", value)
    item = fields(value)
    kind = str(item.get("type", "message" if "role" in item else "item_reference"))
    if kind != "message":
        return draft.name_rest(item, _read_typed(kind, item, draft))
    if item.get("role") == "assistant" and item.keys() <= {*_PLAIN_MESSAGE}:
        draft.open_assistant(speaks=True)
        return draft.content(item.get("content"))
    return openai_chat.read_message(value, draft)


_PLAIN_MESSAGE = ("type", "role", "content", "id", "status", "phase")


def _read_typed(kind: str, item: Json, draft: RequestDraft) -> Collection[str]:
    call_id = first(item, "call_id", "id")
    if kind in ("function_call", "custom_tool_call", "mcp_call", "mcp_approval_request"):
        draft.open_assistant()
        draft.call(item.get("name"), item.get("arguments", item.get("input")), call_id)
        if outcome := first(item, "output", "error"):
            draft.result(outcome, call_id)
        return ("name", "arguments", "input", "output", "error")
    if kind in _STEP_ROLES:
        draft.message(_STEP_ROLES[kind], item.get("content"))
        return ("content",)
    if kind == "function_result":
        draft.result(item.get("result"), call_id, item.get("name"))
        return ("result", "name")
    if kind in ("reasoning", "thought"):
        draft.open_assistant(speaks=True)
        for part in items(item.get("summary")) + items(item.get("content")):
            draft.think(fields(part).get("text", part))
        if not item.get("content"):
            draft.skip("reasoning", ENCRYPTED if "encrypted_content" in item else _HIDDEN)
        return ("summary", "content", "encrypted_content")
    if kind in ("additional_tools", "tool_search_output", "mcp_list_tools"):
        _load_tools(items(parsed(item.get("tools"))), draft)
        return ("tools",)
    if kind == "item_reference":
        draft.skip("item_reference", STORED)
        return ()
    if kind.endswith("_output") and "output" in item:
        draft.result(item["output"], call_id)
        return ("output",)
    if kind == "image_generation_call":
        draft.media("generated image")
    elif kind.endswith("_call"):
        draft.open_assistant()
        outcome = item.pop("results", None) or item.pop("outputs", None)
        draft.call(kind.removesuffix("_call"), draft.readable(item), call_id)
        if outcome:
            draft.result(draft.readable(outcome), call_id)
    elif kind.endswith(("text", "_image", "_file", "_audio")):
        draft.message("user", [item])
    elif rest := draft.readable(item):
        draft.result(rest, call_id, kind)
    return item


def _load_tools(tools: list[Any], draft: RequestDraft) -> None:
    known = len(draft.tools)
    for tool in tools:
        openai_chat.read_tool(tool, draft)
    added, draft.tools = draft.tools[known:], draft.tools[:known]
    draft.settings["adds_tools"] = True
    draft.loaded_tools.update(tool.name for tool in added)
    present = [tool.spec for tool in draft.tools]
    draft.tools += [tool for tool in added if tool.spec not in present]
