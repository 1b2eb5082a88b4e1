"""A page's fields in the page's own words, for the Share dialog and the HTML file."""

from tokcore.languages.names import language_name

_LABELS = {
    "trial": "try it",
    "subject": "tokenizer to check",
    "splitting": "split text by",
    "bpe_from": "merges start from",
    "ranked_by": "ranked by tokenizer number",
    "reference": "compared with",
    "revision": "version of the editing rules",
    "fate": "tokens listed",
    "query": "search",
    "by": "group by",
    "lit_kind": "highlight",
}
_WINDOWS = {"usual": "128K", "own": "each model's own", "typed": "custom"}


def field_label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " "))


def field_value(name: str, value: object) -> object:
    if name == "ranked_by" and isinstance(value, int):
        return value + 1
    if name in ("reference", "languages") and isinstance(value, str):
        return language_name(value)
    if name == "window" and isinstance(value, str):
        return _WINDOWS.get(value, value)
    return value
