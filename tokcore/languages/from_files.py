"""Parallel text from one file per language."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from tokcore.documents import Upload, read_lines
from tokcore.errors import TokcoreError
from tokcore.languages.labels import LanguageMention, distinct_codes, languages_in
from tokcore.languages.names import find_language
from tokcore.languages.parallel import ParallelText, a_few, aligned, check_language_count

MAX_CHARACTERS = 200 * 10**6

_ABOUT_THE_TEXT = re.compile(r"readme|licen[cs]e|copying|metadata|notice|changelog", re.IGNORECASE)
_MARKUP_SUFFIXES = ".xml .resx .xlf .xliff .tmx .po .strings .xcstrings .properties .yml .yaml"


class _Named(NamedTuple):
    file: Upload
    label: str
    """What its name calls its language."""
    code: str | None


def read_language_files(name: str, files: Sequence[Upload], encoding: str | None) -> ParallelText:
    """Several sets of the same languages, as FLORES' dev and devtest, are read as one text."""
    named, notes = _name_languages(files)
    by_label: dict[str, list[Upload]] = defaultdict(list)
    for file, label, _ in named:
        by_label[label].append(file)
    check_language_count(name, len(by_label))
    sets = _sets_of(by_label)
    if len(sets) > 1:
        notes.append(f"Each language has {len(sets)} files, which were joined into one text.")
    labels = list(by_label)
    known = {each.label: each.code for each in named}
    codes = distinct_codes(labels, list(known.values()))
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
        f"Parallel text needs the same number of lines in each language, "
        f"but the line counts are {counts}."
    )


def _without_blank_end(lines: Sequence[str]) -> Sequence[str]:
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    return lines[:end]


def _name_languages(files: Sequence[Upload]) -> tuple[list[_Named], list[str]]:
    files = [file for file in files if not _ABOUT_THE_TEXT.match(PurePath(file.name).name)]
    paths = [PurePath(file.name) for file in files]
    markup = [path for path in paths if path.suffix.lower() in _MARKUP_SUFFIXES.split()]
    if len(markup) > 1:
        raise TokcoreError(
            f"{markup[0]} has keys or markup, which would be counted as text. Export the "
            "strings as one table with a column for each language."
        )
    found = _in_folders(paths) or _in_names(paths)
    suffixes = {path.suffix.lower() for path, (_, code) in zip(paths, found, strict=True) if code}
    named, strays = [], []
    for file, path, (label, code) in zip(files, paths, found, strict=True):
        # A file with the others' suffix is taken for a language that we have no name for.
        if code or not suffixes or path.suffix.lower() in suffixes:
            named.append(_Named(file, label, code))
        else:
            strays.append(file.name)
    return named, [
        f"Skipped files whose names give no language: {a_few(strays)}."
    ] if strays else []


def _in_folders(paths: Sequence[PurePath]) -> list[tuple[str, str | None]]:
    """Each path's label and code, if there is a folder a language; else nothing."""
    folders = list(dict.fromkeys(path.parent.name for path in paths))
    found = dict(zip(folders, languages_in(folders), strict=True))
    unnamed = {folder for folder in folders if not found[folder]}
    # Android's and Xcode's folders for the default language do not say which it is.
    if len(folders) < 2 or unnamed - {"values", "Base.lproj"}:
        return []
    labelled = [_labelled(path.parent.name, found[path.parent.name]) for path in paths]
    # Folders such as `de-en` and `fr-en` hold several languages each.
    in_first = [path for path in paths if path.parent.name == folders[0]]
    return [] if len({code for _, code in _in_names(in_first) if code}) > 1 else labelled


def _in_names(paths: Sequence[PurePath]) -> list[tuple[str, str | None]]:
    # A suffix that differs between the files may be their language, as in `news.de-en.de`.
    suffixes = {path.suffix.lower() for path in paths}
    last = [find_language(path.suffix) if len(suffixes) > 1 else None for path in paths]
    return [
        (path.suffix[1:], code) if code else _labelled(path.stem, mention)
        for path, code, mention in zip(
            paths, last, languages_in([path.stem for path in paths]), strict=True
        )
    ]


def _labelled(name: str, mention: LanguageMention | None) -> tuple[str, str | None]:
    return (mention.part, mention.code) if mention else (name, None)


def _sets_of(by_label: Mapping[str, list[Upload]]) -> list[tuple[Upload, ...]]:
    for files in by_label.values():
        files.sort(key=lambda file: file.name)
    most, fewest = (pick(by_label.values(), key=len) for pick in (max, min))
    if len(most) > len(fewest):
        raise TokcoreError(
            f"{a_few(file.name for file in most)} are for the same language. "
            "Give one file per language."
        )
    return list(zip(*by_label.values(), strict=True))
