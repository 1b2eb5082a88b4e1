"""Renders a chat template exactly as `transformers` does, which takes a second to import.

A worker process imports this module, so it stays light. Tests compare the two renderings.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

from jinja2 import Template, TemplateError, nodes
from jinja2.exceptions import SecurityError
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from tokcore.errors import TokcoreError, refusing

TASK = "The chat template"

Request = tuple[str, Sequence[object], Sequence[object] | None]
"""A template's source, the messages and the tools."""

_REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")


def render_all(
    requests: Sequence[Request], variables: Mapping[str, object], max_each: int, max_total: int
) -> list[str | TokcoreError]:
    """Each request's text, or why the template refused it. The limits are in characters."""
    results: list[str | TokcoreError] = []
    total = 0
    for source, messages, tools in requests:
        try:
            with refusing(f"{TASK} refused this chat"):
                text = _compiled(source).render(
                    messages=[_with_reasoning(message) for message in _as_data(messages)],
                    tools=_as_data(tools),
                    documents=None,
                    **variables,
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


def _with_reasoning(message: dict[str, Any]) -> dict[str, Any]:
    """APIs name a message's reasoning in three ways, and templates read it under two."""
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


@lru_cache(maxsize=16)
def _compiled(source: str) -> Template:
    sandbox = ImmutableSandboxedEnvironment(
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
