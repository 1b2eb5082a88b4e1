"""A text's chunks as a table that shows where each cut falls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tokcore.render.document import Block, Paragraph, Table
from tokcore.util.wording import counted

if TYPE_CHECKING:
    from tokcore.chunking.chunks import Chunk

_MOST_ROWS = 1000
_EDGE_CHARACTERS = 70


def chunk_blocks(chunks: Sequence[Chunk], size: int, title: str, added: int) -> Iterator[Block]:
    """The first block is the lead. `added` is the number of tokens that the model adds to each."""
    if not chunks:
        yield Paragraph("There is no text to cut.", "lead")
        return
    limit = f"{counted(len(chunks), 'chunk')} of at most {counted(size, 'token')}"
    yield Paragraph(f"With {title}, the text makes {limit}.", "lead")
    yield Table(
        ["Chunk", "Tokens", "Start", "End", "Text"],
        [
            [number, each.tokens, each.start, each.end, _edges(each.text)]
            for number, each in enumerate(chunks[:_MOST_ROWS], 1)
        ],
    )
    notes = ["Start and end are character offsets."]
    if added:
        notes.append(f"The size includes {counted(added, 'special token')} that the model adds.")
    if len(chunks) > _MOST_ROWS:
        notes.append(f"The table lists the first {_MOST_ROWS:,}; the JSON Lines file has them all.")
    yield Paragraph(" ".join(notes), "note")


def _edges(text: str) -> str:
    if len(text) > 3 * _EDGE_CHARACTERS:
        text = f"{text[:_EDGE_CHARACTERS]} […] {text[-_EDGE_CHARACTERS:]}"
    return " ↵ ".join(filter(None, map(str.strip, text.splitlines())))
