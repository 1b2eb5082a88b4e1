import pytest

from tokcore import load
from tokcore.sharing.store import Store
from tokcore.tokenizer import SourceFiles


@pytest.fixture(autouse=True)
def finished_pages(monkeypatch):
    """AppTest does not poll, so a page waits for its background work, on models that load here."""
    monkeypatch.setattr("tokcore.ui.widgets.background.PATIENCE_SECONDS", 120)
    monkeypatch.setenv("TOKCORE_MODELS", "llama3,llama4,gpt-6-luna")


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKCORE_HOME", str(tmp_path / "home"))
    return Store()


@pytest.fixture(scope="session")
def uploaded():
    vocabulary = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nthe\ncat\n##s\nThe\n"
    return load(SourceFiles("mine", {"vocab.txt": vocabulary}), lowercase=False)
