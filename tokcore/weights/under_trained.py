"""Candidates for under-trained tokens, by the indicators of Land and Bartolo (2024).

Training pushes the output rows of tokens that it never sees in one shared direction, and weight
decay shrinks their input rows. Rows that are known to be unused show which effect a model has.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.spelling import show_bytes
from tokcore.vocabulary.structural import structural_mask
from tokcore.vocabulary.token_labels import token_label
from tokcore.weights.checkpoint import Checkpoint, read_checkpoint
from tokcore.weights.files import ModelFiles
from tokcore.weights.id_conflicts import PLACEHOLDER
from tokcore.weights.reports import Indicator, UnderTrainedToken
from tokcore.weights.roles import named_tables
from tokcore.weights.row_scores import Floats, TableReader, cosine_distances

MAX_SHARE = 0.02
"""Of the vocabulary; the share that Land and Bartolo go on to test with prompts."""
_SMALLEST_LIMIT = 20
_UNUSED_BYTES = {bytes([byte]) for byte in range(0xF5, 0x100)}
_MAX_REFERENCE_SPAN = 1024
# Eleven unrelated rows lie about 0.7 from their mean.
_CLUSTERED = 0.25


class Candidates(NamedTuple):
    tokens: list[UnderTrainedToken]
    """The likeliest first."""
    indicator: Indicator


class _Scores(NamedTuple):
    values: Floats
    """One for each row."""
    tensor: str
    reference: str | None
    """None for norms."""
    of_unused: float | None
    """What an unused row scores, if that is known."""
    reach: float = 0.25
    """How far from that score towards the median a candidate may lie."""


def find_under_trained(
    tokenizer: Tokenizer,
    files: ModelFiles,
    progress: Progress | None = None,
    max_table_bytes: int | None = None,
) -> Candidates:
    """Special tokens, single bytes and placeholders are not listed."""
    checkpoint = read_checkpoint(files, tokenizer)
    inputs, outputs = _tables(checkpoint, progress)
    size = max(inputs.tensor.byte_count, outputs.tensor.byte_count)
    if max_table_bytes and size > max_table_bytes:
        raise TokcoreError(
            f"The token table of {files.name} has {size / 1e6:,.0f} MB, and a page reads up to "
            f"{max_table_bytes / 1e6:,.0f} MB. Use `tokcore inspect --weights`."
        )
    scores = _score(inputs, outputs, *_unused_ids(tokenizer, checkpoint.text.rows))
    vocabulary, rows = tokenizer.vocabulary, _ordinary_rows(tokenizer, scores.values)
    if not len(rows):
        raise TokcoreError(f"{scores.tensor} of {files.name} has no ordinary token to score.")
    values = scores.values[vocabulary.ids[rows]]
    median = float(np.median(values))
    lowest = float(values.min()) if scores.of_unused is None else scores.of_unused
    threshold = lowest + scores.reach * (median - lowest)
    order = np.argsort(values, kind="stable")[: max(int(len(rows) * MAX_SHARE), _SMALLEST_LIMIT)]
    order = order[values[order] < threshold]
    tokens = [
        UnderTrainedToken(
            id=int(vocabulary.ids[row]),
            token=vocabulary.spellings[row],
            text=show_bytes(vocabulary.token_bytes[row]),
            label=token_label(vocabulary.token_bytes[row]),
            score=score,
        )
        for row, score in zip(rows[order].tolist(), values[order].tolist(), strict=True)
    ]
    indicator = Indicator(
        weights=files.name,
        tensor=scores.tensor,
        measure="cosine distance" if scores.reference else "norm",
        reference=scores.reference,
        median_score=median,
        threshold=threshold,
    )
    return Candidates(tokens, indicator)


def _score(
    inputs: TableReader, outputs: TableReader, reference: str, unused: NDArray[np.int64]
) -> _Scores:
    centre, spread = None, 1.0
    if len(unused) and (rows := outputs.rows_at(unused)).any():
        centre = rows.mean(axis=0)
        spread = float(np.median(cosine_distances(rows, centre)))
    if inputs is not outputs:
        norms = inputs.norms()
        # Without weight decay, unused input rows keep their initial norm, which may be large.
        if len(unused) and (shortest := float(np.median(norms[unused]))) <= np.nanmedian(norms) / 2:
            return _Scores(norms, inputs.tensor.name, None, shortest)
        if spread >= _CLUSTERED:
            return _Scores(norms, inputs.tensor.name, None, 0.0)
    if centre is None:
        # The direction that unused rows are pushed in is also that of the table's mean.
        # Trained rows lie close to it too, so only the nearest are listed.
        distances = outputs.distances_from(outputs.mean())
        return _Scores(distances, outputs.tensor.name, "all tokens", None, 0.1)
    # This indicator leaves the widest gap between trained and untrained rows.
    return _Scores(outputs.distances_from(centre), outputs.tensor.name, reference, spread, 0.5)


def _tables(checkpoint: Checkpoint, progress: Progress | None) -> tuple[TableReader, TableReader]:
    """The input and the output table: the same one, if they are tied or there is no output."""
    files, rows = checkpoint.files, checkpoint.text.rows
    found = [
        table
        for table in named_tables(checkpoint.tensors)
        if table.role in ("input", "output") and table.tensor.shape[0] == rows
    ]
    if not found:
        raise checkpoint.no_table_error()
    # A model's main tables have the shortest names; longer ones belong to extra heads.
    found.sort(key=lambda table: table.tensor.name.count("."))
    inputs, outputs = (
        TableReader(files, next((t for t in found if t.role == role), found[0]).tensor, progress)
        for role in ("input", "output")
    )
    # Some files store a tied table twice.
    sample = rows // 2, rows // 2 + 8
    if inputs.tensor == outputs.tensor or np.array_equal(
        inputs.rows(*sample), outputs.rows(*sample)
    ):
        return inputs, inputs
    return inputs, outputs


def _unused_ids(tokenizer: Tokenizer, rows: int) -> tuple[str, NDArray[np.int64]]:
    vocabulary = tokenizer.vocabulary
    as_bytes = [data in _UNUSED_BYTES for data in vocabulary.token_bytes]
    for name, ids in (
        ("the bytes F5 to FF, which UTF-8 never uses", vocabulary.ids[as_bytes]),
        ("the reserved tokens", vocabulary.ids[_placeholders(tokenizer)]),
        ("the padding rows", np.arange(vocabulary.max_id + 1, rows)),
    ):
        if len(ids := ids[ids < rows]) > 1:
            return name, ids[ids < ids[0] + _MAX_REFERENCE_SPAN]
    return "", np.zeros(0, np.int64)


def _placeholders(tokenizer: Tokenizer) -> NDArray[np.bool_]:
    return np.array([bool(PLACEHOLDER.fullmatch(each)) for each in tokenizer.vocabulary.spellings])


def _ordinary_rows(tokenizer: Tokenizer, scores: Floats) -> NDArray[np.intp]:
    """The vocabulary's rows that may be listed."""
    vocabulary, ids = tokenizer.vocabulary, tokenizer.vocabulary.ids
    skipped = structural_mask(tokenizer.pipeline, tokenizer.config, vocabulary.spellings, ids)
    skipped |= _placeholders(tokenizer) | (vocabulary.kinds != Kind.NORMAL)
    return np.flatnonzero(~skipped & np.isin(ids, np.flatnonzero(np.isfinite(scores))))
