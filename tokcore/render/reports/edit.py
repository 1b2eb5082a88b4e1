"""The layout of an edit and of its steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tokcore.catalog import title
from tokcore.edit.reports import Change, EditReport, TextEffect, WordForms, quoted
from tokcore.render.document import Block, Cell, Document, Facts, Heading, Paragraph, Table
from tokcore.render.reports.model_size import saved_model
from tokcore.tokenizer.loss import LOSSY_SHARE
from tokcore.util.wording import counted, listed, rough_percent
from tokcore.vocabulary.quoting import legible

_LISTED = 50
_WORDS_LISTED = 12
_FORMS = {"without a space": "when no space precedes it", "capitalised": "when capitalised"}
_TERMS = {
    "stranded": "Stranded tokens are removed too, because BPE built them from a deleted token.",
    "intermediate": "Intermediate pieces are added too, because BPE builds a token in pairs.",
}


def document(report: EditReport | Change) -> Document:
    if isinstance(report, Change):
        return Document(report.action, [Paragraph(headline(report), "lead"), *details(report)])
    blocks: list[Block] = [Paragraph(outcome(report), "lead")]
    if report.effect:
        blocks.append(effect(report.effect))
    blocks += [Paragraph(note, "note") for note in report.notes]
    for number, change in enumerate(report.changes, 1):
        blocks += [Heading(f"{number}. {change.action}"), Paragraph(headline(change))]
        blocks += details(change)
    if report.saved_to:
        blocks.append(Paragraph(f"Saved to {report.saved_to}", "good"))
    if report.model:
        blocks += saved_model(report.model)
    return Document(f"Edit of {title(report.tokenizer)}", blocks)


def outcome(report: EditReport) -> str:
    ids = "No id changes."
    if report.moved_ids:
        ids = f"{counted(report.moved_ids, 'kept token')} got a new id"
        ids += "." if report.model else ", so the model's embeddings must be reordered."
    same_size = report.size_before == report.size_after
    size = "stays at" if same_size else f"goes from {report.size_before:,} to"
    return (
        f"After {counted(len(report.changes), 'step')}, {title(report.tokenizer)} {size} "
        f"{counted(report.size_after, 'token')}. {ids}"
    )


def headline(change: Change, subject: str = "This step") -> str:
    if change.size_before == change.size_after:
        return f"{subject} {change.summary}."
    return (
        f"{subject} {change.summary}. The vocabulary goes from {change.size_before:,} to "
        f"{change.size_after:,}."
    )


def effect(on_text: TextEffect) -> Paragraph:
    before, after = on_text.tokens_before, on_text.tokens_after
    sentence = f"Your text stays at {counted(after, 'token')}."
    if after != before:
        relative = f" ({after / before - 1:+.1%})" if before else ""
        sentence = f"Your text goes from {before:,} to {counted(after, 'token')}{relative}."
    if not on_text.lost_after:
        if on_text.lost_before:
            regained = counted(on_text.lost_before, "character")
            sentence += f" It used to lose {regained} as unknown or dropped, and now loses none."
        return Paragraph(sentence)
    share = on_text.lost_after / on_text.characters
    loss = (
        f"{on_text.lost_after:,} of its {counted(on_text.characters, 'character')} "
        f"({rough_percent(share)}) are unknown or dropped"
    )
    if (more := on_text.lost_after - on_text.lost_before) > 0:
        return Paragraph(f"{sentence} It loses {counted(more, 'more character')}: {loss}.", "bad")
    earlier = f"down from {on_text.lost_before:,}" if more else "as before"
    if share <= LOSSY_SHARE:
        return Paragraph(f"{sentence} {loss}, {earlier}.")
    return Paragraph(f"{sentence} But {loss}, {earlier}, so the count is too low.", "warning")


def cautions(change: Change) -> Iterator[Block]:
    """What a step does not do, or does beyond what was asked."""
    yield from (Paragraph(warning, "warning") for warning in change.warnings)
    if kept := [legible(token, change.byte_level) for token in change.kept_structural]:
        reason = "special, added, single-byte and space tokens are always kept"
        yield Paragraph(f"Not deleted, because {reason}: {listed(kept, 5)}", "note")
    if len(change.left_out) > 1:
        rows: list[list[Cell]] = [[each.token, each.reason] for each in change.left_out]
        yield Table([f"Left out ({len(change.left_out):,})", "Why"], rows)
    if words := change.affected_words:
        count, examples = counted(len(words), "common word"), listed(words, _WORDS_LISTED)
        sentence = f"The intermediate pieces also change the split of at least {count}"
        yield Paragraph(f"{sentence}: {examples}.", "warning")
    yield from (Paragraph(sentence, "note") for sentence in _forms(change.word_forms))


def _forms(all_forms: Sequence[WordForms]) -> Iterator[str]:
    """One sentence for each group of words that are covered in the same forms."""
    groups: dict[tuple[str, str], list[str]] = {}
    for forms in all_forms:
        groups.setdefault((_when(forms.covered), _when(forms.not_covered)), []).append(forms.word)
    for (covered, not_covered), words in groups.items():
        exception = f", but still split {not_covered}" if not_covered else ""
        state = f"one token {covered}{exception}" if covered else "still several tokens"
        yield f"{quoted(words)} {'is' if len(words) == 1 else 'are each'} {state}."


def _when(forms: Sequence[str]) -> str:
    named = [_FORMS.get(form, form) for form in forms]
    if {"after a space", "without a space"} <= set(forms):
        named[:2] = ["with or without a space before it"]
    return listed(named)


def details(change: Change) -> Iterator[Block]:
    yield from cautions(change)
    lists = [(fate, _listed(tokens, change.byte_level)) for fate, tokens in change.groups()]
    yield from facts(change, lists)


def facts(change: Change, lists: Sequence[tuple[str, str]] = ()) -> Iterator[Block]:
    rows = [
        ("Tokens ranked by", change.ranked_by or ""),
        ("Coverage", "" if change.coverage is None else _share(change.coverage)),
        *lists,
        ("Merges removed", f"{change.merges_removed:,}" if change.merges_removed else ""),
        ("Merges added", f"{change.merges_added:,}" if change.merges_added else ""),
    ]
    if filled := [row for row in rows if row[1]]:
        yield Facts(filled)
    notes = [*change.notes, *(text for key, text in _TERMS.items() if getattr(change, key))]
    yield from (Paragraph(note, "note") for note in notes)


def _share(share: float) -> str:
    # Rounded down, so that only a whole corpus reads as 100%.
    return f"{int(share * 10_000) / 100:g}% of the corpus's tokens are still in the vocabulary"


def _listed(tokens: Sequence[str], byte_level: bool) -> str:
    more = f" and {len(tokens) - _LISTED:,} more" if len(tokens) > _LISTED else ""
    return " ".join(legible(token, byte_level) for token in tokens[:_LISTED]) + more
