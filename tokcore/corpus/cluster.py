"""Counting shards on a dask.distributed cluster.

Shards travel with their tasks, so workers need no access to the files, and the scheduler can
give a dead worker's shards to another.
"""

import secrets
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from distributed import Client, WorkerPlugin, get_worker
from distributed.comm import get_address_host_port

from tokcore.corpus.job import Job, ShardCount
from tokcore.corpus.runners import Counted, in_order
from tokcore.documents.shard import Shard
from tokcore.errors import TokcoreError, refusing

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60
_POLL_SECONDS = 1


class _JobPlugin(WorkerPlugin):  # type: ignore[misc]
    """Takes the tokenizers to every worker once, also to one that joins later."""

    def __init__(self, job: Job) -> None:
        self.job = job


def _count(plugin: str, shard: Shard) -> ShardCount:
    found: _JobPlugin = get_worker().plugins[plugin]
    return found.job.count(shard)


class _Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.threads = self.count_threads()

    def count_threads(self) -> int:
        self.threads = sum(self.client.nthreads().values())
        return self.threads


class _Task:
    def __init__(self, cluster: _Cluster, plugin: str, shard: Shard) -> None:
        self._cluster = cluster
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._future = cluster.client.submit(_count, plugin, shard, pure=False)

    def result(self) -> ShardCount:
        waited = 0
        while waited < WORKERLESS_SECONDS:
            waited = 0 if self._cluster.count_threads() else waited + _POLL_SECONDS
            with suppress(TimeoutError):
                count: ShardCount = self._future.result(_POLL_SECONDS)
                return count
        raise TokcoreError(f"The cluster has had no worker for {WORKERLESS_SECONDS} seconds.")


def count_on_cluster(job: Job, shards: Iterable[Shard], address: str) -> Counted:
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
            cluster = _Cluster(client)
            counts = in_order(
                shards, lambda shard: _Task(cluster, name, shard), lambda: 2 * cluster.threads + 1
            )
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
