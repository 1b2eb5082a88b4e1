"""Getting the first page ready while the browser is still fetching Streamlit's own files."""

import ctypes
import gc
import os
import platform
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Lock, Thread

_M_ARENA_MAX = -8

_importing = Lock()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Serving a file or a keystroke takes the GIL back many times; each wait is one interval.
    sys.setswitchinterval(0.0005)
    # Vocabularies are many objects with no cycles, which every collection would walk again.
    gc.set_threshold(50_000)
    if platform.libc_ver()[0] == "glibc":
        # Each arena keeps what a large text took, and by default there are eight for each core.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, os.cpu_count() or 1)
    Thread(target=_warm_up, daemon=True).start()
    yield


def wait_for_imports() -> None:
    """Two threads that import one package at once can see it half made."""
    with _importing:
        pass


def _warm_up() -> None:
    with _importing:
        for name in ("analyze.text", "analyze.chat", "shell.sharing", "shell.sign_in"):
            import_module(f"tokcore.ui.{name}")
    from tokcore.catalog import DEFAULT_LINEUP
    from tokcore.ui.shell.loading import public_loading

    for ref in DEFAULT_LINEUP:
        public_loading(ref)
