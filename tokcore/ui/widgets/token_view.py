"""Splits in colour, side by side. The browser draws only what is in view, so any length will do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from tokcore.catalog import full_title, title
from tokcore.render.document import Block, Facts
from tokcore.render.palette import colours_for
from tokcore.tokenizer import CountedText, Markers, Split, TokenCounter, Tokenizer
from tokcore.tokenizer.spelling import show_bytes
from tokcore.ui.shell.folders import read_asset
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.messages import guard
from tokcore.ui.widgets.splits import examine_all
from tokcore.ui.widgets.text_input import MAX_EDITED_CHARACTERS
from tokcore.ui.widgets.token_payload import Payload

# The tokens of 10 MB are 60 MB, which would stall every visitor at each run. So a text that is too
# long to edit gets those of its start, and the rest when the browser asks for them.
_FIRST_CHARACTERS = 100_000
_TOKENS_IN_A_FILE = 5000
_RAISED = str.maketrans("(0123456789)", "⁽⁰¹²³⁴⁵⁶⁷⁸⁹⁾")
# A component takes one script, so these share a scope.
_SCRIPTS = ("payload", "chunks", "window", "tooltip", "pane", "view")
_view = st.components.v2.component(
    "tokcore_tokens",
    css=read_asset("token_view/view.css"),
    js="\n".join(read_asset(f"token_view/{name}.js") for name in _SCRIPTS),
)


@dataclass(frozen=True)
class Pane:
    tokenizer: TokenCounter
    text: str
    split: CountedText | None = None
    title: str | None = None
    highlights: Sequence[tuple[int, int]] = ()
    """Spans of characters to highlight and scroll to."""
    is_counting: bool = False
    fitting: int | None = None
    """How many of the tokens fit the context window. The rest are dimmed, after a mark."""


def show_tokens(
    panes: Sequence[Pane],
    key: str,
    height: int = 360,
    show_ids: bool = False,
    show_spaces: bool = False,
) -> None:
    """Draw panes up to `height` high. Those with the same text share their hover and scroll."""
    key = f"tokens-{key}".replace("__", "-")
    wanted = st.session_state.get(key, {}).get("whole")
    payload, described = Payload(), []
    colours = colours_for(pane.tokenizer.name for pane in panes)
    for pane in panes:
        name, length = pane.tokenizer.name, len(pane.text)
        described.append(
            _describe(pane, payload, wanted, show_ids)
            | {"title": pane.title or title(name), "colour": colours[name], "characters": length}
            | {"alias": name if not pane.title and full_title(name) != title(name) else ""}
        )
    header = {"panes": described, "height": height, "showIds": show_ids, "showSpaces": show_spaces}
    _view(key=key, data=payload.pack(header), on_whole_change=lambda: None)


def _describe(pane: Pane, payload: Payload, wanted: int | None, show_ids: bool) -> dict[str, Any]:
    tokenizer, split, length = pane.tokenizer, pane.split, len(pane.text)
    if pane.is_counting:
        return payload.describe_count(None) | {"changes": "Counting…"}
    if split is None:
        split = examine_all([tokenizer], pane.text)[0].result()
    shown().add_blocks(partial(_pane_blocks, pane, split, show_ids))
    if not (isinstance(tokenizer, Tokenizer) and isinstance(split, Split)):
        return (
            payload.describe_count(len(split)) | _summary(split) | {"note": _count_only(tokenizer)}
        )
    first = min(pane.highlights, default=(0, 0))[0] + _FIRST_CHARACTERS
    reach = length if length <= MAX_EDITED_CHARACTERS or length == wanted else first
    return payload.describe(tokenizer, split, pane.highlights, reach, pane.fitting) | _summary(
        split
    )


def _count_only(counter: TokenCounter) -> str:
    return f"This count is an {counter.caveat}. The tokenizer is not public, so there is no split."


def show_splits(
    tokenizers: Sequence[Tokenizer], text: str, key: str, markers: Markers = "text", **options: Any
) -> None:
    """One pane for each tokenizer, with the options of `show_tokens`."""
    show_tokens(panes_for(tokenizers, text, markers), key, **options)


def panes_for(
    tokenizers: Sequence[TokenCounter], text: str, markers: Markers = "text"
) -> list[Pane]:
    """Split in parallel. A tokenizer that refuses the text gets a message instead of a pane.

    A slow count is not waited for: its pane `is_counting`.
    """
    panes = []
    futures = examine_all(tokenizers, text, markers, wait_for_counts=False)
    for tokenizer, future in zip(tokenizers, futures, strict=True):
        with guard():
            done = future.done()
            panes.append(
                Pane(tokenizer, text, future.result() if done else None, is_counting=not done)
            )
    return panes


def _pane_blocks(pane: Pane, split: CountedText, show_ids: bool) -> list[Block]:
    """A pane as text, for the page's HTML file."""
    figures = [f"{len(split):,} tokens", *filter(None, _summary(split).values())]
    header = (pane.title or title(pane.tokenizer.name), " · ".join(figures))
    if not (isinstance(pane.tokenizer, Tokenizer) and isinstance(split, Split)):
        return [Facts([header, ("Note", _count_only(pane.tokenizer))])]
    ids = split.ids[:_TOKENS_IN_A_FILE].tolist()
    label = "Split" if len(ids) == len(split) else f"First {len(ids):,} tokens"
    pieces: list[list[bytes]] = []
    for token in pane.tokenizer.bytes_of(ids):
        # As on the page, tokens that share a character are one piece with their number.
        if pieces and b"\x80" <= token < b"\xc0":
            pieces[-1].append(token)
        else:
            pieces.append([token])
    rows = [header, (label, "│".join(map(_piece_text, pieces)))]
    if len(pieces) < len(ids):
        rows.append(("Note", "⁽²⁾ means that 2 tokens share these characters."))
    if pane.fitting is not None and pane.fitting < len(split):
        end = int(split.starts[pane.fitting])
        rows.append(("The window ends", f"at character {end:,}, before: {pane.text[end:][:80]}"))
    return [Facts([*rows, ("Ids", " ".join(map(str, ids)))] if show_ids else rows)]


def _piece_text(tokens: Sequence[bytes]) -> str:
    number = f"({len(tokens)})".translate(_RAISED) if len(tokens) > 1 else ""
    return show_bytes(b"".join(tokens)) + number


def _summary(split: CountedText) -> dict[str, str]:
    loss, characters = split.loss, len(split.text)
    lost = [
        f"{count:,} {what}"
        for count, what in ((loss.unknown_tokens, "unknown"), (loss.dropped_characters, "dropped"))
        if count
    ]
    if loss.lossy:
        lost = [f"Lossy: {loss.share:.1%} of characters", *lost]
    changed = ", ".join(split.normalisation).replace("other", "other characters")
    changes = f"Changes {changed}" if changed else ""
    if changed == "white space" and loss.characters == characters:
        changes = "Decoding adds spaces"
    return {
        "density": f"{100 * len(split) / characters:.1f} per 100 characters" if characters else "",
        "loss": " · ".join(lost),
        "changes": changes,
    }
