"""Which language a file's name or a column's header stands for."""

import re
from collections import Counter
from collections.abc import Sequence

from tokcore.languages.names import find_language

_FLORES_CODE = re.compile(r"(?<![A-Za-z])[a-z]{3}_[A-Z][a-z]{3}(_[a-z]{4}\d{4})?(?![A-Za-z])")
_BRACKETED = re.compile(r"(.*?)\s*\((.*)\)")
_LONGEST_LABEL = 200


def language_in_file_name(name: str) -> str | None:
    """The part that names a language: of `deu_Latn.dev`, `German.txt` or `news.de-en.de`."""
    if code := _FLORES_CODE.search(name):
        return code[0]
    return next(filter(None, map(language_in, reversed(name.split(".")))), None)


def language_in(label: str) -> str | None:
    """The part that names a language: of `de`, `German (de)` or `translation.de`."""
    if len(label) > _LONGEST_LABEL:
        return None
    if find_language(label):
        return label
    if code := _FLORES_CODE.search(label):
        return code[0]
    if bracketed := _BRACKETED.fullmatch(label):
        return next(filter(find_language, reversed(bracketed.groups())), None)
    cuts = [cut.start() for cut in re.finditer(r"[._ -]", label)]
    parts = [label[cut + 1 :] for cut in cuts] + [label[:cut] for cut in reversed(cuts)]
    return next(filter(find_language, parts), None)


def distinct_codes(labels: Sequence[str], found: Sequence[str | None]) -> list[str]:
    """A FLORES code for each label; variants of one language, as pt-BR and pt-PT, keep theirs."""
    codes = [(part and (find_language(part) or part)) for part in found]
    uses = Counter(codes)
    return [
        code if code and uses[code] == 1 else label
        for label, code in zip(labels, codes, strict=True)
    ]
