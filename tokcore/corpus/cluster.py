"""Counting shards on a dask.distributed cluster.

Workers read their own parts of large plain files, if they can see them. Anything else is read here
and travels with its task. Either way the scheduler can give a dead worker's tasks to another.
"""

import secrets
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from distributed import Client, WorkerPlugin, get_worker
from distributed.comm import get_address_host_port

from tokcore.corpus.job import Job, ShardCount
from tokcore.corpus.runners import Counted, in_order
from tokcore.documents.parts import FilePart, file_parts
from tokcore.documents.reader import Corpus
from tokcore.documents.shard import Shard
from tokcore.errors import TokcoreError, refusing

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60
_POLL_SECONDS = 1


class _JobPlugin(WorkerPlugin):  # type: ignore[misc]
    """Takes the tokenizers to every worker once, also to one that joins later."""

    def __init__(self, job: Job) -> None:
        self.job = job


def _count(plugin: str, work: Shard | FilePart) -> tuple[Shard, ShardCount] | None:
    """In a worker. None if it cannot see a part's file."""
    found: _JobPlugin = get_worker().plugins[plugin]
    shard = work.shard() if isinstance(work, FilePart) else work
    if shard is None:
        return None
    count = found.job.count(shard)
    # Only a log's documents are needed again, to price them.
    return shard if count.is_of_log(shard) else replace(shard, documents=[]), count


class _Cluster:
    def __init__(self, client: Any, plugin: str) -> None:
        self._client, self._plugin = client, plugin
        self.threads = self.count_threads()
        self.sees_files = True

    def count_threads(self) -> int:
        self.threads = sum(self._client.nthreads().values())
        return self.threads

    def submit(self, work: Shard | FilePart) -> Any:
        if isinstance(work, FilePart) and not self.sees_files:
            work = work.with_bytes()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # In a partial, since dask would take a dataclass apart to look for tasks in it.
            task = partial(_count, self._plugin, work)
            return self._client.submit(task, key=f"tokcore-count-{secrets.token_hex(8)}")


class _Task:
    def __init__(self, cluster: _Cluster, work: Shard | FilePart) -> None:
        self._cluster, self._work = cluster, work
        self._future = cluster.submit(work)

    def result(self) -> tuple[Shard, ShardCount]:
        waited = 0
        while waited < WORKERLESS_SECONDS:
            waited = 0 if self._cluster.count_threads() else waited + _POLL_SECONDS
            with suppress(TimeoutError):
                counted: tuple[Shard, ShardCount] | None = self._future.result(_POLL_SECONDS)
                if counted:
                    return counted
                self._cluster.sees_files = False
                self._future = self._cluster.submit(self._work)
        raise TokcoreError(f"The cluster has had no worker for {WORKERLESS_SECONDS} seconds.")


def count_on_cluster(job: Job, corpus: Corpus, by: str | None, address: str) -> Counted:
    # A Client that fails on its address takes many seconds to give up.
    with refusing(f"{address!r} is not a scheduler's address, such as tcp://127.0.0.1:8786"):
        get_address_host_port(address)
    with refusing(f"The scheduler at {address} cannot be reached"):
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    name = f"tokcore-{secrets.token_hex(8)}"
    with client:
        try:
            with refusing("The cluster failed; each of its machines needs this release of tokcore"):
                client.register_plugin(_JobPlugin(job), name=name)
            cluster = _Cluster(client, name)
            works: Iterable[Shard | FilePart] = file_parts(corpus, by) or corpus.shards(by)
            counts = in_order(works, partial(_Task, cluster), lambda: 2 * cluster.threads + 1)
            while True:
                with refusing("The count failed on the cluster"):
                    found = next(counts, None)
                if found is None:
                    return
                yield found
        finally:
            if client.status == "running":
                with suppress(Exception):
                    client.unregister_worker_plugin(name)
