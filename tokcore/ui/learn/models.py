"""Lessons on what a model does with the ids."""

from functools import partial
from html import escape

import streamlit as st

from tokcore.algorithms.language_model import next_token_shares, table_bytes, untrained_row
from tokcore.catalog import title
from tokcore.render.document import Cell, Chart, Facts, Table
from tokcore.render.reports.learn_figures import embedding_sizes
from tokcore.tokenizer import Tokenizer
from tokcore.ui.glossary import help_for
from tokcore.ui.learn.pieces import token_texts
from tokcore.ui.learn.state import LearnState
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.splits import split_text
from tokcore.ui.widgets.token_view import Pane, show_tokens
from tokcore.util.wording import counted

_SIZES = (256, 1_000, 4_000, 8_000, 16_000, 32_000, 50_000, 100_000, 128_000, 200_000, 256_000)
_WIDTHS = (128, 256, 384, 768, 1_024, 2_048, 4_096, 8_192)
_WINDOWS = (8, 16, 32, 64, 128, 512, 1_024, 8_192, 128_000)
_LISTED = 5


def embedding(text: str, state: LearnState, tokenizer: Tokenizer) -> None:
    sizes, widths = st.columns(2, gap="medium")
    with sizes:
        _slider(state, "vocab_size", "Vocabulary size", _SIZES)
    with widths:
        _slider(state, "width", "Embedding width", _WIDTHS)
    size, width = state.vocab_size, state.width
    notice(
        f"{size:,} tokens × {width:,} = {size * width:,} parameters, or "
        f"{table_bytes(size, width) / 1e6:,.1f} MB at 16 bits each.",
        "lead",
    )
    vocabularies = {"Your choice": size, f"{title(tokenizer.name)}'s size": tokenizer.vocab_size}
    vocabularies["Your text's characters"] = len(set(text))
    largest = max(*_SIZES, *vocabularies.values())
    show([Chart("", partial(embedding_sizes, vocabularies, width, largest))], key="embedding")
    ids = split_text(tokenizer, text).ids[:_LISTED].tolist()
    rows: list[list[Cell]] = [
        [
            piece,
            str(token),
            "  ".join(f"{number:+.3f}" for number in untrained_row(token, 3)) + " …",
        ]
        for piece, token in zip(token_texts(tokenizer, ids), ids, strict=True)
    ]
    show([Table(["Your first tokens", "Row (id)", f"Its {width:,} numbers"], rows)])
    notice("These numbers are random, as they are before a model is trained.", "caption")


def context_window(text: str, state: LearnState, tokenizer: Tokenizer) -> None:
    _slider(state, "window", "Context window", _WINDOWS)
    split, window = split_text(tokenizer, text), state.window
    added = tokenizer.framing_length
    room = max(window - added, 0)
    if len(split) > room:
        answer = f"The first {room:,} of these {len(split):,} tokens fit; the rest is cut off."
        lit = [(0, int(split.ends[room - 1]))] if room else []
    else:
        answer = f"All {len(split):,} tokens fit, leaving {room - len(split):,} for the answer."
        lit = []
    if added:
        answer += f" The window also holds {counted(added, 'special token')} that the model adds."
    notice(answer, "lead")
    show_tokens([Pane(tokenizer, text, split, highlights=lit)], key="lesson", height=280)


def language_model(text: str, state: LearnState, tokenizer: Tokenizer) -> None:
    ids = split_text(tokenizer, text).ids.tolist()
    if len(ids) < 3:
        notice("Type a few more words, so that there is something to predict.")
        return
    state.position = min(state.position, len(ids) - 1)
    st.slider("Tokens read so far", 1, len(ids) - 1, **bind(state, "position"))
    read = ids[: state.position]
    shares = dict(next_token_shares(ids, read[-1])[:_LISTED])
    chosen, recent = next(iter(shares)), read[-_LISTED:]
    shown().add(state, "width")
    more = "… " if len(read) > len(recent) else ""
    _show_stages(
        ("Text", "The text so far", more + tokenizer.decode(recent)),
        ("Tokens", "The tokenizer splits it", more + " | ".join(token_texts(tokenizer, recent))),
        ("Ids", "Each token gets its id", more + ", ".join(map(str, recent))),
        ("Embeddings", "One row for each id", f"{len(read):,} × {state.width:,} numbers"),
        ("Model", "Scores every possible token", f"{tokenizer.vocab_size:,} scores"),
        (
            "Next token",
            "Appended, then repeat",
            f"{chosen}: {token_texts(tokenizer, [chosen])[0]}",
        ),
    )
    rows: list[list[Cell]] = [
        [piece, str(token), f"{shares[token]:.0%}"]
        for piece, token in zip(token_texts(tokenizer, shares), shares, strict=True)
    ]
    show([Table(["Likeliest next token", "Id", "Probability"], rows)])
    notice(
        "This is a toy model: it counts which tokens follow the last one in your text. A real "
        "model uses all earlier tokens, and is trained on trillions of tokens.",
        "caption",
    )


def _show_stages(*stages: tuple[str, str, str]) -> None:
    items = (
        f'<li class="{"model" if name in ("Embeddings", "Model") else ""}"><b>{name}</b>'
        f"<small>{what}</small><bdi>{escape(value)}</bdi></li>"
        for name, what, value in stages
    )
    shown().add_blocks(Facts([(name, f"{what}: {value}") for name, what, value in stages]))
    st.html(f'<ol class="flow">{"".join(items)}</ol>')


def _slider(state: LearnState, name: str, term: str, options: tuple[int, ...]) -> None:
    st.select_slider(
        term,
        sorted({*options, getattr(state, name)}),
        format_func="{:,}".format,
        help=help_for(term),
        **bind(state, name),
    )
