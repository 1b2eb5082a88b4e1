"""Finding the JSON in a text."""

import re
from collections.abc import Callable, Iterator

import orjson

from tokcore.analysis.report import Span

# It starts a line, or follows a label or a tag that does. An indented line continues it.
_BLOCK = re.compile(
    r"""^(?:(?:[^\W\d]|[<\#])[^\n\[{"]*+(?:(?<=[:>])|(?<=:[ ])))?
    ([\[{](?:[^\n]*+(?:\n[ \t][^\n]*+)++\n[\]}]++|[^\n]*[\]}]))""",
    re.MULTILINE | re.VERBOSE,
)


def json_spans(text: str) -> Iterator[Span]:
    """The whole text, or each block or line of it that is a JSON object or list."""
    bare = text.strip()
    if bare.startswith(("{", "[")) and _is_json(bare):
        start = len(text) - len(text.lstrip())
        yield start, start + len(bare)
    elif "{" in text or "[" in text:
        yield from (match.span(1) for match in _BLOCK.finditer(text) if _is_json(match[1]))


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
