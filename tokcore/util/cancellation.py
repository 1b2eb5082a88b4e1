"""Lets a caller cancel slow work deep in the library, without an argument at every level."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_check: ContextVar[Callable[[], object]] = ContextVar("check", default=lambda: None)


@contextmanager
def cancellable(check: Callable[[], object]) -> Iterator[None]:
    """Slow work in this block calls `check` now and then, and stops if it raises."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def check_cancelled() -> None:
    _check.get()()


class CancellableThreads(ThreadPoolExecutor):
    """A thread pool whose tasks are cancelled with the work that submitted them."""

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        check = _check.get()

        def run() -> Result:
            check()
            with cancellable(check):
                return fn(*args, **kwargs)

        return super().submit(run)
