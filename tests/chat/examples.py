"""Requests and helpers that the tests of chats share."""

from copy import copy
from dataclasses import replace

from tokcore import load
from tokcore.catalog.families import family_of_model
from tokcore.chat.framing import Framer
from tokcore.chat.readers.pasted import read_value
from tokcore.tokenizer.source import Origin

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


def framed_as(model):
    """Llama 3's vocabulary under OpenAI's or Gemini's framing, which work on any vocabulary."""
    llama, family = load("llama3"), family_of_model(model).name
    source = replace(llama.source, name=model, origin=Origin(family))
    contents = copy(llama.contents)
    contents.published_as = family
    return replace(llama, source=source, contents=contents, chat_templates={})


def ids_of(tokenizer, request, prompt=False):
    (framed,) = Framer(tokenizer).frame([read_value(request)], prompt)
    return [int(each) for run in framed.ids for each in run]
