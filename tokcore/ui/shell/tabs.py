"""Browser tabs: which session holds each one's work, and how long that outlives the session."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

RELOAD_SECONDS = 20
"""How long a disconnected tab's work is kept."""
RECONNECT_SECONDS, MAX_RECONNECTING = 60, 4
"""The last few tabs to disconnect are kept longer, which covers a dropped connection."""
MAX_RELOADING = 32


@dataclass(eq=False)
class Tab:
    session_id: str
    objects: dict[str, Any] = field(repr=False)
    """The session's `visitor_objects()`."""
    user: object = None
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    left_at: float | None = None


class Tabs:
    """Every tab by its token. Only its session keeps a tab alive."""

    def __init__(self) -> None:
        self._tabs: WeakValueDictionary[str, Tab] = WeakValueDictionary()
        self._replaced_sessions: list[str] = []
        self._lock = Lock()

    def open(self, session_id: str, objects: dict[str, Any], user: object = None) -> Tab:
        tab = Tab(session_id, objects, user)
        with self._lock:
            self._tabs[tab.token] = tab
        return tab

    def count_connected(self) -> int:
        """As of the last `expire`, with the tabs opened since."""
        with self._lock:
            return sum(tab.left_at is None for tab in self._tabs.values())

    def find(self, token: str, user: object) -> Tab | None:
        with self._lock:
            tab = self._tabs.get(token)
        return tab if tab and tab.user == user else None

    def resume(self, earlier: Tab, new: Tab, is_connected: Callable[[str], bool]) -> bool:
        """Move a disconnected tab and its objects to the session of `new`, which is discarded."""
        with self._lock:
            if earlier.token not in self._tabs or is_connected(earlier.session_id):
                return False
            self._tabs.pop(new.token, None)
            self._replaced_sessions.append(earlier.session_id)
            new.objects.clear()
            new.objects.update(earlier.objects)
            earlier.objects.clear()
            earlier.session_id, earlier.objects, earlier.left_at = new.session_id, new.objects, None
            return True

    def expire(self, now: float, is_connected: Callable[[str], bool]) -> list[str]:
        """Drop the work of tabs that have been gone too long. Returns the sessions to close."""
        with self._lock:
            ended, self._replaced_sessions = self._replaced_sessions, []
            gone = []
            for tab in list(self._tabs.values()):
                if is_connected(tab.session_id):
                    tab.left_at = None
                else:
                    tab.left_at = now if tab.left_at is None else tab.left_at
                    gone.append((now - tab.left_at, tab))
            for tab in _to_drop(gone):
                del self._tabs[tab.token]
                tab.objects.clear()
                ended.append(tab.session_id)
            return ended


def _to_drop(gone: list[tuple[float, Tab]]) -> list[Tab]:
    """The disconnected tabs to free now: any beyond the limit, and one that has expired."""
    latest_first = sorted(gone, key=lambda pair: pair[0])
    overdue = [
        tab
        for rank, (seconds, tab) in enumerate(latest_first[:MAX_RELOADING])
        if seconds >= (RECONNECT_SECONDS if rank < MAX_RECONNECTING else RELOAD_SECONDS)
    ]
    # Freeing a large tokenizer holds the GIL for 0.2 s, so a crowd is freed over several sweeps.
    return overdue[-1:] + [tab for _, tab in latest_first[MAX_RELOADING:]]


TABS = Tabs()
