"""From the places where tokens are wasted to a finding with its worst examples."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from tokcore.analysis.anatomy import Places
from tokcore.analysis.sections import Example, Kind
from tokcore.tokenizer import Split

EXAMPLES = 5
_MOST_SPANS = 50
_LONGEST_EXAMPLE = 80


@dataclass(frozen=True)
class Waste:
    """Stretches of a text, each with the tokens that it wastes."""

    kind: Kind
    detail: str
    starts: Places
    ends: Places
    wasted: Places
    estimated: bool = False


def tokens_over(split: Split, starts: Places, ends: Places) -> Places:
    """How many tokens hold a part of each stretch."""
    return np.searchsorted(split.starts, ends) - np.searchsorted(split.ends, starts, "right")


def worst_examples(split: Split, waste: Waste) -> list[Example]:
    """The distinct strings that waste most, over all their occurrences."""
    strings = map(split.text.__getitem__, map(slice, waste.starts.tolist(), waste.ends.tolist()))
    first_seen: dict[str, int] = {}
    firsts = np.fromiter(map(first_seen.setdefault, strings, count()), np.int64, len(waste.starts))
    totals = np.bincount(firsts, weights=waste.wasted)
    seen = np.flatnonzero(totals)
    examples = []
    for first in seen[np.argsort(-totals[seen], kind="stable")[:EXAMPLES]]:
        rows = np.flatnonzero(firsts == first)
        spans = np.column_stack([waste.starts, waste.ends])[rows[:_MOST_SPANS]].tolist()
        start, end = spans[0]
        shown_end = min(end, start + _LONGEST_EXAMPLE)
        examples.append(
            Example(
                text=split.text[start:shown_end] + "…" * (shown_end < end),
                pieces=_pieces(split, start, shown_end),
                tokens=int(tokens_over(split, waste.starts[rows[:1]], waste.ends[rows[:1]])[0]),
                occurrences=len(rows),
                wasted=int(totals[first]),
                spans=spans,
            )
        )
    return examples


def _pieces(split: Split, start: int, end: int) -> list[str]:
    inner = split.starts[slice(*np.searchsorted(split.starts, [start + 1, end]))]
    cuts = [start, *np.unique(inner).tolist(), end]
    return list(map(split.text.__getitem__, map(slice, cuts, cuts[1:])))
