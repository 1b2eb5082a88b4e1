"""A document as GitHub-flavoured Markdown, and escaping of users' text for Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import assert_never

from tokcore.render.cells import grid, visible, visible_lines
from tokcore.render.document import (
    Block,
    Bullets,
    Chart,
    Document,
    Facts,
    Heading,
    Paragraph,
    Table,
    Verbatim,
)

# Renderers look for addresses, emoji codes and arrows after they have read the escapes, so those
# are cut in two by an element that shows nothing. Streamlit would show an HTML comment.
_STREAMLIT_SEAM = ":color[]"
_FILE_SEAM = "<!---->"

_SYNTAX = re.compile(
    r"""
      (?P<seam> :(?=//|material|[\w+-]+:) | (?<=www)\. | (?<=\S)@
              | [<>~](?==) | <(?=-) | -(?=[->]) )
    | (?P<space> ^\s | \s$ )
    | [\\`*\[\]<>|~$&#{] | :(?=\S) | !$
    | (?<![^\W_])_ | _(?![^\W_])
    | ^[-+=] | (?<=\d)[.)](?=\s|$)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def escape(text: str) -> str:
    """`text` for any Streamlit label or message that renders Markdown."""
    return _escape(text, _STREAMLIT_SEAM)


def to_markdown(document: Document) -> str:
    """The Markdown file. Charts are left out."""
    parts = [f"# {_escape(document.title)}"] if document.title else []
    parts.extend(map(_markdown, document.blocks))
    return "\n\n".join(filter(None, parts)) + "\n"


def _escape(text: str, seam: str = _FILE_SEAM) -> str:
    def inert(found: re.Match[str]) -> str:
        if found["space"]:
            return f"&#{ord(found[0])};"
        return f"\\{found[0]}{seam if found['seam'] else ''}"

    return _SYNTAX.sub(inert, visible(text))


def _markdown(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_escape(text)}"
        case Paragraph(text, tone):
            if text and tone == "lead":
                return f"**{_escape(text)}**"
            return ("> " if tone in ("warning", "bad") else "") + _escape(text)
        case Bullets(items):
            return "\n".join(f"- {_escape(item)}" for item in items)
        case Facts(rows):
            return "\n".join(f"- {_escape(label)}: {_escape(value)}" for label, value in rows)
        case Table():
            header, cells, numeric = grid(block)
            lines = [_row(map(_escape, row)) for row in [header, *cells]]
            lines.insert(1, _row("--:" if figures else "---" for figures in numeric))
            return "\n".join(lines)
        case Verbatim(text):
            fence = "`" + max(["``", *re.findall("`+", text)], key=len)
            return "\n".join([fence, *visible_lines(text), fence])
        case Chart():
            return ""
        case _:
            assert_never(block)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
