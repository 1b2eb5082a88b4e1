"""Parallel text from one file a language."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from tokcore.documents import Upload, read_lines
from tokcore.errors import TokcoreError
from tokcore.languages.labels import distinct_codes, language_in_file_name
from tokcore.languages.names import find_language
from tokcore.languages.parallel import ParallelText, a_few, aligned, check_language_count

MAX_CHARACTERS = 200 * 10**6

_ABOUT_THE_TEXT = re.compile(r"readme|licen[cs]e|copying|metadata|notice|changelog", re.IGNORECASE)


class _Named(NamedTuple):
    file: Upload
    label: str
    """What its name calls its language."""


def read_language_files(name: str, files: Sequence[Upload], encoding: str | None) -> ParallelText:
    """Several sets of the same languages, as FLORES' dev and devtest, are read as one text."""
    named, notes = _name_languages(files)
    by_label: dict[str, list[Upload]] = defaultdict(list)
    for file, label in named:
        by_label[label].append(file)
    check_language_count(name, len(by_label))
    sets = _sets_of(by_label)
    if len(sets) > 1:
        notes.append(f"Each language has {len(sets)} files, which were read as one text.")
    labels = list(by_label)
    codes = distinct_codes(labels, list(map(language_in_file_name, labels)))
    sentences: dict[str, list[str]] = {code: [] for code in codes}
    size = 0
    for members in sets:
        contents = {}
        for file in members:
            lines = contents[file.name] = read_lines(file, encoding)
            size += sum(map(len, lines)) + 8 * len(lines)
            if size > MAX_CHARACTERS:
                raise TokcoreError(f"{name} is over the limit of {MAX_CHARACTERS:,} characters.")
        for code, kept in zip(codes, of_one_length(contents), strict=True):
            sentences[code] += kept
    return aligned(name, sentences, notes)


def of_one_length(contents: Mapping[str, Sequence[str]]) -> list[Sequence[str]]:
    """Each file's lines, less the blank ones where only they make the lengths differ."""
    whole = list(contents.values())
    if len(set(map(len, whole))) == 1:
        return whole
    trimmed = [_without_blank_end(lines) for lines in whole]
    filled: list[Sequence[str]] = [list(filter(str.strip, lines)) for lines in whole]
    for attempt in filled, trimmed:
        if len(set(map(len, attempt))) == 1:
            return attempt
    by_length: dict[int, list[str]] = defaultdict(list)
    for name, lines in zip(contents, trimmed, strict=True):
        by_length[len(lines)].append(name)
    odd_first = sorted(by_length.items(), key=lambda group: len(group[1]))
    counts = "; ".join(f"{length:,} in {a_few(names)}" for length, names in odd_first[:20])
    raise TokcoreError(
        f"Parallel text needs the same number of lines in each language, but there are {counts}."
    )


def _without_blank_end(lines: Sequence[str]) -> Sequence[str]:
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    return lines[:end]


def _name_languages(files: Sequence[Upload]) -> tuple[list[_Named], list[str]]:
    files = [file for file in files if not _ABOUT_THE_TEXT.match(PurePath(file.name).name)]
    paths = [PurePath(file.name) for file in files]
    folders = [path.parent.name for path in paths]
    by_folder = len(set(folders)) > 1 and all(map(find_language, folders))
    found = folders if by_folder else [language_in_file_name(path.name) for path in paths]
    suffixes = {path.suffix.lower() for path, label in zip(paths, found, strict=True) if label}
    named, strays = [], []
    for file, path, label in zip(files, paths, found, strict=True):
        # A language that we have no name for is told by being filed like the others.
        if label or not suffixes or path.suffix.lower() in suffixes:
            named.append(_Named(file, label or path.stem))
        else:
            strays.append(file.name)
    return named, [f"Left out, as no language is named: {a_few(strays)}."] if strays else []


def _sets_of(by_label: Mapping[str, list[Upload]]) -> list[tuple[Upload, ...]]:
    for files in by_label.values():
        files.sort(key=lambda file: file.name)
    most, fewest = (pick(by_label.values(), key=len) for pick in (max, min))
    if len(most) > len(fewest):
        raise TokcoreError(
            f"{a_few(file.name for file in most)} name the same language: give one file for each."
        )
    return list(zip(*by_label.values(), strict=True))
