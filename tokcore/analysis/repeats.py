"""Sequences of tokens that recur in a text."""

from math import ceil

import numpy as np

from tokcore.analysis.examples import Waste
from tokcore.analysis.text_arrays import Places
from tokcore.tokenizer import Split
from tokcore.util.masks import Mask
from tokcore.util.wording import counted

FEWEST_REPEATS = 3
MOST_SEQUENCES = 10
LONGEST_SEQUENCE = 16

_SEEDS = 24


def repeated_sequences(split: Split, layout: Mask) -> Waste:
    """Grow the most frequent pairs of tokens for as long as that saves more."""
    # The extra False ends a sequence at both edges of the text, as index -1 too.
    free = np.append(~layout & ~split.unknown, False)
    pairs = split.ids[:-1].astype(np.uint64) << 32 | split.ids[1:]
    kinds, counts = np.unique(pairs[free[:-2] & free[1:-1]], return_counts=True)
    frequent = np.flatnonzero(counts >= FEWEST_REPEATS)
    found: list[tuple[Places, int]] = []
    for seed in kinds[frequent[np.argsort(-counts[frequent], kind="stable")[:_SEEDS]]]:
        firsts = np.flatnonzero(pairs == seed)
        firsts, length = _grow(split, free, firsts[free[firsts] & free[firsts + 1]])
        if len(firsts) >= FEWEST_REPEATS and _is_worth_an_entry(split, int(firsts[0]), length):
            found.append((firsts, length))
            free[firsts[:, None] + np.arange(length)] = False
    found = sorted(found, key=lambda each: -len(each[0]) * (each[1] - 1))[:MOST_SEQUENCES]
    firsts = np.concatenate([np.empty(0, np.int64), *(places for places, _ in found)])
    extra = np.repeat([n - 1 for _, n in found], [len(p) for p, _ in found]).astype(np.int64)
    verb = "occurs" if len(found) == 1 else "each occur"
    detail = f"{counted(len(found), 'sequence')} of tokens {verb} three or more times."
    return Waste(
        "repeated sequences", detail, split.starts[firsts], split.ends[firsts + extra], extra
    )


def _grow(split: Split, free: Mask, firsts: Places) -> tuple[Places, int]:
    length, repeats = 2, len(_apart(firsts, 2))
    for step in (1, -1):
        while repeats >= FEWEST_REPEATS and length < LONGEST_SEQUENCE:
            beside = firsts + length if step == 1 else firsts - 1
            neighbours = split.ids[beside[free[beside]]]
            if len(neighbours) < FEWEST_REPEATS:
                break
            ids, counts = np.unique(neighbours, return_counts=True)
            grown = firsts[free[beside]][neighbours == ids[counts.argmax()]] + min(step, 0)
            left = len(_apart(grown, length + 1))
            edge = int(firsts[0]) + (length if step == 1 else 0)
            saves_more = left * length > repeats * (length - 1)
            if left < FEWEST_REPEATS or not (saves_more or _inside_character(split, edge)):
                break
            firsts, length, repeats = grown, length + 1, left
    return _apart(firsts, length), length


def _apart(firsts: Places, length: int) -> Places:
    """Without occurrences that overlap an earlier one, as in "ha ha ha"."""
    gaps = firsts[1:] - firsts[:-1]
    if gaps.min(initial=length) >= length:
        return firsts
    close = np.append(False, gaps < length)
    order = np.arange(len(firsts))
    in_chain = order - np.maximum.accumulate(np.where(close, 0, order))
    stride = ceil(length / gaps.min())
    return np.compress(in_chain % stride == 0, firsts)


def _inside_character(split: Split, token: int) -> bool:
    return 0 < token < len(split) and bool(split.starts[token] < split.ends[token - 1])


def _is_worth_an_entry(split: Split, first: int, length: int) -> bool:
    """Not a part of a character, nor two plain words such as "of the"."""
    if _inside_character(split, first) or _inside_character(split, first + length):
        return False
    text = split.text[split.starts[first] : split.ends[first + length - 1]].strip()
    return len(text) > 1 and (length > 2 or " " not in text)
