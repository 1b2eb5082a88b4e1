"""Anthropic's Messages API. Its messages and tools are read as those of Chat Completions."""

from collections.abc import Collection
from typing import Any

from tokcore.chat.readers import openai_chat
from tokcore.chat.readers.draft import ENCRYPTED, RequestDraft
from tokcore.chat.readers.values import fields, first, items, label, strings
from tokcore.tokenizer.pipeline import Json


def read_request(body: Json, draft: RequestDraft) -> Collection[str]:
    used = openai_chat.read_request(body, draft)
    config = fields(body.get("output_config"))
    openai_chat.read_format(config.get("format") or body.get("output_format"), draft)
    mode = label(fields(body.get("thinking")), "type")
    draft.settings["thinking"] = mode if mode and mode != "disabled" else ""
    draft.settings["has_task_budget"] = "task_budget" in config
    for server in items(body.get("mcp_servers")):
        draft.built_in_tool(label(fields(server), "name"))
    return (*used, "output_config", "output_format", "mcp_servers")


def read_content(response: Json, draft: RequestDraft) -> list[Any]:
    draft.message("assistant", response.get("content"))
    return []


def read_block(block: Json, draft: RequestDraft) -> Collection[str] | None:
    kind, source = str(block.get("type")), fields(block.get("source"))
    if kind.endswith("tool_use"):
        draft.call(block.get("name"), block.get("input"), block.get("id"))
        return ("name", "input")
    if kind.endswith("tool_result"):
        draft.result(block.get("content"), block.get("tool_use_id"))
        return ("content",)
    match kind:
        case "thinking":
            for part in items(block.get("thinking")):  # Mistral nests text blocks here.
                draft.think(part.get("text") if isinstance(part, dict) else part)
            return ("thinking",)
        case "redacted_thinking":
            draft.skip("reasoning", ENCRYPTED)
            return ("data",)
        case "image":
            draft.image(source.get("data") or first(block, "image", "url"))
            return ("source", "image", "url")
        case "document" | "search_result" | "web_fetch_result":
            for key in ("title", "context", "url"):
                draft.say(block.get(key))
            if kind != "document":
                draft.say(block.get("source"))
                draft.content(block.get("content"))
            elif source.get("type") in ("text", "content"):
                draft.content(first(source, "data", "content"))
                draft.document_blocks += 1
            elif source:
                draft.media("file")
            else:
                return None
            return ("title", "context", "url", "source", "content")
        case "container_upload":
            draft.media("file")
            return ()
        case "tool_reference" | "tool_addition" | "tool_search_tool_search_result":
            draft.loaded_tools.update(strings(block))
    return None
