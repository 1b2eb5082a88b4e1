"""Lessons on WordPiece and Unigram, with small ones trained on the spot: none is downloaded."""

import math
from typing import Literal

import streamlit as st

from tokcore.algorithms.bpe import words_of
from tokcore.algorithms.unigram import best_splits
from tokcore.algorithms.wordpiece import longest_matches
from tokcore.languages.passage import passage
from tokcore.render.document import Cell, Table
from tokcore.tokenizer import Tokenizer
from tokcore.ui.glossary import entries
from tokcore.ui.learn.state import LearnState
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.text_input import wait_for_pause
from tokcore.ui.widgets.token_view import Pane, show_tokens

_PIECES_BESIDE_CHARACTERS = 450
_LONGEST_WORD = 40
_SPLITS_SHOWN = 5


def wordpiece(text: str, state: LearnState) -> None:
    tokenizer = _show_trained(text, "wordpiece")
    rows: list[list[Cell]] = []
    for match in longest_matches(_choose_word(text, state), tokenizer.vocabulary.id_of):
        found = match.piece if match.known else "none: the whole word is [UNK]"
        rows.append([match.rest, match.tries, found])
        if not match.known:
            break
    show([Table(["Rest of the word", "Lookups needed", "Longest match"], rows)])


def unigram(text: str, state: LearnState) -> None:
    tokenizer = _show_trained(text, "unigram")
    scores = [] if tokenizer.scores is None else tokenizer.scores.tolist()
    vocabulary = tokenizer.vocabulary
    pieces = dict(zip(vocabulary.spellings, scores, strict=True))
    cuts = best_splits(f"▁{_choose_word(text, state)}", pieces, _SPLITS_SHOWN)
    rows: list[list[Cell]] = [
        [" | ".join(cut.pieces), cut.score, _odds(cuts[0].score - cut.score) if place else "chosen"]
        for place, cut in enumerate(cuts)
    ]
    if rows:
        show([Table(["Likeliest splits", "Log probability", "Compared with the best"], rows)])
    else:
        notice("A character of this word is not in the vocabulary, so it becomes <unk>.")


def _show_trained(text: str, mode: Literal["wordpiece", "unigram"]) -> Tokenizer:
    tokenizer = _trained(text, mode)
    title = f"A small {'WordPiece' if mode == 'wordpiece' else 'Unigram'} tokenizer"
    show_tokens([Pane(tokenizer, text, title=title)], key="lesson", height=240)
    notice(
        f"Its vocabulary of {tokenizer.vocab_size:,} tokens was just trained on your text and a "
        "few pages of English. A real one has tens of thousands, and keeps more words whole.",
        "caption",
    )
    return tokenizer


@cached(entries=4)
def _trained(text: str, mode: Literal["wordpiece", "unigram"]) -> Tokenizer:
    from tokcore.train import Recipe, train_sizes

    wait_for_pause()
    texts = [text, *passage("en"), *(entry.text for entry in entries())]
    recipe = Recipe(mode=mode, lowercase=False) if mode == "wordpiece" else Recipe(mode=mode)
    size = 2 * len(set("".join(texts))) + _PIECES_BESIDE_CHARACTERS
    return train_sizes(texts, recipe, [size])[0]


def _choose_word(text: str, state: LearnState) -> str:
    longest = max((word.strip() for word in words_of(text)), key=len)[:_LONGEST_WORD]
    st.text_input(
        "Follow one word",
        placeholder=longest,
        max_chars=_LONGEST_WORD,
        width=320,
        **bind(state, "word"),
    )
    return next(iter(words_of(state.word.strip())), longest)


def _odds(gap: float) -> str:
    return f"{math.exp(gap):,.1f} times less likely"
