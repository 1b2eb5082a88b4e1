"""The layout of the candidates for under-trained tokens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tokcore.render.document import Block, Cell, Paragraph, Table
from tokcore.util.wording import counted
from tokcore.weights.reports import Indicator, UnderTrainedToken

TITLE = "Under-trained tokens"


def blocks(
    tokens: Sequence[UnderTrainedToken], indicator: Indicator, shown: int | None = None
) -> Iterator[Block]:
    if tokens:
        yield Paragraph(
            f"{counted(len(tokens), 'candidate')}: tokens that {indicator.weights} may barely "
            "have learned, the likeliest first. Only prompting the model can confirm one."
        )
        rows: list[list[Cell]] = [
            [str(each.id), each.label, f"{each.score:.4f}"] for each in tokens[:shown]
        ]
        yield Table(["Id", "Token", "Score"], rows)
        if more := len(tokens) - len(rows):
            yield Paragraph(f"{more:,} more are in the JSON.", "note")
    else:
        yield Paragraph(f"No token of {indicator.weights} stands out as a candidate.")
    measure = "norm (length)"
    if indicator.reference:
        measure = f"cosine distance to the mean row of {indicator.reference}"
    yield Paragraph(
        f"A lower score suggests less training: candidates score below {indicator.threshold:.3g}, "
        f"and the median is {indicator.median_score:.3g}. The score is measured on the token's row "
        f"in {indicator.tensor}, as its {measure}. Special, reserved and single-byte tokens are "
        "left out.",
        "note",
    )
