"""Slow work pauses for other visitors' quick runs, since they all share one GIL."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import local

QUICK_SECONDS = 0.3
"""A run goes first for this long. After that, it is slow work too."""
_LONGEST_PAUSE_SECONDS = 0.1
_LEAST_WORK_SECONDS = 0.01
"""Between two pauses, so that a busy server still finishes its slow work."""

_runs: dict[object, tuple[object, float]] = {}
"""Each run in progress, with its visitor and its start."""
_thread = local()


@contextmanager
def prioritised(visitor: object) -> Iterator[Callable[[], None]]:
    """Wraps a run. Its work calls the result now and then, also after the run has ended."""
    run, started = object(), time.monotonic()

    def give_way() -> None:
        now = time.monotonic()
        if now < started + QUICK_SECONDS or now < getattr(_thread, "works_until", 0):
            return
        while time.monotonic() < now + _LONGEST_PAUSE_SECONDS and _has_quick_run(visitor):
            time.sleep(0.004)
            _thread.works_until = time.monotonic() + _LEAST_WORK_SECONDS

    _runs[run] = visitor, started
    try:
        yield give_way
    finally:
        del _runs[run]


def _has_quick_run(except_of: object) -> bool:
    since = time.monotonic() - QUICK_SECONDS
    return any(who is not except_of and start > since for who, start in _runs.copy().values())
