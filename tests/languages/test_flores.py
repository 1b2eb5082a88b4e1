import hashlib
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tokcore import TokcoreError, measure_languages
from tokcore.languages import flores

# The published archive's layout.
FILES = {
    "dev/eng_Latn.dev": "The cat sleeps.\n",
    "dev/deu_Latn.dev": "Die Katze schläft.\n",
    "devtest/eng_Latn.devtest": "Another one.\n",
    "metadata_dev.tsv": "URL\n",
}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The archive, on a local server that stands in for the published address."""
    for name, text in FILES.items():
        path = tmp_path / "flores200_dataset" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    archive = tmp_path / "flores200_dataset.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(tmp_path / "flores200_dataset", "./flores200_dataset")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("TOKCORE_HOME", str(tmp_path / "home"))
        monkeypatch.setattr(flores, "URL", f"http://127.0.0.1:{server.server_port}/{archive.name}")
        monkeypatch.setattr(flores, "SHA256", hashlib.sha256(archive.read_bytes()).hexdigest())
        yield archive
        server.shutdown()


def test_the_development_set_is_fetched_once(served):
    folder = flores.fetch_flores()
    assert sorted(path.name for path in folder.iterdir()) == ["deu_Latn.dev", "eng_Latn.dev"]
    served.unlink()
    report = measure_languages("llama3", "flores")
    assert (report.corpus, report.sentences) == ("FLORES-200", 1)
    assert "CC BY-SA" in report.render()


def test_the_fetch_command(served, cli):
    result = cli("fetch", "flores")
    assert result.exit_code == 0
    assert str(flores.flores_folder()) in result.stdout


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda archive: archive.write_bytes(b"other bytes"), "published checksum"),
        (lambda archive: archive.unlink(), "could not be downloaded"),
    ],
)
def test_a_failed_download_leaves_nothing(served, spoil, message):
    spoil(served)
    with pytest.raises(TokcoreError, match=message):
        flores.fetch_flores()
    assert not flores.flores_folder().exists()
