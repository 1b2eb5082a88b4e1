"""A process for work that could hang, crash or exhaust memory."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tokcore.errors import TokcoreError, refusing
from tokcore.util.allocator import return_freed_pages
from tokcore.util.cancellation import check_cancelled

Result = TypeVar("Result")

MEMORY_BYTES = 4 * 2**30
_POLL_SECONDS = 0.2
# Cancelling kills the process, and a restart costs more than finishing a short call.
_SECONDS_BEFORE_CANCELLING = 1.0
# Shorter calls leave too little freed memory to be worth returning.
_SECONDS_BEFORE_TRIMMING = 1.0


class _Step(NamedTuple):
    """A report of progress, which a worker sends ahead of its reply."""

    fraction: float
    message: str


class Worker:
    """Runs one call at a time. It starts at the first call, and again after it is killed.

    Callers that must not wait for each other share a `WorkerPool` instead.
    """

    def __init__(self, memory_bytes: int | None = MEMORY_BYTES) -> None:
        self._memory_bytes = memory_bytes
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def call(
        self,
        task: str,
        function: Callable[..., Result],
        *arguments: object,
        seconds: float | None,
        while_waiting: Callable[[], object] | None = None,
        progress: Callable[[float, str], object] | None = None,
    ) -> Result:
        """Run an importable function in the process.

        `task` is the subject of error messages, as in "The chat template". The process is killed
        after `seconds`, if `while_waiting` raises, or if the work is cancelled. With `progress`,
        the function gets a keyword of that name, to call from its own thread.
        """
        with self._lock, ThreadPoolExecutor(1) as exchange:
            process = self._process if self._process and self.running else self._start()
            steps: list[_Step] = []
            request = task, function, arguments, progress is not None
            reply = exchange.submit(_exchange, process, request, steps)
            started = time.monotonic()
            try:
                while not wait([reply], _POLL_SECONDS).done:
                    elapsed = time.monotonic() - started
                    if seconds is not None and elapsed > seconds:
                        raise TokcoreError(f"{task} was stopped after {seconds:.0f} seconds.")
                    if elapsed > _SECONDS_BEFORE_CANCELLING:
                        check_cancelled()
                    if while_waiting:
                        while_waiting()
                    while progress and steps:
                        progress(*steps.pop(0))
                if reply.exception():
                    raise TokcoreError(f"{task} crashed or ran out of memory.")
            except BaseException:
                self.close()
                raise
        outcome: Result | TokcoreError = reply.result()
        if isinstance(outcome, TokcoreError):
            raise outcome
        return outcome

    def close(self) -> None:
        if self._process:
            self._finalizer()
            self._process = None

    def _start(self) -> subprocess.Popen[bytes]:
        self.close()
        # Not multiprocessing, which would run the caller's script again.
        program = (
            f"import sys; sys.path += {[str(Path(entry).absolute()) for entry in sys.path]!r}\n"
            f"from {__name__} import _serve; _serve({self._memory_bytes}, {os.getpid()})"
        )
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._finalizer = weakref.finalize(self, _kill, self._process, os.getpid())
        return self._process


def _kill(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        with contextlib.suppress(OSError), process:
            process.kill()


def _exchange(process: subprocess.Popen[bytes], request: object, steps: list[_Step]) -> Any:
    assert process.stdin and process.stdout
    pickle.dump(request, process.stdin, pickle.HIGHEST_PROTOCOL)
    process.stdin.flush()
    while isinstance(reply := pickle.load(process.stdout), _Step):
        steps.append(reply)
    return reply


def _serve(memory_bytes: int | None, parent: int) -> None:
    if memory_bytes and sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    if sys.platform != "win32":
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    # What libraries print must not get into the pipe that carries the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(reply: object) -> None:
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()

    while True:
        task, function, arguments, has_progress = pickle.load(sys.stdin.buffer)
        keywords = {"progress": lambda *step: send(_Step(*step))} if has_progress else {}
        started = time.monotonic()
        try:
            with refusing(f"{task} failed"):
                outcome = function(*arguments, **keywords)
        except TokcoreError as error:
            outcome = error
        send(outcome)
        del arguments, outcome
        if time.monotonic() - started > _SECONDS_BEFORE_TRIMMING:
            return_freed_pages()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
