"""A copy of a parallel text for a link: its sentences, and nothing else from its files."""

import json

from pydantic import BaseModel

from tokcore.documents.files import Upload
from tokcore.errors import TokcoreError
from tokcore.languages.parallel import ParallelText, aligned
from tokcore.util.text import well_formed
from tokcore.util.validation import validating


class _Copy(BaseModel):
    sentences: dict[str, list[str]]
    notes: list[str]


def write_copy(text: ParallelText) -> Upload:
    copy = {"sentences": dict(text.sentences), "notes": text.notes}
    return Upload(text.name, well_formed(json.dumps(copy, ensure_ascii=False)).encode())


def read_copy(file: Upload) -> ParallelText:
    damaged = "The link's sentences are damaged"
    with validating(damaged):
        copy = _Copy.model_validate_json(file.data)
    if len(set(map(len, copy.sentences.values()))) > 1:
        raise TokcoreError(f"{damaged}: the languages have different numbers of lines.")
    return aligned(file.name, copy.sentences, copy.notes)
