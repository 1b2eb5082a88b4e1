"""Summarises the spans where tokens are wasted as a finding with its worst examples."""

from dataclasses import dataclass
from itertools import count, islice, pairwise

import numpy as np

from tokcore.analysis.report import Example, Kind
from tokcore.analysis.text_arrays import Places
from tokcore.tokenizer import Split
from tokcore.util.cancellation import check_cancelled

EXAMPLES = 5
_MOST_SPANS = 50
_LONGEST_EXAMPLE = 80
_ROWS_AT_ONCE = 5_000


@dataclass(frozen=True)
class Waste:
    """Spans of a text, each with the tokens that it wastes."""

    kind: Kind
    detail: str
    starts: Places
    ends: Places
    wasted: Places
    estimated: bool = False


def tokens_over(split: Split, starts: Places, ends: Places) -> Places:
    """How many tokens overlap each span."""
    return split.starts.searchsorted(ends) - split.ends.searchsorted(starts, "right")


def worst_examples(split: Split, waste: Waste) -> list[Example]:
    """The distinct strings that waste most, over all their occurrences."""
    text, places = split.text, np.column_stack([waste.starts, waste.ends])
    firsts = _first_rows(text, waste.starts, waste.ends)
    totals = np.bincount(firsts, weights=waste.wasted)
    seen = np.flatnonzero(totals)
    examples = []
    for first in seen[np.argsort(-totals[seen], kind="stable")[:EXAMPLES]]:
        rows = np.flatnonzero(firsts == first)
        spans = places[rows[:_MOST_SPANS]].tolist()
        start, end = spans[0]
        shown_end = min(end, start + _LONGEST_EXAMPLE)
        examples.append(
            Example(
                text=text[start:shown_end] + "…" * (shown_end < end),
                pieces=_pieces(split, start, shown_end),
                tokens=int(tokens_over(split, start, end)),
                occurrences=len(rows),
                wasted=int(totals[first]),
                spans=spans,
            )
        )
    return examples


def _first_rows(text: str, starts: Places, ends: Places) -> Places:
    """For each span, the first with the same text. Done in parts, to let other threads run."""
    first_seen: dict[str, int] = {}
    strings = map(text.__getitem__, map(slice, starts.data, ends.data))
    firsts = map(first_seen.setdefault, strings, count())
    parts = []
    for _ in range(0, len(starts) + 1, _ROWS_AT_ONCE):
        check_cancelled()
        parts.append(np.fromiter(islice(firsts, _ROWS_AT_ONCE), np.int64))
    return np.concatenate(parts)


def _pieces(split: Split, start: int, end: int) -> list[str]:
    inner = split.starts[slice(*split.starts.searchsorted([start + 1, end]))]
    cuts = [start, *dict.fromkeys(inner.tolist()), end]
    return [split.text[first:last] for first, last in pairwise(cuts)]
