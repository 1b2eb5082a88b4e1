"""Bedrock's Converse API, whose content blocks are objects with one key."""

from collections.abc import Collection
from typing import Any

from tokcore.chat.readers import openai_chat
from tokcore.chat.readers.draft import ENCRYPTED, STORED, RequestDraft
from tokcore.chat.readers.values import fields, items, label, parsed
from tokcore.tokenizer.pipeline import Json


def read_request(body: Json, draft: RequestDraft) -> Collection[str]:
    used = openai_chat.read_request(body, draft)
    config = fields(body.get("toolConfig"))
    for tool in map(fields, items(config.get("tools"))):
        if spec := fields(tool.get("toolSpec")):
            schema = fields(spec.pop("inputSchema", None)).get("json")
            draft.function(spec | {"parameters": parsed(schema)})
        elif "systemTool" in tool:
            draft.built_in_tool(label(fields(tool["systemTool"]), "name"))
        draft.name_rest(tool, ("toolSpec",))
    choice = fields(config.get("toolChoice"))
    forced = "required" if "any" in choice else label(fields(choice.get("tool")), "name")
    draft.settings["tool_choice"] = forced or "auto"
    structure = fields(fields(body.get("outputConfig")).get("textFormat")).get("structure")
    if described := fields(fields(structure).get("jsonSchema")):
        openai_chat.read_format(described | {"schema": parsed(described.get("schema"))}, draft)
    if "promptVariables" in body:
        draft.skip("promptVariables", STORED)
    return (*used, "toolConfig", "outputConfig", "promptVariables")


def read_output(response: Json, draft: RequestDraft) -> list[Any]:
    draft.message("assistant", fields(fields(response["output"]).get("message")).get("content"))
    return []


def read_block(block: Json, draft: RequestDraft) -> Collection[str] | None:
    if len(block) != 1:
        return None
    ((kind, value),) = block.items()
    inner = fields(value)
    source = fields(inner.get("source"))
    match kind:
        case "json":
            draft.say(value)
        case "toolUse":
            draft.call(inner.get("name"), inner.get("input"), inner.get("toolUseId"))
            draft.name_rest(inner, ("name", "input"))
        case "toolResult":
            draft.result(inner.get("content"), inner.get("toolUseId"))
            draft.name_rest(inner, ("content",))
        case "image" if source:
            draft.image(source.get("bytes"))
        case "video" | "audio" if source:
            draft.media(kind)
        case "document" if source:
            draft.say(inner.get("name"))
            draft.say(inner.get("context"))
            if said := source.get("text") or source.get("content"):
                draft.content(said)
            else:
                draft.media("file")
        case "reasoningContent":
            draft.think(fields(inner.get("reasoningText")).get("text"))
            if "redactedContent" in inner:
                draft.skip("reasoning", ENCRYPTED)
        case "guardContent":
            draft.say(fields(inner.get("text")).get("text"))
            if "image" in inner:
                draft.block({"image": inner["image"]})
        case "citationsContent":
            draft.content(inner.get("content"))
        case "cachePoint":
            pass
        case _:
            return None
    return block
