"""Server start-up. The first page is prepared while the browser fetches Streamlit's own files."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from concurrent.futures import as_completed, wait
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from threading import Lock, Thread

from streamlit import runtime

from tokcore.errors import TokcoreError
from tokcore.ui.shell.memory import Sweeper, tune_allocation

_FIRST_PAGE_SECONDS = 10
_DRAWING_SECONDS = 1
_LONG_TEXT = "word " * 5000
importing = Lock()
preparing_link = Lock()
"""Held while a page that was asked for by its URL is prepared, which then goes first."""


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # A short switch interval: serving a request reacquires the GIL many times.
    sys.setswitchinterval(0.0005)
    tune_allocation()
    Thread(target=_warm_up, daemon=True).start()
    sweeping = asyncio.create_task(Sweeper(runtime.get_instance()).run())
    yield
    sweeping.cancel()


def wait_for_imports() -> None:
    """Two threads that import one package at once can see it partly initialised."""
    with importing:
        pass


def _warm_up() -> None:
    with importing:
        for name in ("shell.sharing", "shell.sign_in", "widgets.text_input"):
            import_module(f"tokcore.ui.{name}")
    if preparing_link.locked():
        with preparing_link:
            pass
        time.sleep(_DRAWING_SECONDS)
    with importing:
        for name in ("analyze.text", "analyze.chat"):
            import_module(f"tokcore.ui.{name}")
    from tokcore.chat.templates.renderer import start_renderer
    from tokcore.ui.shell.default_tokenizers import opening_lineup
    from tokcore.ui.shell.loading import public_loading

    loads = [public_loading(ref) for ref in opening_lineup()]
    wait(loads, _FIRST_PAGE_SECONDS)
    # Only now, so that it does not compete with the first page.
    time.sleep(_DRAWING_SECONDS)
    with suppress(TokcoreError):
        start_renderer()
    for load in as_completed(loads):
        with suppress(TokcoreError):
            # The first short texts do without the whole model, which takes a second to build.
            # Someone's fourth keystroke would wait for it.
            load.result().count(_LONG_TEXT)
