"""Applies an edit to the model that its tokenizer belongs to."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from tokcore.edit.id_map import IdMap
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer
from tokcore.weights.checkpoint import read_checkpoint
from tokcore.weights.files import ModelFiles
from tokcore.weights.reports import SavedModel
from tokcore.weights.rows import IdChanges
from tokcore.weights.writer import write_model


def export_model(
    folder: Path,
    files: ModelFiles,
    source: Tokenizer,
    id_map: IdMap,
    tokenizer_files: Mapping[str, bytes],
    progress: Progress | None,
    new_stages: bool,
) -> SavedModel:
    old_to_new, spelt_by = dict(id_map.old_to_new), {}
    for new in id_map.new_tokens:
        # A token that was deleted and added again still has its trained row.
        if (old_id := source.vocabulary.id_of.get(new.token)) is not None:
            old_to_new[old_id] = new.id
        else:
            spelt_by[new.id] = new.old_ids
    changes = IdChanges(id_map.embedding_rows, old_to_new, spelt_by)
    checkpoint = read_checkpoint(files, source)
    return write_model(folder, checkpoint, source, changes, tokenizer_files, progress, new_stages)
