"""Requests and helpers that the tests of chats share."""

from dataclasses import replace

from tokcore import load
from tokcore.chat.framing import Framer
from tokcore.chat.readers.pasted import read_value

PORT = {"type": "object", "properties": {"port": {"type": "string", "description": "A port."}}}
SCHEMAS = [
    None,
    {"type": "object", "properties": {}},
    PORT | {"required": ["port"], "description": "Where."},
    {
        "type": "object",
        "properties": {
            "unit": {"type": "string", "enum": ["m", "ft"], "default": "m", "title": "Unit"},
            "days": {"type": "array", "items": {"type": "integer"}, "default": [1]},
            "note": {"type": ["string", "null"], "examples": ["calm"]},
            "near": PORT | {"nullable": True},
            "berths": {"type": "array", "items": PORT},
            "when": {"description": "A day.", "oneOf": [{"type": "string"}, {"type": "number"}]},
            "ship": {"anyOf": [{"$ref": "#/$defs/Port"}, {"type": "null"}]},
        },
        "$defs": {"Port": PORT},
    },
]


def function(name, description, parameters):
    described = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": described}


CALL = {"name": "tide", "arguments": '{"port":"K\\u00f8ge"}'}
AGENT = {
    "messages": [
        {"role": "system", "content": "You keep the harbour's log."},
        {"role": "user", "content": "When is high water?"},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "c1", "type": "function", "function": CALL}],
        },
        {"role": "tool", "tool_call_id": "c1", "content": "High water is at noon."},
        {"role": "assistant", "content": "At noon."},
        {"role": "user", "content": "And tomorrow?"},
    ],
    "tools": [function("tide", "The tides of a port.", PORT), function("wind", "The wind.", PORT)],
}


def with_template(template, **more):
    return replace(load("llama3"), chat_templates={"default": template, **more})


def ids_of(tokenizer, request, prompt=False):
    (framed,) = Framer(tokenizer).frame([read_value(request)], prompt)
    return [int(each) for run in framed.ids for each in run]
