import io
import os
import sys
import tempfile
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
MODEL_COPIES = Path(sys.prefix, "model-copies")

# Tests keep their downloads apart from the user's, and never ask OpenAI's or Google's server.
os.environ["TOKCORE_HOME"] = str(Path(tempfile.gettempdir(), "tokcore-tests"))
os.environ["TOKCORE_TOKENIZERS"] = str(SHARED_DATA / "tiktoken")
os.environ["TOKCORE_OPENAI_URL"] = os.environ["TOKCORE_GOOGLE_URL"] = "http://127.0.0.1:0"
# Analyze opens on the same tokenizers with and without a network.
os.environ["TOKCORE_LINEUP"] = "cl100k_base,o200k_base,bert,llama3"

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("TOKCORE_EXAMPLES", "60")),
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")
# Hypothesis also draws constants from the modules imported so far, so a test's examples would
# depend on which tests ran before it.
providers._get_local_constants = lambda: providers._local_constants


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TOKCORE_NO_SKIPS") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, though nothing may be: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def flores(shared_data):
    @cache
    def lines(code):
        text = (shared_data / "flores200-dev" / f"{code}.dev").read_bytes().decode()
        return text.removesuffix("\n").split("\n")

    return lines


@pytest.fixture(scope="session")
def hub():
    """A Hub id to a folder of its tokenizer files, fetched by the Hub's own client."""

    @cache
    def folder(repository):
        from huggingface_hub import snapshot_download

        patterns = ["*token*", "vocab.*", "merges.txt", "*.model", "config.json", "*.jinja"]
        options = {"allow_patterns": patterns, "ignore_patterns": ["*/*"]}
        try:
            return Path(snapshot_download(repository, **options))
        except Exception as error:
            pytest.skip(f"needs the Hub for {repository}: {type(error).__name__}")

    return folder


@pytest.fixture(scope="session")
def model_copy():
    """The folder of a test copy of "qwen3", "deepseek_v3", "gemma3" or "gptoss"."""

    def folder(name):
        if not (MODEL_COPIES / name / "tokenizer.json").is_file():
            pytest.skip("needs the test copies of today's tokenizers: .ci/fetch-model-copies")
        return MODEL_COPIES / name

    return folder


@pytest.fixture(scope="session")
def tokenizer():
    from tokcore import load
    from tokcore.errors import UnreachableError

    @cache
    def loaded(name):
        try:
            return load(name)
        except UnreachableError as error:
            pytest.skip(f"needs the network or ../shared/data: {error}")

    return loaded


@pytest.fixture(scope="session")
def english_bert(tmp_path_factory):
    """A small uncased WordPiece, named "english-bert", that loses every other script."""
    from tests.made_up import save_english_bert
    from tokcore import load

    return load(save_english_bert(tmp_path_factory.mktemp("english-bert", numbered=False)))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "claude" in item.fixturenames:
            item.add_marker("claude")


@pytest.fixture(scope="session")
def claude():
    """The counter of Claude 3 to 4.6. A test that takes it is marked `claude`."""
    from tokcore import load_counter

    pytest.importorskip("ctok", reason="needs Python 3.12")
    return load_counter("claude-sonnet-4-5")


@pytest.fixture
def cli(capsys, monkeypatch):
    from tokcore.cli import main

    def run(*arguments, stdin=b""):
        if len(arguments) == 1 and isinstance(arguments[0], list):
            arguments = arguments[0]
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return SimpleNamespace(exit_code=stop.value.code or 0, stdout=out, stderr=err)

    return run


@pytest.fixture(scope="session")
def mistral_data():
    try:
        return Path(distribution("mistral-common").locate_file("mistral_common/data"))
    except PackageNotFoundError:
        pytest.skip("needs the files of mistral-common: pip install --no-deps mistral-common")


_MAIN = sys.modules["__main__"]


@pytest.fixture(autouse=True)
def own_main_module():
    """Streamlit's AppTest leaves its script as `__main__`, which a spawned worker would run."""
    sys.modules["__main__"] = _MAIN
