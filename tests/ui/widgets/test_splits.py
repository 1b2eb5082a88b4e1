import pytest

from tokcore import TokcoreError
from tokcore.ui.shell.tabs import Tabs
from tokcore.ui.widgets import splits

TEXT = "The cat sat. " * 10


@pytest.fixture
def tabs(monkeypatch):
    monkeypatch.setattr(splits, "TABS", Tabs())
    monkeypatch.setattr(splits, "_WORKER_TEXT", len(TEXT) - 1)
    return [splits.TABS.open(session, {}) for session in "ab"]


def test_only_a_very_long_text_beside_another_visitor_goes_to_a_worker(tabs):
    assert splits.needs_worker(TEXT) and not splits.needs_worker(TEXT[1:])
    splits.TABS.expire(0, "a".__eq__)
    assert not splits.needs_worker(TEXT)


def test_one_call_serves_every_tokenizer_and_a_crash_is_not_repeated(
    tabs, monkeypatch, tokenizer, english_bert
):
    calls, lineup = [], [english_bert, tokenizer("llama3")]

    def crash(tokenizers, *_):
        calls.append(tokenizers)
        raise TokcoreError("Counting crashed.")

    monkeypatch.setattr(splits, "split_in_worker", crash)
    futures = splits._LongSplits().start(lineup, TEXT, "text")
    assert [str(future.exception()) for future in futures] == ["Counting crashed."] * 2
    assert calls == [lineup]
