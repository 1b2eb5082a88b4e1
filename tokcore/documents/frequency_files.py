"""Recognising saved token frequencies, which some features take in place of a corpus."""

from tokcore.documents.file_kinds import format_by_name
from tokcore.documents.files import LocalFile, Upload
from tokcore.documents.reader import Corpus
from tokcore.documents.records import open_content
from tokcore.errors import TokcoreError

FREQUENCIES_MARK = "tokcore-token-frequencies"


def frequencies_file(corpus: Corpus) -> Upload | LocalFile | None:
    saved = [file for file in corpus.files if isinstance(file, Upload | LocalFile) and _holds(file)]
    if saved and len(corpus.files) > 1:
        raise TokcoreError(f"{saved[0].name} holds token frequencies, so give it by itself.")
    return saved[0] if saved else None


def _holds(file: Upload | LocalFile) -> bool:
    if file.size is None or format_by_name(file.name) in ("csv", "parquet"):
        return False
    with open_content(file) as content:
        head = next(content.blocks("utf-8", lenient=True), "")[:200]
    return head.lstrip().startswith("{") and f'"{FREQUENCIES_MARK}"' in head
