"""Worker processes that several callers share, so that a slow call delays nobody else."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakSet

from tokcore.util.worker import MEMORY_BYTES, Worker

Result = TypeVar("Result")

# Most calls finish faster than a new process starts, so a caller waits briefly first.
_SECONDS_TO_WAIT = 0.5

_pools: WeakSet["WorkerPool"] = WeakSet()
_pools_lock = threading.Lock()


class WorkerPool:
    """Runs each call in an idle process, or in a new one. `prepare` sets up each new process."""

    def __init__(
        self, prepare: Callable[[Worker], object], memory_bytes: int | None = MEMORY_BYTES
    ) -> None:
        self._prepare = prepare
        self._memory_bytes = memory_bytes
        self._idle: list[tuple[Worker, float]] = []
        """Idle workers with the time of their last use, oldest first."""
        self._busy = 0
        self._changed = threading.Condition()
        with _pools_lock:
            _pools.add(self)

    def call(
        self,
        task: str,
        function: Callable[..., Result],
        *arguments: object,
        seconds: float | None,
        progress: Callable[[float, str], object] | None = None,
    ) -> Result:
        """As `Worker.call`."""
        with self._changed:
            self._changed.wait_for(lambda: self._idle or not self._busy, _SECONDS_TO_WAIT)
            worker = self._idle.pop()[0] if self._idle else Worker(self._memory_bytes)
            self._busy += 1
        try:
            if not worker.running:
                self._start(worker)
            return worker.call(task, function, *arguments, seconds=seconds, progress=progress)
        finally:
            with self._changed:
                self._busy -= 1
                if worker.running:
                    self._idle.append((worker, time.monotonic()))
                self._changed.notify()

    def close_idle(self, seconds: float) -> None:
        """End the processes that have been unused for this long."""
        with self._changed:
            while self._idle and time.monotonic() - self._idle[0][1] >= seconds:
                self._idle.pop(0)[0].close()

    def _start(self, worker: Worker) -> None:
        try:
            self._prepare(worker)
        except BaseException:
            worker.close()
            raise


def close_idle_workers(seconds: float) -> None:
    """End every pool's processes that have been unused for this long. They restart on demand."""
    with _pools_lock:
        pools = list(_pools)
    for pool in pools:
        pool.close_idle(seconds)
