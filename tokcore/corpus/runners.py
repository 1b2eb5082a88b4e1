"""Counting shards on this machine's cores, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from tokcore.corpus.documents import Shard
from tokcore.corpus.job import Job, ShardCount

Counted = Generator[tuple[Shard, ShardCount], None, None]


class Pending(Protocol):
    def result(self) -> ShardCount: ...


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    shards: Iterable[Shard], submit: Callable[[Shard], Pending], ahead: Callable[[], int]
) -> Counted:
    """Each shard with its count. Reading stays at most `ahead()` shards before counting."""
    pending: deque[tuple[Shard, Pending]] = deque()
    for shard in shards:
        pending.append((shard, submit(shard)))
        while len(pending) > ahead():
            first, count = pending.popleft()
            yield first, count.result()
    for shard, count in pending:
        yield shard, count.result()


def count_here(job: Job, shards: Iterable[Shard], cores: int) -> Counted:
    pool = ThreadPoolExecutor(cores, "tokcore-count")
    try:
        yield from in_order(shards, lambda shard: pool.submit(job.count, shard), lambda: 2 * cores)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
