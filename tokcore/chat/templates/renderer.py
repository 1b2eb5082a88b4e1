"""Chat templates are programs: they run in Jinja's sandbox, in a process that can be killed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tokcore.errors import TokcoreError
from tokcore.util.text import MAX_TEXT_BYTES
from tokcore.util.worker import Worker
from tokcore.util.worker_pool import WorkerPool

if TYPE_CHECKING:
    from tokcore.chat.templates.sandbox import Job

_SECONDS_TO_START = 60.0
_SECONDS = 3.0
_SECONDS_A_MESSAGE = 0.002
_MAX_CHARACTERS_A_CHAT = 2 * MAX_TEXT_BYTES
_MAX_CHARACTERS = 20 * MAX_TEXT_BYTES


def render(jobs: Sequence[Job], variables: Mapping[str, object]) -> list[str | TokcoreError]:
    """Each job's text, or why the template refused it."""
    from tokcore.chat.templates.sandbox import TASK, render_all

    if not jobs:
        return []
    limits = _MAX_CHARACTERS_A_CHAT, _MAX_CHARACTERS
    seconds = _SECONDS + _SECONDS_A_MESSAGE * sum(len(messages) for _, messages, _ in jobs)
    return _workers.call(TASK, render_all, jobs, variables, *limits, seconds=seconds)


def start_renderer() -> None:
    """Start a process ahead of the first chat."""
    render([("", [], {})], {})


def _import_sandbox(worker: Worker) -> None:
    """Starting the process does not count against a template's time limit."""
    from tokcore.chat.templates.sandbox import TASK, render_all

    worker.call(TASK, render_all, [], {}, 0, 0, seconds=_SECONDS_TO_START)


_workers = WorkerPool(_import_sandbox, memory_bytes=2 * 2**30)
