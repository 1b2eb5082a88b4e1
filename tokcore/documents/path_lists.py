"""Whether a list of strings is file names, perhaps mistyped, or the texts themselves."""

# Unlike Path's methods, os.path takes any string: too long, with a NUL, or empty.
# ruff: noqa: PTH110, PTH111, PTH112, PTH120, PTH208

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches

from tokcore.documents.file_kinds import DATA_SUFFIXES, format_by_name, suffix_of
from tokcore.documents.files import matches

_LOOKED_AT = 1000
_LONGEST_PATH = 4096
_SEPARATOR = re.compile(r"[/\\]")
_ROOTED = re.compile(r"(\.{1,2}|~|[A-Za-z]:)[/\\]\w|/[\w.-]+/\w")


def are_paths(strings: Sequence[str]) -> bool:
    """If they are paths, a missing one is an error. If not, the strings are counted as texts."""
    names = [string.strip() for string in strings[:_LOOKED_AT]]
    found, missing = [], []
    for name in names:
        if _exists(name):
            found.append(name)
        elif _could_be_path(name):
            missing.append(name)
        else:
            return False
    if not missing:
        return all(string.strip() for string in strings[:_LOOKED_AT])
    # "." and "/" exist everywhere, so they are no evidence.
    found = [name for name in found if any(map(str.isalnum, name))]
    if len(found) >= len(missing) or all(map(_looks_like_path, missing)):
        return True
    if found:
        return all(_looks_like_path(name) or _resembles_entry(name) for name in missing)
    return _share_folder(missing)


def _exists(name: str) -> bool:
    if os.path.exists(name):
        return True
    is_pattern = len(name.split()) == 1 and ("/" in name or format_by_name(name) is not None)
    return is_pattern and not name.startswith("/*") and bool(matches(name))


def _could_be_path(name: str) -> bool:
    if len(name) > _LONGEST_PATH or "\n" in name or "://" in name:
        return False
    if len(name.split()) <= 1 or _SEPARATOR.search(name) or format_by_name(name):
        return True
    return _resembles_entry(name)


def _looks_like_path(name: str) -> bool:
    folder = os.path.dirname(os.path.expanduser(name.rstrip("/")))
    if any(map(str.isalnum, folder)) and os.path.isdir(folder):
        return True
    if len(name.split()) != 1:
        return False
    if suffix_of(name) in (*DATA_SUFFIXES, "md") or _ROOTED.match(name):
        return True
    first, *rest = _SEPARATOR.split(name)
    return bool(rest) and (format_by_name(name) is not None or _resembles_entry(first))


def _resembles_entry(name: str) -> bool:
    """Whether the working folder has a file or folder of nearly this name."""
    return bool(get_close_matches(name, os.listdir(), 1, 0.8))


def _share_folder(names: Sequence[str]) -> bool:
    """Such as corpus/de and corpus/en, given from the wrong working folder."""
    folders = {os.path.dirname(name) for name in names}
    one_word = all(len(name.split()) == 1 for name in names)
    return len(set(names)) > 1 == len(folders) and one_word and any(map(str.isalpha, folders.pop()))
