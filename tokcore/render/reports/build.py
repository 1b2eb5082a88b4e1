"""The layout of a build: what was made, then how it does on held-out text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from tokcore.render import charts
from tokcore.render.document import Block, Cell, Chart, Document, Facts, Heading, Paragraph, Table
from tokcore.render.palette import colours_for
from tokcore.train.recipe import MODE_TITLES
from tokcore.util.wording import listed, percent

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from tokcore.train.fit import Curve, Fit, HeldOut
    from tokcore.train.report import BuildReport

FIT_COLUMNS = ("Coverage", "Unknown tokens", "Tokens per 100 characters")
_MEASURES = dict(
    zip(("coverage", "unknown_rate", "tokens_per_100_chars"), FIT_COLUMNS, strict=True)
)
_NEGLIGIBLE = 0.001
_BY_CHARACTER = 75
"""Tokens per 100 characters. Below this, much of the text is in words that stay whole."""
_FLAT = 0.02
"""A line that varies by less than this share of its height looks flat."""
_SYMBOLS = ("circle", "square", "diamond", "cross", "triangle-up", "x", "star")


def document(report: BuildReport) -> Document:
    blocks = [*summary(report), *figures(report), *chart_notes(report)]
    blocks += [*comparison(report), *details(report)]
    return Document(f"Vocabulary {report.tokenizer}", blocks)


def summary(report: BuildReport) -> list[Block]:
    what = f"a vocabulary of {report.vocab_size:,} tokens in {mode_title(report.mode)} mode"
    answer = f"Built {what} from {report.corpus}" if report.corpus else f"Opened {what}"
    notes: list[Block] = [
        Paragraph(note, "warning" if report.corpus else "note") for note in report.notes
    ]
    if report.held_out:
        fit = report.held_out.curves[0].chosen
        answer += (
            f". It covers {percent(fit.coverage, 2)} of held-out text, at "
            f"{fit.tokens_per_100_chars:.1f} tokens per 100 characters"
        )
        if fit.lossy:
            notes.append(Paragraph(_remedy(report.held_out.curves[0]), "warning"))
    return [Paragraph(f"{answer}.", "lead"), *notes]


def _remedy(curve: Curve) -> str:
    loss = (
        f"It is lossy: {percent(1 - curve.chosen.coverage, 2)} of new text is unknown or dropped."
    )
    if curve.chosen.unknown_rate < _NEGLIGIBLE:
        return f"{loss} This mode drops control characters and joiners; byte-level BPE keeps them."
    if enough := next((fit for fit in curve.fits if not fit.lossy), None):
        return f"{loss} A size of {enough.size:,} brings that under 1%."
    if curve.mode == "char" and curve.fits[-1].tokens_per_100_chars < _BY_CHARACTER:
        return (
            f"{loss} Character mode splits only Chinese into characters; any other word that is "
            "not in the vocabulary is unknown. Use WordPiece, or byte-level BPE, which loses "
            "nothing."
        )
    size = "a larger size, " if curve.fits[-1].size > curve.chosen.size else ""
    return f"{loss} Try {size}more text, or byte-level BPE, which loses nothing."


def figures(report: BuildReport) -> list[Chart]:
    if not report.held_out:
        return []
    curves = report.held_out.curves
    return [
        Chart(f"{title} by vocabulary size", partial(_by_size, curves, name))
        for name, title in _MEASURES.items()
        if not _is_flat(curves, name)
    ]


def chart_notes(report: BuildReport) -> list[Block]:
    """How to read the charts, and the figures that have none because they do not change."""
    if not report.held_out:
        return []
    curves = report.held_out.curves
    flat = [
        f"{title.lower()} ({cell})"
        for (name, title), cell in zip(_MEASURES.items(), fit_cells(curves[0].chosen), strict=True)
        if _is_flat(curves, name)
    ]
    notes = ["Measured on held-out text. The large dot is your size."] * bool(figures(report))
    if flat and len(curves[0].fits) > 1:
        notes.append(f"Size has little or no effect on {listed(flat)}.")
    return [Paragraph(" ".join(notes), "note")] if notes else []


def mode_title(label: str) -> str:
    """`BPE (bytes)` for a recipe's label `bpe (bytes)`."""
    mode, space, detail = label.partition(" ")
    return MODE_TITLES.get(mode, mode) + space + detail


