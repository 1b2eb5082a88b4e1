"""Add what is new to this format version's fixtures: `python -m tests.sharing.record`.

It never changes or removes what is there. It needs the built-in tokenizers (`tokcore fetch`).
"""

import json
import sys
import tempfile
from pathlib import Path

import tokcore
from tests.sharing.schemas import accepted_now, breaks
from tokcore.catalog import load_public
from tokcore.documents.files import Upload
from tokcore.sharing.links import make_link
from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.store import Store
from tokcore.sharing.versions import current_version
from tokcore.tokenizer import SourceFiles
from tokcore.ui.shell.navigation import PAGES, state_class
from tokcore.ui.shell.state import Attachments, TextState

FIXTURES = Path(__file__).parent / "fixtures"
TEXT = "The cats\r\nGrüße, 世界 <b>"
VOCABULARY = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nthe\ncat\n##s\nThe\n"


def read(path):
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def write(path, entries):
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in sorted(entries.items()))
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def examples():
    """Each fixture's page and fields."""
    for page in PAGES:
        yield page, page, {"text": TEXT} if issubclass(state_class(page), TextState) else {}
    yield "hub", "analyze", {"text": "Hello", "tokenizers": ["openai-community/gpt2"]}
    yield "stored", "analyze", {"text": "The cats " * 5000, "tokenizers": ["mine"]}
    table = Upload(name="two.csv", data=b"en,de\nthe cat,die Katze\n")
    yield "upload", "languages", {"tokenizers": ["mine"], "source": "files", "files": [table]}
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.jsonl")
        log.write_text('{"text": "The cats"}\n{"text": "the cat sat"}\n')
        report = tokcore.count_corpus([log], ["llama3"])
    yield "report", "corpus", {"tokenizers": ["llama3"], "report": report}


def snapshot_of(page, fields):
    mine = tokcore.load(SourceFiles("mine", {"vocab.txt": VOCABULARY}), lowercase=False)
    attached = Attachments()
    state = state_class(page)(**fields).model_dump(mode="json", context=attached)
    loaded = {ref: mine if ref == "mine" else load_public(ref) for ref in attached.refs if ref}
    return Snapshot(page, state, loaded, attached.files)


def main():
    folder = FIXTURES / f"v{current_version()}"
    folder.mkdir(parents=True, exist_ok=True)
    now = accepted_now()
    if problems := breaks(read(folder / "accepted.json"), now):
        sys.exit("Old links would break; add a step to UPGRADES first:\n" + "\n".join(problems))
    write(folder / "accepted.json", now)
    links, store = read(folder / "links.json"), Store(folder / "shares.sqlite3")
    for name, page, fields in examples():
        if name not in links:
            links[name] = make_link(snapshot_of(page, fields), "", store).url
    write(folder / "links.json", links)


if __name__ == "__main__":
    main()
