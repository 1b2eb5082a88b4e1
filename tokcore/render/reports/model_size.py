"""What an edit does to a model's size, and the model that was saved."""

from __future__ import annotations

from collections.abc import Iterator

from tokcore.render.document import Block, Facts, Heading, Paragraph
from tokcore.util.wording import counted, listed, percent
from tokcore.weights.reports import SavedModel, SizeChange


def size_sentence(change: SizeChange, model: str = "The model") -> str:
    if change.rows_before == change.rows_after:
        return f"{model} keeps its size, with {change.rows_after:,} embedding rows."
    verb = "saves" if change.parameters_saved > 0 else "gains"
    return (
        f"{model} {verb} {counted(abs(change.parameters_saved), 'parameter')} "
        f"({_megabytes(abs(change.bytes_saved))}): its embeddings go from {change.rows_before:,} "
        f"to {counted(change.rows_after, 'row')}."
    )


def saved_model(model: SavedModel) -> Iterator[Block]:
    parameters = model.parameters_before - model.parameters_saved
    size = model.bytes_before - model.bytes_saved
    share = percent(abs(model.bytes_saved) / model.bytes_before)
    relative = f" ({share} {'less' if model.bytes_saved > 0 else 'more'})" * bool(model.bytes_saved)
    yield Heading("The model")
    yield Paragraph(size_sentence(model))
    yield Facts(
        [
            ("Made from", model.weights),
            ("Parameters", f"{model.parameters_before:,} to {parameters:,}"),
            ("Weights", f"{_megabytes(model.bytes_before)} to {_megabytes(size)}{relative}"),
            ("Tensors changed", listed(model.changed_tensors, 6)),
        ]
    )
    if model.new_rows:
        yield Paragraph(
            f"It has {counted(model.new_rows, 'new row')}, each the mean of the old tokens that "
            "spell it. Train the model before you rely on them.",
            "note",
        )
    yield from (Paragraph(warning, "warning") for warning in model.warnings)
    yield Paragraph(f"Saved the model and its tokenizer to {model.folder}", "good")


def _megabytes(size: int) -> str:
    return "under 0.1 MB" if size < 50_000 else f"{size / 1e6:,.1f} MB"
