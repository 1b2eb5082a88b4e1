"""Caches of results between runs: bounded, keyed on digests, and private to a visitor."""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, is_dataclass
from functools import wraps
from threading import Lock
from typing import Generic, ParamSpec, TypeVar, cast

from cachetools import LRUCache
from pydantic import BaseModel

from tokcore.documents.files import Upload
from tokcore.tokenizer import Tokenizer
from tokcore.ui.shell.state import per_visitor

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Recent(Generic[Value]):
    """An LRU cache that is safe across threads, since a visitor's runs can overlap."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, Value] = LRUCache(size)
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._values:
                return self._values[key]
        # Outside the lock, so that slow work blocks no other lookup.
        value = make()
        with self._lock:
            self._values[key] = value
        return value


_public: dict[str, Recent[object]] = {}


def cached(entries: int = 2) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Keep a function's last results. A `progress` keyword is not part of the key.

    Visitors share a result only when nothing of theirs went into it.
    """

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        # By name, since a function in a page file is defined anew at each run.
        name = f"cache.{function.__code__.co_filename}.{function.__qualname__}"

        @wraps(function)
        def remembering(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
            named = {key: value for key, value in kwargs.items() if key != "progress"}
            inputs = [*args, *named.values()]
            if inputs and _is_public(inputs):
                recent = _public.setdefault(name, Recent(entries))
            else:
                recent = per_visitor(name, lambda: Recent[object](entries))
            key = fingerprint((args, named))
            return cast(Value, recent.get(key, lambda: function(*args, **kwargs)))

        return remembering

    return decorate


def fingerprint(value: object) -> Hashable:
    """Equal for equal content, and small however large the content is."""
    match value:
        case Tokenizer():
            # The digest leaves out sentence-transformers' limit, which reports depend on.
            return value.name, value.digest, repr(value.config.get("model_max_length"))
        case Upload():
            return value.name, value.digest
        case None | int() | float():
            return repr(value)
        case str():
            return "str", hashlib.sha256(value.encode(errors="surrogatepass")).digest()
        case BaseModel():
            return type(value).__name__, fingerprint(dict(value))
        case Mapping():
            return "map", fingerprint(list(value.items()))
        case list() | tuple():
            return tuple(map(fingerprint, value))
        case _ if callable(digest := getattr(value, "digest", None)):
            return type(value).__name__, digest()
        case _ if is_dataclass(value):
            parts = [getattr(value, field.name) for field in fields(value)]
            return type(value).__name__, fingerprint(parts)
        case _:
            return hashlib.sha256(pickle.dumps(value)).digest()


def _is_public(value: object) -> bool:
    match value:
        case Tokenizer():
            return value.source.origin is not None
        case list() | tuple():
            return all(map(_is_public, value))
        case _:
            return value is None or isinstance(value, int | float) or _is_empty_text(value)


def _is_empty_text(value: object) -> bool:
    return isinstance(value, str) and not value
