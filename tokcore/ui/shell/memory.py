"""Frees the memory and the processes of visitors who have left."""

import asyncio
import gc
import os
import time

from streamlit.runtime import Runtime

from tokcore.ui.shell.tabs import RECONNECT_SECONDS, TABS, Tabs
from tokcore.util.allocator import limit_arenas, return_freed_pages
from tokcore.util.worker_pool import close_idle_workers

_SWEEP_SECONDS = 1
# A full collection pauses every visitor, so departures that are close together share one.
_COLLECT_SECONDS = 5
_ROUTINE_COLLECT_SECONDS = 60


def tune_allocation() -> None:
    # Vocabularies are many objects with no cycles, which every collection would walk again.
    # At this threshold Python hardly ever runs a full collection, so `Sweeper` does.
    # No `gc.freeze`: it would keep for good whatever visitors hold at that moment.
    gc.set_threshold(50_000)
    limit_arenas(os.cpu_count() or 1)


class Sweeper:
    def __init__(self, server: Runtime, tabs: Tabs = TABS) -> None:
        self._server, self._tabs = server, tabs
        self._collected_at = 0.0
        self._collections_due = 0

    async def run(self) -> None:
        """On the server's event loop, which is where Streamlit lets sessions be closed."""
        self._collected_at = time.monotonic()
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            self.sweep(time.monotonic())

    def sweep(self, now: float) -> None:
        # Streamlit drops an expired session, with its uploads, only when another disconnects.
        for session_id in self._tabs.expire(now, self._server.is_active_session):
            self._server.close_session(session_id)
            # A second collection frees what the session's last threads still held in the first.
            self._collections_due = 2
        close_idle_workers(RECONNECT_SECONDS)
        interval = _COLLECT_SECONDS if self._collections_due else _ROUTINE_COLLECT_SECONDS
        if now - self._collected_at >= interval:
            self._collected_at = now
            self._collections_due = max(self._collections_due - 1, 0)
            gc.collect()
            return_freed_pages()