def _is_flat(curves: Sequence[Curve], measure: str) -> bool:
    values = [getattr(fit, measure) for curve in curves for fit in curve.fits]
    return bool(max(values) - min(values) <= max(_FLAT * max(values), _NEGLIGIBLE))


def comparison(report: BuildReport) -> list[Block]:
    if not report.held_out or len(report.held_out.curves) == 1:
        return []
    verdict = "Every mode loses over 1% of the text at this size."
    if best := report.held_out.most_compact:
        verdict = (
            f"{mode_title(best.mode)} needs the fewest tokens among the modes that lose under 1% "
            "of the text."
        )
    curves = report.held_out.curves
    rows = [[mode_title(each.mode), each.chosen.size, *fit_cells(each.chosen)] for each in curves]
    changing = listed([mode_title(each.mode) for each in curves if not each.keeps_text])
    return [
        Heading("The modes side by side"),
        Paragraph(verdict),
        Table(["Mode", "Size", *FIT_COLUMNS], rows),
        Paragraph(
            f"These modes lose spacing, and lower-case the text by default: {changing}.", "note"
        ),
    ]


def details(report: BuildReport) -> list[Block]:
    blocks = _by_size_table(report.held_out) if report.held_out else []
    facts = [
        ("vocab_size for the model", str(report.embedding_rows)),
        ("Special tokens", " ".join(report.special_tokens) or "none"),
        ("First tokens", " ".join(token.replace(" ", "␣") for token in report.first_tokens)),
        ("Files", ", ".join(report.files)),
    ]
    facts += [("Saved in", report.folder)] if report.folder else []
    return [*blocks, Heading("The vocabulary"), Facts(facts)]


def _by_size_table(held_out: HeldOut) -> list[Block]:
    own = held_out.curves[0]
    source = "a sample of the corpus" if held_out.sampled else "the rest of the corpus"
    method = (
        f"Measured on {held_out.held_out_characters:,} held-out characters, with vocabularies "
        f"built from {source} ({held_out.training_characters:,} characters). The saved "
        "vocabulary is built from the whole corpus."
    )
    table = Table(["Size", *FIT_COLUMNS], [[fit.size, *fit_cells(fit)] for fit in own.fits])
    return [
        Heading(f"Held-out text by size: {mode_title(own.mode)}"),
        table,
        Paragraph(method, "note"),
    ]


def fit_cells(fit: Fit) -> list[Cell]:
    coverage = percent(fit.coverage, 2) + (" (lossy)" if fit.lossy else "")
    return [coverage, percent(fit.unknown_rate, 2), f"{fit.tokens_per_100_chars:.1f}"]


def _by_size(curves: Sequence[Curve], measure: str) -> Figure:
    colours = colours_for(curve.mode for curve in curves)
    is_share = measure != "tokens_per_100_chars"
    traces = [
        {
            "type": "scatter",
            "name": charts.label(mode_title(curve.mode)),
            "x": [fit.size for fit in curve.fits],
            "y": [getattr(fit, measure) for fit in curve.fits],
            "mode": "lines+markers",
            "cliponaxis": False,
            "line": {"color": colours[curve.mode], "width": 1.5 if number else 3},
            "marker": {
                "symbol": _SYMBOLS[number % len(_SYMBOLS)],
                "size": [12 if fit == curve.chosen else 6 for fit in curve.fits],
            },
            "hovertemplate": "%{x:,} tokens: %{y:" + (".2%" if is_share else ".1f") + "}",
        }
        for number, curve in enumerate(curves)
    ]
    sizes = [fit.size for curve in curves for fit in curve.fits]
    steps = (1, 2, 5) if max(sizes) < 100 * min(sizes) else (1,)
    ticks = [step * 10**power for power in range(int(math.log10(max(sizes))) + 1) for step in steps]
    if sum(min(sizes) <= tick <= max(sizes) for tick in ticks) < 2:
        ticks = [min(sizes), max(sizes)]
    return charts.figure(
        traces,
        height=260 if len(curves) == 1 else 360,
        showlegend=len(curves) > 1,
        xaxis={
            "type": "log",
            "title": {"text": "Vocabulary size"},
            "tickvals": ticks,
            "tickformat": "~s",
        },
        yaxis={"rangemode": "tozero", "tickformat": ".1~%" if is_share else ""},
    )
