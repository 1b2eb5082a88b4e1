"""Renders a chat template exactly as `transformers` does, which takes a second to import.

A worker process imports this module, so it stays light. Tests compare the two renderings.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

from jinja2 import Template, TemplateError, nodes
from jinja2.exceptions import SecurityError
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.runtime import LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from tokcore.errors import TokcoreError, refusing

TASK = "The chat template"

Job = tuple[str, Sequence[object], Mapping[str, object]]
"""A template's source, the messages, and the chat's other variables, such as `tools`."""

_REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")
_DICT_ATTRIBUTES = frozenset(dir(dict))
_LOOP_POSITIONS = frozenset(("first", "last", "index", "index0", "length"))


def render_all(
    jobs: Sequence[Job], variables: Mapping[str, object], max_each: int, max_total: int
) -> list[str | TokcoreError]:
    """Each job's text, or why the template refused it. The limits are in characters."""
    results: list[str | TokcoreError] = []
    total = 0
    # The chats of a log share their messages and tools, which are then converted once.
    converted: dict[int, Any] = {}

    def once(value: object, convert: Callable[[Any], Any] = _as_data) -> Any:
        if id(value) not in converted:
            converted[id(value)] = convert(value)
        return converted[id(value)]

    for source, messages, own in jobs:
        try:
            with refusing(f"{TASK} refused this chat"):
                text = _compiled(source).render(
                    {"tools": None, "documents": None, **variables},
                    messages=[once(message, _as_message) for message in messages],
                    **{name: once(value) for name, value in own.items()},
                )
        except TokcoreError as error:
            results.append(error)
            continue
        total += len(text)
        if len(text) > max_each or total > max_total:
            raise TokcoreError(f"{TASK} wrote more text than can be counted at once.")
        results.append(text)
    return results


def _as_data(value: Any) -> Any:
    """Plain JSON types only: the sandbox would let a template call another object's methods."""
    match value:
        case None | bool():
            return value
        case str():
            return str.__str__(value)
        case int():
            return int.__int__(value)
        case float():
            return float.__float__(value)
        case Mapping():
            return {_as_data(key): _as_data(item) for key, item in value.items()}
        case list() | tuple():
            return (list if isinstance(value, list) else tuple)(map(_as_data, value))
        case _ if any(kind.__name__ == "generic" for kind in type(value).__mro__):
            return _as_data(value.item())  # A NumPy scalar.
        case _ if is_dataclass(value) and not isinstance(value, type):
            return {field.name: _as_data(getattr(value, field.name)) for field in fields(value)}
        case _ if callable(getattr(value, "model_dump", None)):
            return _as_data(value.model_dump())
    return f"<{type(value).__name__}>"


def _as_message(given: object) -> dict[str, Any]:
    """APIs name a message's reasoning in three ways, and templates read it under two."""
    message: dict[str, Any] = _as_data(given)
    for key in _REASONING_KEYS:
        if message.get(key) is not None:
            return {"thinking": message[key]} | message | {"reasoning_content": message[key]}
    return message


class _GenerationTag(Extension):
    """`{% generation %}` marks the assistant's text for training, and adds nothing to it."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        parser.stream.skip()
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.CallBlock(self.call_method("_write"), [], [], body)

    def _write(self, caller: Callable[[], str]) -> str:
        return caller()


class _PublicNamespace(Namespace):
    """Python looks up some underscored names by itself, outside the sandbox's checks."""

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        for name, value in dict(*args, **kwargs).items():
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        if str(name).startswith("_"):
            raise SecurityError(f"a namespace cannot hold {name}")
        super().__setitem__(name, value)


class _DictMaker:
    """Stands in for `dict`, whose unbound methods could change the messages."""

    fromkeys = staticmethod(dict.fromkeys)

    def __call__(self, /, *args: Any, **kwargs: Any) -> dict[Any, Any]:
        return dict(*args, **kwargs)


def _raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)


def _to_json(
    value: object,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Jinja's own filter escapes HTML and sorts keys."""
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


class _Sandbox(ImmutableSandboxedEnvironment):
    """Skips the sandbox's checks, most of a template's time, where their outcome is known."""

    def getattr(self, obj: Any, attribute: str) -> Any:
        kind = type(obj)
        if kind is dict and attribute not in _DICT_ATTRIBUTES:
            if attribute in obj:
                return obj[attribute]
            return self.undefined(obj=obj, name=attribute)
        if kind is LoopContext and attribute in _LOOP_POSITIONS:
            return getattr(obj, attribute)
        if kind is _PublicNamespace and not attribute.startswith("_"):
            # Bound methods, such as str.format, were checked when the template looked them up.
            with suppress(AttributeError):
                return getattr(obj, attribute)
        return super().getattr(obj, attribute)


@lru_cache(maxsize=16)
def _compiled(source: str) -> Template:
    sandbox = _Sandbox(
        trim_blocks=True, lstrip_blocks=True, extensions=[_GenerationTag, loopcontrols]
    )
    sandbox.filters["tojson"] = _to_json
    sandbox.globals.update(
        dict=_DictMaker(),
        namespace=_PublicNamespace,
        raise_exception=_raise_exception,
        strftime_now=lambda format: datetime.now().strftime(format),
    )
    return sandbox.from_string(source)
