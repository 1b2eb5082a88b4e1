"""Tokens on held-out text against vocabulary size, to choose a size by."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from tokcore.documents import Texts
from tokcore.documents.holdout import hold_out
from tokcore.edit.extension import add_learned, learn
from tokcore.edit.held_out_text import HeldOutText
from tokcore.edit.reports import CurvePoint, SizeCurve
from tokcore.edit.steps import Revision, Trim
from tokcore.edit.token_builder import TokenBuilder
from tokcore.edit.token_usage import count_uses
from tokcore.edit.trim import trim_order
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.report import Progress

_POINTS = 6
MOST_PLOTTED = 8000


def trim_curve(
    version: Version, texts: list[str], step: Trim, sizes: Sequence[int], progress: Progress | None
) -> SizeCurve:
    training, held_out = _hold_out(version, texts)
    draft = version.draft
    counts = count_uses(version, Texts(training), None)
    order = trim_order(version, step.model_copy(update={"counts": counts}))
    smallest = len(draft) - len(order)
    if outside := [size for size in sizes if not smallest <= size <= len(draft)]:
        raise TokcoreError(f"Sizes run from {smallest:,} to {len(draft):,}, not {outside[0]:,}.")
    if not sizes:
        # Most of the change is near the smallest size, so the points are densest there.
        room = len(order)
        sizes = [smallest, *(_rounded(smallest + n) for n in _spread(room / 100, room / 2))]

    def trimmed(size: int) -> CurvePoint:
        return held_out.measure(draft.keeping(~draft.mask(order[: len(draft) - size])))

    sizes = sorted({size for size in sizes if smallest <= size < len(draft)})
    return _curve("trim", held_out, trimmed, sizes, progress)


def extend_curve(
    version: Version,
    texts: list[str],
    counts: Sequence[int],
    progress: Progress | None,
    revision: Revision,
) -> SizeCurve:
    training, held_out = _hold_out(version, texts)
    if counts and min(counts) < 1:
        raise TokcoreError(f"The number of new tokens is at least 1, not {min(counts)}.")
    step = learn(version, training, max(counts, default=MOST_PLOTTED), progress, revision)
    most = min(step.count, len(step.merges) + len(step.characters))
    counts = counts or [*map(_rounded, _spread(most / 30, most)[:-1]), most]

    builder = TokenBuilder(version)

    def extended(count: int) -> CurvePoint:
        add_learned(builder, version, step.cut_to(count))
        return held_out.measure_extension(builder.model)

    counts = sorted({min(count, most) for count in counts})
    curve = _curve("extend", held_out, extended, counts, progress)
    limits = tuple(limit for limit in step.limits if limit.applies_at_any_size)
    return curve.model_copy(update={"limits": limits})


def _curve(
    kind: Literal["trim", "extend"],
    held_out: HeldOutText,
    measure: Callable[[int], CurvePoint],
    amounts: Sequence[int],
    progress: Progress | None,
) -> SizeCurve:
    points = {held_out.current.size: held_out.current}
    for index, amount in enumerate(amounts):
        if progress:
            progress(index / len(amounts), f"Measuring size {index + 1} of {len(amounts)}")
        point = measure(amount)
        points[point.size] = point
    return SizeCurve(
        tokenizer=held_out.version.tokenizer.name,
        kind=kind,
        held_out_characters=sum(map(len, held_out.texts)),
        current=held_out.current,
        points=tuple(points[size] for size in sorted(points)),
    )


def _hold_out(version: Version, texts: list[str]) -> tuple[list[str], HeldOutText]:
    training, held_out = hold_out(texts)
    if not held_out:
        raise TokcoreError(
            "The corpus is too short to compare sizes on. Give at least a few sentences."
        )
    return training, HeldOutText(version, held_out)


def _spread(lowest: float, highest: float) -> list[float]:
    return list(np.geomspace(max(lowest, 1), max(highest, 1), _POINTS - 1))


def _rounded(number: float) -> int:
    return round(float(f"{number:.2g}"))
