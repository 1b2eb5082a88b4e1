"""Splits in colour, side by side. The browser draws only what is in view, so any length will do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from tokcore.catalog import title
from tokcore.render.palette import colours_for
from tokcore.tokenizer import Markers, Split, Tokenizer
from tokcore.ui.folders import read_asset
from tokcore.ui.messages import guard
from tokcore.ui.pickers import alias_of
from tokcore.ui.splits import split_all, split_text
from tokcore.ui.token_payload import Payload

# A component takes one script, so these share a scope.
_SCRIPTS = ("payload", "chunks", "window", "tooltip", "pane", "view")
_view = st.components.v2.component(
    "tokcore_tokens",
    css=read_asset("token_view/view.css"),
    js="\n".join(read_asset(f"token_view/{name}.js") for name in _SCRIPTS),
)


@dataclass(frozen=True)
class Pane:
    tokenizer: Tokenizer
    text: str
    split: Split | None = None
    title: str | None = None
    highlights: Sequence[tuple[int, int]] = ()
    """Spans of characters to light up and scroll to."""


def show_tokens(
    panes: Sequence[Pane],
    key: str,
    height: int = 360,
    show_ids: bool = False,
    show_spaces: bool = False,
) -> None:
    """Draw panes up to `height` high. Those with the same text share their hover and scroll."""
    payload, described = Payload(), []
    colours = colours_for(pane.tokenizer.name for pane in panes)
    for pane in panes:
        tokenizer = pane.tokenizer
        split = split_text(tokenizer, pane.text) if pane.split is None else pane.split
        described.append(
            payload.describe(tokenizer, split, pane.highlights)
            | _summary(split)
            | {"title": pane.title or title(tokenizer.name), "colour": colours[tokenizer.name]}
            | {"alias": "" if pane.title else alias_of(tokenizer.name)}
        )
    options = {"height": height, "showIds": show_ids, "showSpaces": show_spaces}
    _view(key=f"tokens-{key}".replace("__", "-"), data=payload.pack({"panes": described} | options))


def show_splits(
    tokenizers: Sequence[Tokenizer], text: str, key: str, markers: Markers = "text", **options: Any
) -> None:
    """One pane for each tokenizer, with the options of `show_tokens`."""
    show_tokens(panes_for(tokenizers, text, markers), key, **options)


def panes_for(tokenizers: Sequence[Tokenizer], text: str, markers: Markers = "text") -> list[Pane]:
    """Split in parallel. A tokenizer that refuses the text gets a message instead of a pane."""
    panes = []
    for tokenizer, future in zip(tokenizers, split_all(tokenizers, text, markers), strict=True):
        with guard():
            panes.append(Pane(tokenizer, text, future.result()))
    return panes


def _summary(split: Split) -> dict[str, object]:
    loss, characters = split.loss, len(split.text)
    lost = [
        f"{count:,} {what}"
        for count, what in ((loss.unknown_tokens, "unknown"), (loss.dropped_characters, "dropped"))
        if count
    ]
    if loss.lossy:
        lost = [f"Lossy: {loss.share:.1%} of characters", *lost]
    changed = ", ".join(split.normalisation).replace("other", "other characters")
    return {
        "density": f"{100 * len(split) / characters:.1f} per 100 characters" if characters else "",
        "loss": " · ".join(lost),
        "changes": f"Changes {changed}" if changed else "",
    }
