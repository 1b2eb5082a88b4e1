"""Lessons on the three simple ways to split, and on byte-pair encoding."""

from collections.abc import Sequence
from itertools import islice

import streamlit as st

from tokcore.algorithms.bpe import MergeStep, apply_merges, training_steps
from tokcore.render.document import Cell, Table
from tokcore.ui.glossary import help_for
from tokcore.ui.learn.pieces import show_pieces, spelt_out
from tokcore.ui.learn.state import LearnState
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.document import show, show_metric
from tokcore.ui.widgets.messages import notice
from tokcore.util.wording import counted

_MOST_MERGES = 200


def white_space(text: str, state: LearnState) -> None:
    words = text.split()
    notice(_needs(words), "lead")
    show_pieces(words)


def characters(text: str, state: LearnState) -> None:
    notice(_needs(text), "lead")
    show_pieces(text)


def _needs(pieces: Sequence[str]) -> str:
    tokens, distinct = counted(len(pieces), "token"), len(set(pieces))
    return f"{tokens}. A vocabulary for this text alone would have {distinct:,} entries."


def utf8_bytes(text: str, state: LearnState) -> None:
    tokens = counted(len(text.encode()), "token")
    notice(f"{tokens}. A vocabulary of 256 tokens covers any text.", "lead")
    show_pieces(text, below=[character.encode().hex(" ").upper() for character in text])
    notice("Under each character are its bytes, in hexadecimal. Each byte is a token.", "caption")


def byte_pairs(text: str, state: LearnState) -> None:
    steps = _steps(text)
    last = len(steps) - 1
    state.merges = min(state.merges, last)
    step, before = steps[state.merges], steps[max(state.merges - 1, 0)]
    _controls(state, last)
    notice(_what_happened(step, before), "lead")
    with st.container(horizontal=True):
        _metric("Tokens", step.tokens, before.tokens, "token")
        _metric("Vocabulary", step.vocab_size, before.vocab_size, "vocabulary size")
        shown().add(state, "width")
        label = f"Embedding parameters (width {state.width:,})"
        _metric(label, step.vocab_size * state.width, before.vocab_size * state.width, "embedding")
    show_pieces(
        apply_merges(text, step.merges), marked=["".join(pair) for pair in step.merges[-1:]]
    )
    if step.candidates:
        rows: list[list[Cell]] = [
            [_sum(pair), spelt_out("".join(pair)), count] for pair, count in step.candidates
        ]
        show([Table(["Most frequent pairs now", "Would become", "Count"], rows)])
    else:
        notice("No pair occurs twice inside words, so training stops here. Try a longer text.")
    notice(
        "Merges stay inside words. The text is first split into runs of letters, digits, "
        "punctuation or white space, and a word keeps the space before it.",
        "caption",
    )


@cached(entries=2)
def _steps(text: str) -> list[MergeStep]:
    return list(islice(training_steps(text), _MOST_MERGES + 1))


def _controls(state: LearnState, last: int) -> None:
    def move(by: int) -> None:
        state.merges = min(max(state.merges + by, 0), last)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.button(
            "Next merge", type="primary", on_click=move, args=(1,), disabled=state.merges == last
        )
        st.button("Undo merge", on_click=move, args=(-1,), disabled=not state.merges)
        if last:
            st.slider("Merges", 0, last, help=help_for("merge"), width=320, **bind(state, "merges"))


def _what_happened(step: MergeStep, before: MergeStep) -> str:
    if not step.merges:
        return "No merges yet: each character is a token."
    pair = step.merges[-1]
    return (
        f"Merge {len(step.merges)}: {_sum(pair)} becomes {spelt_out(''.join(pair))}, "
        f"which saves {before.tokens - step.tokens} of {before.tokens:,} tokens."
    )


def _sum(pair: tuple[str, str]) -> str:
    return " + ".join(map(spelt_out, pair))


def _metric(label: str, now: int, before: int, term: str) -> None:
    change = f"{now - before:+,}" if now != before else None
    show_metric(label, f"{now:,}", change, delta_color="off", help=help_for(term))
