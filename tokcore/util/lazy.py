"""Attributes that are computed on first use."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """`functools.cached_property` with a lock for each instance.

    Python 3.11's has one lock for a whole class, so that one visitor's work would hold up the
    others'; later versions have none, and would build an engine once for each waiting thread.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: object = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        stored, name = instance.__dict__, self._compute.__name__
        with stored.setdefault(f"{name} lock", _Lock()).lock:
            if name not in stored:
                stored[name] = self._compute(instance)
        value: Value = stored[name]
        return value


class _Lock:
    """A lock that is replaced by a new one when its owner is copied or pickled."""

    def __init__(self) -> None:
        self.lock = threading.RLock()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Lock, ()
