"""The efficiency report's section on wasted tokens, and the rewrites that save some."""

from collections.abc import Iterator, Sequence
from unicodedata import category

from tokcore.analysis.report import AnalysisReport, Example, Inefficiency, Rewrite, Saving
from tokcore.catalog import title
from tokcore.render.document import Block, Chart, Facts, Heading, Paragraph, Table
from tokcore.render.reports import analysis_figures as figures
from tokcore.util.wording import counted, listed, rough_percent

_EXAMPLES_SHOWN = 3
_LONGEST_EXAMPLE = 32


def waste_blocks(report: AnalysisReport) -> Iterator[Block]:
    yield Heading("3. Inefficiencies")
    if all(count.vocab_size is None for count in report.counts):
        yield Paragraph("Finding wasted tokens needs a split. Add a tokenizer that is public.")
        return
    if not report.inefficiencies:
        yield Paragraph("No tokens are wasted in any way that is looked for.")
        return
    worst = report.inefficiencies[0]
    yield Paragraph(
        f"The largest waste is {worst.kind} under {worst.title}: "
        f"{counted(worst.wasted, 'token')}, {rough_percent(worst.share)} of its count. "
        f"{worst.detail}"
    )
    yield Chart("The largest wastes", lambda: figures.waste_bars(report))
    note = "A token can count in several kinds, so the figures do not add up."
    if lossy := [count.title for count in report.counts if count.lossy]:
        note += f" Under {listed(lossy)}, they leave out the text that is lost."
    yield Paragraph(note, "note")


def finding_blocks(findings: Sequence[Inefficiency]) -> Iterator[Block]:
    """One tokenizer's findings, ranked."""
    yield Facts(
        [
            (
                finding_name(finding),
                f"{counted(finding.wasted, 'token')} ({rough_percent(finding.share)}): "
                + ", ".join(map(_example_text, finding.examples[:_EXAMPLES_SHOWN])),
            )
            for finding in findings
        ]
    )


def all_findings(findings: Sequence[Inefficiency]) -> Iterator[Block]:
    for name in dict.fromkeys(finding.tokenizer for finding in findings):
        yield Paragraph(f"Wasted under {title(name)}:")
        yield from finding_blocks([each for each in findings if each.tokenizer == name])


def rewrite_blocks(rewrites: Sequence[Rewrite]) -> Iterator[Block]:
    if not rewrites:
        return
    yield Paragraph("These rewrites were made and encoded. Tokens that each really saves:")
    yield Table(
        ["Rewrite", *(saving.title for saving in rewrites[0].savings)],
        [[_rewrite_name(rewrite), *map(_saved, rewrite.savings)] for rewrite in rewrites],
    )


def finding_name(finding: Inefficiency) -> str:
    return finding.kind.capitalize() + " (estimate)" * finding.estimated


def _rewrite_name(rewrite: Rewrite) -> str:
    steps = ", ".join(rewrite.steps)
    return steps[0].upper() + steps[1:]


def _example_text(example: Example) -> str:
    """Its pieces or, where tokens part a character or its marks, the text and its token count."""
    parts_marks = any(category(piece[0]).startswith("M") for piece in example.pieces)
    blank = example.text.isspace()
    whole = len(example.pieces) == example.tokens and not parts_marks and not blank
    text = "·".join(example.pieces) if whole else example.text
    text = text.replace(" ", "␣") if blank or text.startswith(" ·") else text.strip(" ")
    if len(text) > _LONGEST_EXAMPLE:
        text, whole = f"{text[: _LONGEST_EXAMPLE - 1]}…", False
    notes = [] if whole else [counted(example.tokens, "token")]
    if example.occurrences > 1:
        notes.append(f"{example.occurrences:,} times")
    return f"{text} ({', '.join(notes)})" if notes else text


def _saved(saving: Saving) -> str:
    return "lossy" if saving.lossy else f"{saving.saved:,} ({rough_percent(saving.share)})"
