"""The efficiency report's section on wasted tokens, and the rewrites that save some."""

from collections.abc import Iterator, Sequence
from unicodedata import category

from tokcore.analysis.report import AnalysisReport, Example, Inefficiency, Rewrite, Saving
from tokcore.analysis.rewrites import FORMATS
from tokcore.catalog import title
from tokcore.render.document import Block, Chart, Facts, Paragraph, Table
from tokcore.render.reports import analysis_figures as figures
from tokcore.util.wording import counted, listed, rough_percent

_EXAMPLES_SHOWN = 3
_LONGEST_EXAMPLE = 32


def waste_blocks(report: AnalysisReport) -> Iterator[Block]:
    if all(count.vocab_size is None for count in report.counts):
        yield Paragraph("To find wasted tokens, add a tokenizer whose vocabulary is public.")
        return
    if not report.inefficiencies:
        yield Paragraph("No wasted tokens were found.")
        return
    worst = report.inefficiencies[0]
    yield Paragraph(
        f"The largest inefficiency is {worst.kind}: {counted(worst.wasted, 'extra token')} "
        f"with {worst.title}, or {rough_percent(worst.share)} of its tokens. "
        f"{worst.detail}"
    )
    if len(report.inefficiencies) > 1:
        yield Chart("Extra tokens by cause", lambda: figures.waste_bars(report))
    note = "One token can have several causes, so the figures do not add up. In the examples, "
    note += "· separates tokens and ␣ is a space."
    if lossy := [count.title for count in report.counts if count.lossy]:
        note += f" For {listed(lossy)}, lost text is not included."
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
        yield Paragraph(f"Extra tokens with {title(name)}:")
        yield from finding_blocks([each for each in findings if each.tokenizer == name])


def rewrite_blocks(rewrites: Sequence[Rewrite]) -> Iterator[Block]:
    """Of a text, or of a request's tool results."""
    if not rewrites:
        return
    best = rewrites[0]
    top = max((each for each in best.savings if not each.lossy), key=lambda each: each.share)
    subject = f"the results of {best.tool}" if best.tool else "the text"
    yield Paragraph(
        f"{_sentence_case(listed(best.steps))} to save {rough_percent(top.share)} of the tokens "
        f"in {subject} with {top.title}.",
        "good",
    )
    yield Table(
        [*["Tool"] * bool(best.tool), "Tokens saved if you…", *(s.title for s in best.savings)],
        [
            [*[each.tool] * bool(best.tool), _rewrite_name(each), *map(_saved, each.savings)]
            for each in rewrites
        ],
    )
    notes = ["Each rewrite was applied and counted."]
    if best.tool:
        notes.append("Percentages are of that tool's results, counted on their own.")
    if any(step in FORMATS for each in rewrites for step in each.steps):
        notes.append("YAML and CSV are listed only if they parse back to the same data.")
    yield Paragraph(" ".join(notes), "note")


def finding_name(finding: Inefficiency) -> str:
    return finding.kind.capitalize() + " (estimate)" * finding.estimated


def _rewrite_name(rewrite: Rewrite) -> str:
    return _sentence_case(", ".join(rewrite.steps))


def _sentence_case(text: str) -> str:
    return text[0].upper() + text[1:]


def _example_text(example: Example) -> str:
    """Its pieces or, where tokens split a character or its marks, the text and its token count."""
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
    if saving.lossy:
        return "lossy"
    if saving.saved < 0:
        return f"none: {-saving.saved:,} more"
    return f"{saving.saved:,} ({rough_percent(saving.share)})"
