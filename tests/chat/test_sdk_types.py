"""Each reader against its provider's SDK: any text that the types allow is counted or named."""

import collections.abc
import enum
import re
import types
import typing
from functools import cache

import pytest
import typing_extensions
from pydantic import BaseModel

from tokcore.chat.readers.pasted import read_value

LONG = "The harbour master keeps a note of every vessel that is moored at the quay. " * 2
# Ids, settings and what the provider does not give to the model.
NOT_PROMPT = re.compile(
    r"(^|_)ids?$|Id$|Arn$|signature|annotations|citations$|logprobs|caller|^(status|type|effort)$",
    re.IGNORECASE,
)


@cache
def fields_of(kind):
    """The fields' types, and which are required."""
    if issubclass(kind, BaseModel):
        return {key: field.annotation for key, field in kind.model_fields.items()}, ()
    hints = typing.get_type_hints(kind, include_extras=True)
    required = [key for key, hint in hints.items() if "Required[" in str(hint)[:40]]
    return hints, required


def values(kind, above=()):
    """Values of a type, each with the path to its one long text. The first has none."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Literal:
        yield arguments[0], None
    elif origin in (typing.Union, types.UnionType):
        for each in arguments:
            if each is not type(None):
                yield from values(each, above)
    elif origin in (typing_extensions.Required, typing.Annotated):
        yield from values(arguments[0], above)
    elif origin is dict or kind in (object, typing.Any):
        yield from [({"a": "b"}, None), ({"a": LONG}, ())]
    elif origin is not None and origin is not collections.abc.Callable:
        yield from (([value], path) for value, path in values(arguments[0], above))
    elif kind is str:
        yield from [("a", None), (LONG, ())]
    elif isinstance(kind, enum.EnumType):
        yield [*kind][-1].value, None
    elif typing_extensions.is_typeddict(kind) or getattr(kind, "model_fields", None):
        yield from _objects(kind, above)
    else:
        yield {bool: False, int: 1, float: 1.0}.get(kind, "YQ=="), None


def _objects(kind, above):
    hints, required = fields_of(kind)
    if kind in above:
        yield {}, None
        return
    least = {key: next(values(hints[key], (*above, kind)))[0] for key in required}
    if "type" in hints and "Literal" in str(hints["type"]):
        least["type"] = next(values(hints["type"]))[0]
    yield least, None
    for key, hint in hints.items():
        for value, path in values(hint, (*above, kind)):
            if path is not None and not NOT_PROMPT.search(key):
                yield least | {key: value}, (f"{kind.__name__}.{key}", *path)


def shapes(shape, above=()):
    """The same for botocore's description of an API."""
    if shape.type_name == "string" and not shape.enum:
        yield LONG, ()
    elif shape.type_name == "list":
        yield from (([value], path) for value, path in shapes(shape.member, above))
    elif shape.type_name == "structure" and shape.is_document_type:
        yield {"a": LONG}, ()
    elif shape.type_name == "structure" and shape.name not in above:
        least = {key: {"text": "a"} if key == "source" else "a" for key in shape.required_members}
        for key, member in shape.members.items():
            for value, path in shapes(member, (*above, shape.name)):
                if not NOT_PROMPT.search(key):
                    yield least | {key: value}, (f"{shape.name}.{key}", *path)


def vanished(cases, request_of):
    """The paths whose text is neither read nor named."""
    cases = [(request_of(value), path) for value, path in cases if path is not None]
    assert cases
    read = ((read_value(request), path) for request, path in cases)
    return {" > ".join(path) for request, path in read if not _accounts_for_it(request)}


def _accounts_for_it(request):
    has_images = any(each.images for each in (*request.messages, *request.reply))
    return request.uncounted or has_images or LONG in str(request)


def chat(**more):
    return {"model": "m", "messages": [{"role": "user", "content": "Hi"}], **more}


def test_chat_completions():
    sdk = pytest.importorskip("openai.types.chat")
    assert not vanished(
        values(sdk.ChatCompletionMessageParam), lambda m: chat(messages=[{"content": None} | m])
    )
    assert not vanished(values(sdk.ChatCompletionToolUnionParam), lambda t: chat(tools=[t]))
    assert not vanished(
        values(sdk.ChatCompletionMessage), lambda m: chat(response={"choices": [{"message": m}]})
    )


def test_responses():
    sdk = pytest.importorskip("openai.types.responses")
    assert not vanished(values(sdk.ResponseInputItemParam), lambda i: {"model": "m", "input": [i]})
    assert not vanished(values(sdk.ToolParam), lambda t: {"model": "m", "input": "a", "tools": [t]})


def test_anthropic_messages():
    sdk = pytest.importorskip("anthropic.types.beta")
    assert not vanished(values(sdk.BetaMessageParam), lambda m: chat(model="claude", messages=[m]))
    assert not vanished(values(sdk.BetaToolUnionParam), lambda t: chat(model="claude", tools=[t]))


def test_gemini():
    sdk = pytest.importorskip("google.genai.types")
    assert not vanished(values(sdk.Part), lambda part: {"contents": [{"parts": [part]}]})
    assert not vanished(values(sdk.Tool), lambda t: {"model": "m", "contents": "a", "tools": [t]})


def test_bedrock_converse():
    session = pytest.importorskip("botocore.session").get_session()
    given = session.get_service_model("bedrock-runtime").shape_for("ConverseRequest").members
    for key in ("messages", "system", "toolConfig", "outputConfig"):
        assert not vanished(shapes(given[key]), lambda v, key=key: chat(modelId="m", **{key: v}))
