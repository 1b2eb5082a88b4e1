"""Tokens on held-out text against vocabulary size, to choose a size by."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from tokcore.documents import Texts
from tokcore.documents.holdout import hold_out
from tokcore.edit.draft import Draft
from tokcore.edit.extension import extend, learn
from tokcore.edit.reports import CurvePoint, SizeCurve
from tokcore.edit.steps import Revision, Trim
from tokcore.edit.token_usage import count_uses
from tokcore.edit.trim import trim_order
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.occurrence import OccurrenceFilter

_POINTS = 6
MOST_PLOTTED = 8000


def trim_curve(
    version: Version, texts: list[str], step: Trim, sizes: Sequence[int], progress: Progress | None
) -> SizeCurve:
    training, held_out = _hold_out(texts)
    draft = version.draft
    counts = count_uses(version, Texts(training), None)
    order = trim_order(version, step.model_copy(update={"counts": counts}))
    smallest = len(draft) - len(order)
    if outside := [size for size in sizes if not smallest <= size <= len(draft)]:
        raise TokcoreError(f"Sizes run from {smallest:,} to {len(draft):,}, not {outside[0]:,}.")
    if not sizes:
        # Spaced by what they add to the smallest, where nearly all of the change is.
        room = len(order)
        sizes = [smallest, *(_rounded(smallest + n) for n in _spread(room / 100, room / 2))]

    def trimmed(size: int) -> Draft:
        return draft.keeping(~draft.mask(order[: len(draft) - size]))

    sizes = sorted({size for size in sizes if smallest <= size < len(draft)})
    return _curve("trim", version, held_out, trimmed, sizes, progress)


def extend_curve(
    version: Version,
    texts: list[str],
    counts: Sequence[int],
    progress: Progress | None,
    revision: Revision,
) -> SizeCurve:
    training, held_out = _hold_out(texts)
    if counts and min(counts) < 1:
        raise TokcoreError(f"The number of new tokens is at least 1, not {min(counts)}.")
    step = learn(version, training, max(counts, default=MOST_PLOTTED), progress, revision)
    most = min(step.count, len(step.merges) + len(step.characters))
    counts = counts or [*map(_rounded, _spread(most / 30, most)[:-1]), most]

    def extended(count: int) -> Draft:
        return extend(version, step.cut_to(count))[0]

    counts = sorted({min(count, most) for count in counts})
    curve = _curve("extend", version, held_out, extended, counts, progress)
    limits = tuple(limit for limit in step.limits if limit.applies_at_any_size)
    return curve.model_copy(update={"limits": limits})


def _curve(
    kind: Literal["trim", "extend"],
    version: Version,
    held_out: list[str],
    edited: Callable[[int], Draft],
    amounts: Sequence[int],
    progress: Progress | None,
) -> SizeCurve:
    occurring = _occurrence_filter(version, held_out)
    current = _measure(version.tokenizer, len(version.draft), held_out)
    points = {current.size: current}
    for index, amount in enumerate(amounts):
        if progress:
            progress(index / len(amounts), f"Measuring size {index + 1} of {len(amounts)}")
        draft = edited(amount)
        narrow = _subset(version.changed_to(draft), occurring)
        points[len(draft)] = _measure(narrow.tokenizer, len(draft), held_out)
    return SizeCurve(
        tokenizer=version.tokenizer.name,
        kind=kind,
        held_out_characters=sum(map(len, held_out)),
        current=current,
        points=tuple(points[size] for size in sorted(points)),
    )


def _occurrence_filter(version: Version, texts: list[str]) -> OccurrenceFilter | None:
    """None if a text holds an added token, since cutting there can change the words."""
    joined = "".join(texts)
    if any(token in joined for token in version.draft.added_tokens):
        return None
    words = (word for text in texts for word in version.converter.words(text))
    return OccurrenceFilter(version.draft.pipeline, words)


def _subset(version: Version, occurring: OccurrenceFilter | None) -> Version:
    """A smaller version that splits the held-out texts in the same way, and builds faster."""
    if occurring is None:
        return version
    draft = version.draft
    kept = occurring.may_occur(draft.spellings) | version.structural
    # The lowest score sets that of an unknown character.
    kept[draft.scores.argmin()] = True
    return version.changed_to(draft.keeping(kept))


def _measure(tokenizer: Tokenizer, size: int, texts: list[str]) -> CurvePoint:
    batch, loss = tokenizer.measure(texts)
    return CurvePoint(
        size=size,
        tokens=len(batch.ids),
        unknown_tokens=loss.unknown_tokens,
        lossy=loss.lossy,
        lost_share=loss.share,
    )


def _hold_out(texts: list[str]) -> tuple[list[str], list[str]]:
    training, held_out = hold_out(texts)
    if not held_out:
        raise TokcoreError("The corpus is too short to hold a part out; give a few sentences.")
    return training, held_out


def _spread(lowest: float, highest: float) -> list[float]:
    return list(np.geomspace(max(lowest, 1), max(highest, 1), _POINTS - 1))


def _rounded(number: float) -> int:
    return round(float(f"{number:.2g}"))
