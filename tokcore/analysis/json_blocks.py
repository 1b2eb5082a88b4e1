"""Finding the JSON in a text."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

import orjson

from tokcore.analysis.report import Span
from tokcore.analysis.text_blocks import matches

# A block starts a line, or follows the words or the tag that do. Indented lines continue it.
_LEAD = r"""(?:(?:[^\W\d]|[<#])[^\n\[{"]*+(?:(?<=[:>])|(?<=[\w:.?] )))?(?=[\[{])"""
_FIRST_LEAD, _LATER_LEAD = re.compile(_LEAD), re.compile(rf"\n{_LEAD}")
_BLOCK = re.compile(r"[\[{](?:[^\n]*+(?:\n[ \t][^\n]*+)++\n[\]}]++|[^\n]*[\]}])")


def json_spans(text: str) -> Iterator[Span]:
    """The whole text, or each block or line of it that is a JSON object or list."""
    bare = text.strip()
    if bare.startswith(("{", "[")) and _is_json(bare):
        start = len(text) - len(text.lstrip())
        yield start, start + len(bare)
    elif "{" in text or "[" in text:
        for lead in filter(None, chain([_FIRST_LEAD.match(text)], matches(_LATER_LEAD, text))):
            if (block := _BLOCK.match(text, lead.end())) and _is_json(block[0]):
                yield block.span()


def each_json(text: str, change: Callable[[str], str]) -> str:
    """The text with `change` applied to each of its JSON blocks."""
    parts, done = [], 0
    for start, end in json_spans(text):
        parts += [text[done:start], change(text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


def _is_json(text: str) -> bool:
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError:
        return False
    return True
