"""Counting shards on this machine's cores, in order and in bounded memory."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import Protocol, TypeVar

from tokcore.corpus.job import Job, ShardCount
from tokcore.documents.shard import Shard
from tokcore.util.cancellation import CancellableThreads
from tokcore.util.worker import Worker

# Part of a count holds the GIL, so threads fill only a few cores. Processes fill any number, but
# each has to load the tokenizers, which only a long job repays.
CORES_FOR_THREADS = 2
SECONDS_BEFORE_PROCESSES = 4

Counted = Generator[tuple[Shard, ShardCount], None, None]


Work = TypeVar("Work")


class Pending(Protocol):
    def result(self) -> tuple[Shard, ShardCount]: ...


def in_order(
    works: Iterable[Work], submit: Callable[[Work], Pending], ahead: Callable[[], int]
) -> Counted:
    """Each shard with its count. Reading stays at most `ahead()` shards before counting."""
    pending: deque[Pending] = deque()
    for work in works:
        pending.append(submit(work))
        while len(pending) > ahead():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def count_here(job: Job, shards: Iterable[Shard], cores: int) -> Counted:
    pool, processes = CancellableThreads(cores, "tokcore-count"), _Processes(job)
    threads_until = time.monotonic() + SECONDS_BEFORE_PROCESSES

    def submit(shard: Shard) -> Pending:
        in_thread = time.monotonic() < threads_until or cores <= CORES_FOR_THREADS
        return pool.submit(lambda: (shard, (job if in_thread else processes).count(shard)))

    try:
        yield from in_order(shards, submit, lambda: cores + 1)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        processes.close()


class _Processes:
    """One for each thread that asks."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._workers: dict[int, Worker] = {}

    def count(self, shard: Shard) -> ShardCount:
        worker = self._workers.setdefault(threading.get_ident(), Worker(memory_bytes=None))
        if not worker.running:
            worker.call("Counting", _take_job, self._job, seconds=None)
        return worker.call("Counting", _count_taken, shard, seconds=None)

    def close(self) -> None:
        for worker in list(self._workers.values()):
            worker.close()


_taken: list[Job] = []
"""In a worker process, its job."""


def _take_job(job: Job) -> None:
    _taken[:] = [job]


def _count_taken(shard: Shard) -> ShardCount:
    return _taken[0].count(shard)
