import os
import time

import pytest

from tokcore import TokcoreError
from tokcore.util.cancellation import CancellableThreads, cancellable
from tokcore.util.worker_pool import WorkerPool, close_idle_workers


def pid(pool):
    return pool.call("The test", os.getpid, seconds=60)


def test_a_process_is_reused_until_it_is_idle_or_killed_and_each_new_one_is_prepared():
    prepared = []
    pool = WorkerPool(prepared.append)
    first = pid(pool)
    close_idle_workers(600)
    assert pid(pool) == first
    close_idle_workers(0)
    assert not prepared[0].running
    second = pid(pool)
    with pytest.raises(TokcoreError, match="was stopped"):
        pool.call("The test", time.sleep, 600, seconds=0)
    assert len({first, second, pid(pool)}) == len(prepared) == 3


def test_a_process_that_could_not_be_prepared_is_not_used():
    pool = WorkerPool(lambda worker: worker.call("Preparing", int, "x", seconds=60))
    for _ in range(2):
        with pytest.raises(TokcoreError, match="Preparing failed"):
            pid(pool)


def test_cancelling_reaches_the_calls_of_a_thread_pool():
    workers = []
    pool = WorkerPool(workers.append)

    def check():
        if workers:
            raise InterruptedError

    with cancellable(check), CancellableThreads(1) as threads:
        running = threads.submit(pool.call, "The test", time.sleep, 600, seconds=60)
        queued = threads.submit(pid, pool)
    assert type(running.exception()) is type(queued.exception()) is InterruptedError
    assert [worker.running for worker in workers] == [False]


def report_and_wait(progress):
    progress(0.25, "first")
    progress(0.5, "second")
    time.sleep(600)


def test_progress_arrives_during_the_call_and_can_stop_it():
    workers, steps = [], []

    def progress(fraction, message):
        steps.append((fraction, message))
        if len(steps) == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        WorkerPool(workers.append).call("The test", report_and_wait, seconds=60, progress=progress)
    assert steps == [(0.25, "first"), (0.5, "second")]
    assert not workers[0].running
