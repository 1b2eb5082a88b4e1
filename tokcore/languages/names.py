"""Languages by FLORES code (ISO 639-3 and script, as in `hin_Deva`) and by other names."""

import re
from functools import cache
from importlib.resources import files

ENGLISH = "eng_Latn"

_WITH_REGION = re.compile(r"([a-z]{2,3}(?:_[a-z]{4})?)_(?:[a-z]{2}|\d{3})")


def find_language(label: str) -> str | None:
    """The code for `hi`, `hin`, `hi-IN`, `Hindi` or `hin_Deva`, in any letter case."""
    key = _key(label)
    if key not in _codes() and (regional := _WITH_REGION.fullmatch(key)):
        key = regional[1]
    return _codes().get(key)


def language_name(label: str) -> str:
    """The English name of a language, or the label itself when it names none that we know."""
    code = find_language(label)
    return _table()[code][0] if code else label


def _key(label: str) -> str:
    return label.strip().casefold().replace("-", "_")


@cache
def _table() -> dict[str, list[str]]:
    """Each code's name, then its short forms. A language's usual script is listed first."""
    lines = files("tokcore.languages").joinpath("names.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return {code: [name, *"".join(short).split()] for code, name, *short in rows}


@cache
def _codes() -> dict[str, str]:
    codes: dict[str, str] = {}
    for code, (name, *short) in _table().items():
        language, script = code.split("_")
        for label in (name, language, *short):
            codes.setdefault(_key(label), code)
            codes.setdefault(_key(f"{label}_{script}"), code)
    return codes
