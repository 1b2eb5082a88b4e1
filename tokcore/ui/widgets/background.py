"""Slow work on a thread of its own, so that the page's run ends and Share need not wait for it."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from threading import Lock
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.runtime.fragment import fragment
from streamlit.runtime.scriptrunner import StopException

from tokcore.report import Progress
from tokcore.ui.shell.state import per_visitor
from tokcore.ui.widgets.messages import plain
from tokcore.util.cancellation import CancellableThreads, cancellable, check_cancelled

Value = TypeVar("Value")

PATIENCE_SECONDS = 0.8
"""Work that ends within this time of its start is shown with no progress bar."""
_POLL_SECONDS = 0.3


class BackgroundTask(Generic[Value]):
    """Starts when it is first needed: by the page, or by a download."""

    def __init__(self, key: object, work: Callable[[Progress], Value]) -> None:
        self.key, self.is_replaced = key, False
        self.progress = 0.0, ""
        self.work, self._lock, self._started = work, Lock(), 0.0
        self._future: Future[Value] | None = None

    def start(self) -> Future[Value]:
        with self._lock:
            if self._future is None or was_cancelled(self._future):
                pool = CancellableThreads(1)
                self._future, self._started = pool.submit(self._run), time.monotonic()
                pool.shutdown(wait=False)
            return self._future

    def result(self) -> Value:
        # A download may be asked for just after the page has moved on.
        self.is_replaced = False
        return self.start().result()

    def is_ready(self, label: str, rerun_on_progress: bool = False) -> bool:
        """If it is not, this draws its progress, and runs the page again when it is."""
        future = self.start()
        while not future.done() and time.monotonic() < self._started + PATIENCE_SECONDS:
            wait([future], 0.05)
            check_cancelled()
        if future.done() and not was_cancelled(future):
            return True
        drawn = self.progress

        def poll() -> None:
            if future.done() or (rerun_on_progress and self.progress != drawn):
                st.rerun()
            fraction, message = self.progress
            st.progress(min(fraction, 1.0), plain(f"{label}: {message}" if message else label))

        with st.container(key=f"loading-{label}"):
            fragment(poll, run_every=_POLL_SECONDS)()
        return False

    def _run(self) -> Value:
        outer = copy_context()

        def check() -> None:
            outer.copy().run(check_cancelled)
            if self.is_replaced:
                raise StopException

        def report(fraction: float, message: str) -> None:
            check()
            self.progress = fraction, message

        with cancellable(check):
            return self.work(report)


def task_for(name: str, key: object, work: Callable[[Progress], Value]) -> BackgroundTask[Value]:
    """This visitor's task of that name. One with another key is stopped and replaced."""
    tasks = per_visitor("background-tasks", dict[str, BackgroundTask[Any]])
    if name not in tasks or tasks[name].key != key:
        stop_task(name)
        tasks[name] = BackgroundTask(key, work)
    return tasks[name]


def stop_task(name: str) -> None:
    if task := per_visitor("background-tasks", dict[str, BackgroundTask[Any]]).pop(name, None):
        task.is_replaced = True


def was_cancelled(future: Future[Any]) -> bool:
    """As happens while a tab reloads."""
    return future.done() and (future.cancelled() or isinstance(future.exception(), StopException))
