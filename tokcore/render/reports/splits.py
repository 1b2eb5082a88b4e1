"""One text's splits."""

from tokcore.analysis.split_report import SplitReport, TokenizerSplit
from tokcore.catalog import full_title
from tokcore.render.document import Block, Document, Facts, Heading, Paragraph
from tokcore.util.wording import percent

_CUT = "│"


def document(report: SplitReport) -> Document:
    blocks = [block for split in report.splits for block in _blocks(split, report.characters)]
    return Document(f"{report.characters:,} characters", blocks)


def _blocks(split: TokenizerSplit, characters: int) -> list[Block]:
    rate = f", {100 * split.tokens / characters:.1f} per 100 characters" if characters else ""
    facts = [("Split", _CUT.join(split.pieces)), ("Ids", " ".join(map(str, split.ids)))]
    if split.lost_share or split.unknown_tokens:
        dropped = sum(end - start for start, end in split.dropped)
        lost = f"unknown tokens: {split.unknown_tokens:,}, dropped characters: {dropped:,}"
        facts.append(("Lost", f"{percent(split.lost_share)} of the characters ({lost})"))
    if split.normalisation:
        facts.append(("Changes", ", ".join(split.normalisation)))
    blocks: list[Block] = [
        Heading(f"{full_title(split.tokenizer)}: {split.tokens:,} tokens{rate}"),
        Facts(facts),
    ]
    if split.typed_markers:
        typed = ", ".join(split.typed_markers[:3])
        return [*blocks, Paragraph(f"{typed} counts as text; see --markers.", "note")]
    return blocks
