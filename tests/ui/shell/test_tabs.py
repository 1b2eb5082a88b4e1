from tokcore.ui.shell.tabs import (
    MAX_RECONNECTING,
    MAX_RELOADING,
    RECONNECT_SECONDS,
    RELOAD_SECONDS,
    Tabs,
)


def connected(*sessions):
    return sessions.__contains__


def test_work_moves_to_one_new_session_and_only_once_the_old_one_has_gone():
    tabs, work = Tabs(), {"text": "mine"}
    first, second, third = tabs.open("a", work), tabs.open("b", {}), tabs.open("c", {})
    assert not tabs.resume(first, second, connected("a", "b"))
    assert tabs.resume(first, second, connected("b"))
    assert not tabs.resume(first, third, connected("b", "c"))
    assert (work, second.objects, third.objects) == ({}, {"text": "mine"}, {})
    assert tabs.expire(0, connected("b", "c")) == ["a"]


def test_a_token_is_of_no_use_to_another_account_or_after_it_expires():
    tabs = Tabs()
    tab = tabs.open("a", {"text": "mine"}, user="one")
    assert tabs.find(tab.token, "two") is None
    assert tabs.find(tab.token, "one") is tab
    assert tabs.expire(0, connected()) == []
    assert tabs.expire(RECONNECT_SECONDS, connected()) == ["a"]
    assert tabs.find(tab.token, "one") is None and not tab.objects


def test_reconnecting_starts_the_wait_anew():
    tabs = Tabs()
    tab = tabs.open("a", {"text": "mine"})
    for now, sessions in [(0, []), (1, ["a"]), (RECONNECT_SECONDS, [])]:
        assert tabs.expire(now, connected(*sessions)) == []
    assert tab.objects


def test_what_is_kept_for_tabs_that_left_is_bounded():
    tabs = Tabs()
    opened = [tabs.open(str(number), {"text": "mine"}) for number in range(100)]
    assert len(tabs.expire(0, connected())) == 100 - MAX_RELOADING
    for _ in range(MAX_RELOADING):
        assert len(tabs.expire(RELOAD_SECONDS, connected())) <= 1
    assert sum(bool(tab.objects) for tab in opened) == MAX_RECONNECTING
