"""Helpers for JSON values whose shape is not guaranteed."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, is_dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

from tokcore.tokenizer.pipeline import Json

LONGEST_PYTHON = 200_000
"""Python's parser is slow, and holds up every other thread."""

_ARRAY_GAP = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)|(?<=\})\s+(?=\{)""")
_LABEL = re.compile(r"[!-~]{0,64}|[\d :.+TZ-]{,40}")
_JSON_START = re.compile(r"\s*[\[{]")
_CAPITAL = re.compile(r"(?<=[a-z])[A-Z]")
_LATEST_SECONDS = 10**11
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]+(\d\d?)(:.*?))?(?: ?UTC| GMT)?")


def as_text(value: object) -> str:
    return value if isinstance(value, str) else as_json(value)


def as_json(value: object, compact: bool = False) -> str:
    separators = (",", ":") if compact else None
    return json.dumps(value, ensure_ascii=False, separators=separators, default=str)


def as_data(value: Any) -> Any:
    """Plain JSON types in place of SDK objects, dataclasses and NumPy values."""
    if value is None or type(value) in (str, int, float, bool, bytes):
        return value
    if isinstance(value, Mapping):
        return {key: as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_data, value))
    if is_dataclass(value) and not isinstance(value, type):
        return as_data(asdict(value))
    if callable(getattr(value, "model_dump", None)):
        return as_data(value.model_dump(exclude_none=True, by_alias=True))
    return as_data(value.tolist()) if callable(getattr(value, "tolist", None)) else value


def parsed(value: Any) -> Any:
    """CSV and database exports hold lists and objects as JSON, or as pandas prints them."""
    if isinstance(value, str) and _JSON_START.match(value):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
        if value.startswith(("[{'", "{'")) and len(value) < LONGEST_PYTHON:
            with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
                # NumPy puts no comma between the items of an array.
                listed = _ARRAY_GAP.sub(lambda found: found[1] or ",", value)
                return json.loads(as_json(ast.literal_eval(listed)))
    return value


def fields(value: Any) -> Json:
    """An object's fields that are not null; none for any other value."""
    value = parsed(value)
    if not isinstance(value, dict):
        return {}
    return {key: item for key, item in value.items() if item is not None}


def snake_fields(value: Any) -> Json:
    """Like `fields`, for APIs that accept both `inlineData` and `inline_data`."""
    return {_snake(key): item for key, item in fields(value).items()}


@lru_cache(maxsize=1024)
def _snake(key: object) -> str:
    return _CAPITAL.sub(lambda capital: f"_{capital[0].lower()}", str(key))


def items(value: Any) -> list[Any]:
    """A list's items. Any other value but null is a list of one."""
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]


def first(holder: Json, *keys: str) -> Any:
    """The first value at these keys that is not empty."""
    return next(filter(None, map(holder.get, keys)), None)


def label(holder: Json, *keys: str) -> str | None:
    value = first(holder, *keys)
    return str(value) if isinstance(value, str | int) else None


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def holds_text(value: Any) -> bool:
    """Whether it has a string that is more than an id, a date or a setting's name."""
    return not all(map(_LABEL.fullmatch, strings(value)))


def as_time(value: Any) -> datetime | None:
    """From a date, or from seconds to nanoseconds since 1970. A time without a zone is UTC."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            is_number = value.replace(".", "", 1).isdecimal()
            value = float(value) if is_number else _written_time(value.strip('" '))
        if isinstance(value, datetime):
            return value if value.tzinfo else value.replace(tzinfo=UTC)
        if isinstance(value, int | float) and value > 0:
            units = next((1000**n for n in range(3) if value <= _LATEST_SECONDS * 1000**n), 10**9)
            return datetime.fromtimestamp(value / units, UTC)
    return None


def _written_time(text: str) -> datetime:
    """The year comes first or the month is named: 3/1/2026 could be March or January."""
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = found.groups("")
        clock = f"{hour:0>2}{rest}".replace(" ", "")
        return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{clock}")
    return parsedate_to_datetime(text)
