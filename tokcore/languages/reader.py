"""From whatever a user has to a ParallelText."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath

from tokcore.documents import Upload, read_lines, read_table
from tokcore.documents.field_names import leaves
from tokcore.documents.files import File, FileSource, find_files
from tokcore.documents.sources import frame_records, is_frame
from tokcore.errors import TokcoreError, refusing
from tokcore.languages import flores
from tokcore.languages.archive import MAX_BYTES, is_archive, unpack
from tokcore.languages.from_files import of_one_length, read_language_files
from tokcore.languages.from_table import read_language_columns
from tokcore.languages.labels import distinct_codes, language_in, languages_in
from tokcore.languages.parallel import (
    MAX_LANGUAGES,
    ParallelText,
    aligned,
    built_in_text,
    check_language_count,
)
from tokcore.report import Progress

ParallelSource = (
    ParallelText | Mapping[str, str | Sequence[str]] | FileSource | Sequence[FileSource] | None
)

_TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet"}


def read_parallel(
    source: ParallelSource = None, encoding: str | None = None, progress: Progress | None = None
) -> ParallelText:
    """Read a folder, archive or list of one file per language, a table, or a dict by language.

    None is the built-in passage, and `flores` the published set, downloaded at its first use.
    """
    if source is None:
        return built_in_text()
    if isinstance(source, ParallelText):
        return source
    if is_frame(source):
        return _from_rows("DataFrame.json", frame_records(source))
    if isinstance(source, Mapping):
        return _from_mapping(source)
    sources = [source] if isinstance(source, str) or not isinstance(source, Sequence) else source
    if list(sources) == ["flores"] and not Path("flores").exists():
        return read_flores(progress)
    with refusing("Parallel text must be files, a DataFrame or a dict by language"):
        names = list(map(_name_of, sources))
    name = names[0] if len(names) == 1 else "the files"
    files = _contents(name, [file for each in sources for file in find_files(each)])
    if len(files) == 1 and _may_be_table(files[0]):
        if rows := _keyed_rows(files[0], encoding):
            return _from_rows(files[0].name, rows)
        return read_language_columns(read_table(files[0], encoding))
    tables = [file.name for file in files if _is_table(file.name)]
    if len(files) > 1 and (len(tables) == len(files) or any(map(_names_language, tables))):
        raise TokcoreError(
            f"{tables[0]} is a table or JSON file, so it cannot be combined with other files. "
            "Give one table with a column for each language, or one plain text file per language."
        )
    return read_language_files(name, files, encoding)


def holds_all_languages(file: Upload) -> bool:
    """True for a table or an archive; false for the file of one language."""
    if _is_table(file.name) or is_archive(file.name):
        return True
    if not _may_be_table(file):
        return False
    try:
        read_parallel(file)
    except TokcoreError:
        return False
    return True


def read_flores(progress: Progress | None = None) -> ParallelText:
    text = read_parallel(flores.fetch_flores(progress))
    return replace(text, name=flores.NAME, credit=flores.CREDIT)


def _from_rows(name: str, rows: Sequence[object]) -> ParallelText:
    return read_language_columns(read_table(Upload(name, json.dumps(rows).encode()), None))


def _keyed_rows(file: Upload, encoding: str | None) -> Sequence[object]:
    """The rows of one JSON object that holds each language's strings, or each key's languages."""
    whole = None
    if file.name.lower().endswith(".json"):
        # Whatever is wrong with the file, the table's reader says it.
        with suppress(ValueError, RecursionError, TokcoreError):
            whole = json.loads("\n".join(read_lines(file, encoding)))
    if not isinstance(whole, dict):
        return []
    parts = {key: part for key, part in whole.items() if isinstance(part, dict | list) and part}
    objects = [part for part in parts.values() if isinstance(part, dict)]
    if _share_of_languages(parts) <= _share_of_languages(objects[0] if objects else {}):
        return objects if len(objects) == len(whole) else []
    if not objects:
        lists = of_one_length({key: [str(each or "") for each in parts[key]] for key in parts})
        return [dict(zip(parts, row, strict=True)) for row in zip(*lists, strict=True)]
    rows: defaultdict[object, dict[str, object]] = defaultdict(dict)
    for language, part in parts.items():
        for key, text in leaves(part) if isinstance(part, dict) else enumerate(part):
            rows[key][language] = None if isinstance(text, dict | list) else text
    return list(rows.values())


def _share_of_languages(keys: Iterable[str]) -> float:
    found = languages_in(list(islice(keys, MAX_LANGUAGES)))
    return sum(map(bool, found)) / max(len(found), 1)


def _from_mapping(source: Mapping[str, str | Sequence[str]]) -> ParallelText:
    name = "the texts"
    check_language_count(name, len(source))
    with refusing("Parallel text must map each language to a string or a list of strings"):
        texts = {key: [text] if isinstance(text, str) else text for key, text in source.items()}
        codes = distinct_codes(
            list(texts), [each.code if each else None for each in languages_in(list(texts))]
        )
        return aligned(name, dict(zip(codes, of_one_length(texts), strict=True)))


def _contents(name: str, files: Sequence[File]) -> list[Upload]:
    too_large = TokcoreError(f"{name} is over the limit of {MAX_BYTES >> 20} MB.")
    if sum(file.size or 0 for file in files) > MAX_BYTES:
        raise too_large
    contents, left = [], MAX_BYTES
    for file in files:
        with refusing(f"{file.name} cannot be read"), file.open() as opened:
            data = opened.read((file.size or left) + 1)
        short = _name_of(file) if len(files) == 1 else file.name
        inner = unpack(short, data, _is_shown) if is_archive(short) else [Upload(short, data)]
        contents += inner
        if (left := left - sum(each.size for each in inner)) < 0:
            raise too_large
    return contents


def _name_of(source: FileSource | File) -> str:
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else source.name
    return PurePath(path).name or path


def _is_shown(path: str) -> bool:
    """False for what an operating system adds to an archive."""
    name = PurePath(path).name
    return not name.startswith(".") and name.lower() not in ("thumbs.db", "desktop.ini")


def _is_table(name: str) -> bool:
    return not _TABLE_SUFFIXES.isdisjoint(PurePath(name.lower()).suffixes)


def _may_be_table(file: Upload) -> bool:
    """Commas could make one language's file pass for a table, so under its name only tabs do."""
    has_tabs = b"\t" in file.data[:4096].partition(b"\n")[0]
    return _is_table(file.name) or has_tabs or not _names_language(file.name)


def _names_language(name: str) -> bool:
    return language_in(PurePath(name).name) is not None
