from types import SimpleNamespace

import pytest

from tokcore.ui.shell import priority
from tokcore.ui.shell.priority import prioritised


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(priority, "time", clock)
    monkeypatch.setattr(priority, "_thread", SimpleNamespace())
    return clock


def pauses(clock, give_way):
    before = clock.now
    give_way()
    return clock.now > before


def test_slow_work_pauses_only_for_another_visitors_quick_run(clock):
    with prioritised("a") as slow:
        clock.sleep(1)
        assert not pauses(clock, slow)
        with prioritised("a"):
            assert not pauses(clock, slow)
        with prioritised("b") as quick:
            assert not pauses(clock, quick)
            assert pauses(clock, slow)
            assert not pauses(clock, slow), "It must get some work done between pauses."
            clock.sleep(1)
            assert not pauses(clock, slow)
