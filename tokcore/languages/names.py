"""Languages by FLORES code (ISO 639-3 and script, as in `hin_Deva`) and by other names."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

ENGLISH = "eng_Latn"

_WORD = re.compile(r"[^\s._,:/+()\[\]（）-]+")
_LOCALE = re.compile(r"([a-z]{2,3})(?:[-_+]([a-z]{4}))?[-_+](?:r?([a-z]{2})|\d{3})")
_ANDROID_TAG = re.compile(r"^b\+")


def find_language(label: str) -> str | None:
    """The code for `hi`, `hin`, `hi-IN`, `hi-rIN`, `Hindi` or `hin_Deva`, in any letter case."""
    label = _ANDROID_TAG.sub("", label.strip().casefold())
    keys = [_key(label)]
    if locale := _LOCALE.fullmatch(label):
        language, script, region = locale.groups()
        keys += [f"{language}_{script}"] if script else [f"{language}_{region}", language]
    return next(filter(None, map(_codes().get, keys)), None)


def words_in(label: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(label))


def language_name(label: str) -> str:
    """The English name of a language, or the label itself when it names none that we know."""
    code = find_language(label)
    return _table()[code][0] if code else label


def _key(label: str) -> str:
    return "_".join(_WORD.findall(unicodedata.normalize("NFC", label.casefold())))


@cache
def _table() -> dict[str, list[str]]:
    """Each code's name, then its aliases. A language's usual script is listed first."""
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
