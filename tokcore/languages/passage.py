"""The built-in passage: twelve sentences of varied prose, model-translated from English."""

from functools import cache
from importlib.resources import files

from tokcore.errors import TokcoreError
from tokcore.languages.names import find_language, language_name

_FOLDER = files("tokcore.languages") / "translations"


@cache
def passage_languages() -> tuple[str, ...]:
    names = (file.name for file in _FOLDER.iterdir())
    return tuple(sorted(name.removesuffix(".txt") for name in names if name.endswith(".txt")))


def passage(language: str) -> tuple[str, ...]:
    """The sentences in one language, given by code or name."""
    code = find_language(language)
    if code not in passage_languages():
        raise TokcoreError(f"The built-in passage has no {language_name(language)} version.")
    return tuple((_FOLDER / f"{code}.txt").read_text("utf-8").splitlines())
