"""The efficiency report on the Analyze page, and the picker of models and prices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokcore.tokenizer import Markers, TokenCounter
    from tokcore.ui.analyze.efficiency.state import ReportOptions


def show_report(
    text: str, tokenizers: Sequence[TokenCounter], options: ReportOptions, markers: Markers = "text"
) -> None:
    # Imported only now, so that the first split never waits for it.
    from tokcore.ui.analyze.efficiency.report import draw_report

    draw_report(text, tokenizers, options, markers)
