"""Reports, splits and tokenizers as a notebook cell's output: no scripts, and of bounded size."""

from __future__ import annotations

import html
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, cycle
from typing import TYPE_CHECKING

from tokcore.render import palette
from tokcore.render.cells import visible
from tokcore.render.document import (
    Block,
    Bullets,
    Chart,
    Document,
    Facts,
    Paragraph,
    Table,
    Verbatim,
)
from tokcore.render.media.html import asset, block_html
from tokcore.render.media.terminal import to_text
from tokcore.util.wording import counted, percent

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from tokcore.tokenizer import Split, TokenCounter

MAX_ROWS = 60
MAX_CHARACTERS = 5_000
MAX_TOKENS = 1_000

_TINTS = (palette.ACCENT, palette.GOOD, palette.WARNING)
# Inline, since a notebook that is not trusted loses its style sheets.
_TOKEN = (
    '<span style="display:inline-block;margin:1px;padding:0 3px;text-align:center;'
    'vertical-align:top;background:{colour}33"><bdi style="white-space:pre">{text}</bdi>'
    '<br><small style="opacity:.7">{label}</small></span>'
)


def document_html(document: Document) -> str:
    blocks = _shortened(document.blocks)
    if charts := sum(isinstance(block, Chart) for block in document.blocks):
        blocks.append(
            Paragraph(f"figures() gives this report's {counted(charts, 'chart')}.", "note")
        )
    return _cell(document.title, "\n".join(map(block_html, blocks)))


def document_text(document: Document) -> str:
    return to_text(replace(document, blocks=_shortened(document.blocks)))


def figures(document: Document) -> dict[str, Figure]:
    """On white: without a page around it, a figure's text is dark in any theme."""
    drawn: dict[str, Figure] = {}
    for chart in (block for block in document.blocks if isinstance(block, Chart)):
        base = chart.title or document.title
        titles = (f"{base} ({number})" if number > 1 else base for number in count(1))
        title = next(title for title in titles if title not in drawn)
        drawn[title] = chart.draw().update_layout(paper_bgcolor="white")
    return drawn


def split_html(split: Split) -> str:
    """Each token's text above its id. Tokens that share a character share a box."""
    boxes = (
        _TOKEN.format(
            colour=palette.BAD if lost else tint,
            text=html.escape(visible(_cut(text, 200)).replace(" ", "␣")) or "&nbsp;",
            label=label,
        )
        for tint, (text, label, lost) in zip(cycle(_TINTS), _boxes(split))
    )
    notes = [f"The first {MAX_TOKENS:,} tokens are shown."] * (len(split) > MAX_TOKENS)
    if split.loss.share:
        notes.append(f"{percent(split.loss.share)} of the characters are unknown or dropped.")
    footer = block_html(Paragraph(" ".join(notes), "note")) if notes else ""
    title = f"{counted(len(split), 'token')}, {counted(len(split.text), 'character')}"
    return _cell(title, f"<div>{''.join(boxes)}</div>{footer}")


def tokenizer_html(counter: TokenCounter) -> str:
    from tokcore.tokenizer import Tokenizer

    facts = [("Counts", counter.caveat)] if counter.caveat else []
    if isinstance(counter, Tokenizer):
        facts += [
            ("Model", "byte-level " * counter.pipeline.byte_level + counter.pipeline.model_type),
            ("Tokens", f"{counter.vocab_size:,}"),
            ("Read from", counter.format),
            ("Chat template", "yes" if counter.chat_templates else "no"),
        ]
    notes = [Paragraph(note, "note") for note in counter.notes]
    blocks = _shortened([Facts([*facts, ("Digest", counter.digest[:12])]), *notes])
    return _cell(counter.name, "\n".join(map(block_html, blocks)))


def _cell(title: str, body: str) -> str:
    # Without these classes, Jupyter would typeset the text between two prices as a formula.
    return (
        '<div class="tokcore tex2jax_ignore mathjax_ignore">'
        f"<style>{asset('blocks.css')}{asset('notebook.css')}</style>"
        f'<p class="title"><b>{html.escape(visible(title))}</b></p>{body}</div>'
    )


def _boxes(split: Split) -> Iterator[tuple[str, str, bool]]:
    """Text, ids and whether the text is lost, for the first tokens and what is dropped between."""
    shown = slice(MAX_TOKENS)
    ids, starts, ends = (each[shown].tolist() for each in (split.ids, split.starts, split.ends))
    reach = len(split.text) if len(split) <= MAX_TOKENS else ends[-1]
    boxes, first = [], 0
    for after in range(1, len(ids) + 1):
        if after == len(ids) or starts[after] >= ends[after - 1]:
            unknown = bool(split.unknown[first:after].any())
            label = " ".join(map(str, ids[first:after])) + " unknown" * unknown
            boxes.append((starts[first], ends[after - 1], label, unknown))
            first = after
    dropped = split.dropped[shown].tolist()
    boxes += [(start, end, "dropped", True) for start, end in dropped if start < reach]
    for start, end, label, lost in sorted(boxes, key=lambda box: box[0]):
        yield split.text[start:end], label, lost


def _shortened(blocks: Sequence[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        match block:
            case Table(columns, rows):
                cells = [[_cut(c) if isinstance(c, str) else c for c in r] for r in rows[:MAX_ROWS]]
                kept.append(Table(columns, cells))
                if len(rows) > MAX_ROWS:
                    note = f"The first {MAX_ROWS} of {len(rows):,} rows; to_frame() has the data."
                    kept.append(Paragraph(note, "note"))
            case Facts(lines):
                kept.append(Facts([(label, _cut(value)) for label, value in lines]))
            case Bullets(items):
                more = [f"and {len(items) - MAX_ROWS:,} more"] * (len(items) > MAX_ROWS)
                kept.append(Bullets([*map(_cut, items[:MAX_ROWS]), *more]))
            case Verbatim(text) | Paragraph(text):
                kept.append(replace(block, text=_cut(text)))
            case Chart():
                pass
            case _:
                kept.append(block)
    return kept


def _cut(text: str, longest: int = MAX_CHARACTERS) -> str:
    return text if len(text) <= longest else f"{text[:longest]}… ({len(text) - longest:,} more)"
