"""The steps of an edit so far: undo, replay, reports and saving."""

from __future__ import annotations

import copy
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from tokcore.catalog import load
from tokcore.edit.dispatch import apply_step
from tokcore.edit.draft import Draft
from tokcore.edit.draft_reader import parts_to_edit, read_draft
from tokcore.edit.id_map import IdMap, map_ids
from tokcore.edit.library_objects import as_library_object, snapshot
from tokcore.edit.model_export import export_model
from tokcore.edit.reports import Change, EditReport, TextEffect
from tokcore.edit.spelling import SpellingConverter
from tokcore.edit.steps import DeleteMerges, DeleteOverlap, EditRecipe, Step, as_recipe
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError, refusing
from tokcore.formats import matches_digest
from tokcore.formats.library_objects import engine_of, spec_parts
from tokcore.inspection.edit_base import ID_MAP_FILE, public_base, remember_base
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.loss import Loss
from tokcore.tokenizer.transformers_classes import GENERIC_CLASS, class_keeps_ids, named_class
from tokcore.util.output import write_folder
from tokcore.util.wording import counted
from tokcore.weights.files import ModelFiles
from tokcore.weights.reports import SavedModel
from tokcore.weights.sources import WeightsSource, open_model, own_model
from tokcore.weights.writer import check_model_folder


class _Done(NamedTuple):
    step: Step
    change: Change
    version: Version


class History:
    """A step that fails changes nothing. The source is never changed."""

    def __init__(self, tokenizer: Any) -> None:
        self._library_object = None if engine_of(tokenizer) is None else snapshot(tokenizer)
        self._loaded = loaded = load(tokenizer) if self._library_object is None else None
        parts, merges = (spec_parts(tokenizer), None) if loaded is None else parts_to_edit(loaded)
        self._name, spec, config, templates = parts
        with refusing(f"{self._name} cannot be edited"):
            draft = read_draft(self._name, spec, config, merges)
        self._notes = []
        if loaded and (reason := loaded.why_spec_is_inexact):
            self._notes.append(f"The edit starts from the closest tokenizer.json, because {reason}")
        if (unusable := len(spec["model"].get("merges", ())) - len(draft.merges)) > 0:
            self._notes.append(f"Left out: {counted(unusable, 'dangling or repeated merge')}.")
        name = self._name.rpartition("/")[2].removesuffix("-edited") + "-edited"
        as_it_is = None if self._notes else loaded
        self._first = Version(name, draft, draft, SpellingConverter(draft), templates, as_it_is)
        self._done: tuple[_Done, ...] = ()
        self._saved: tuple[Version, SavedModel] | None = None

    @property
    def source(self) -> Tokenizer:
        """What the edit started from, as a tokcore Tokenizer."""
        return self._loaded or self._first.tokenizer.renamed(self._name)

    @property
    def version(self) -> Version:
        return self._done[-1].version if self._done else self._first

    @property
    def tokenizer(self) -> Tokenizer:
        """The result so far, as a tokcore Tokenizer."""
        result = self.version.tokenizer
        if self._done and self._loaded:
            remember_base(result, self._loaded)
        return result

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple(done.change for done in self._done)

    def apply(self, step: Step) -> Change:
        version, change = apply_step(self.version, step)
        self._done += (_Done(step, change, version),)
        return change

    def copy(self) -> Self:
        """A cheap copy to try steps on."""
        return copy.copy(self)

    def unedited(self) -> Self:
        """A copy without the steps."""
        first = self.copy()
        first._done = ()
        return first

    def undo(self) -> Change:
        """Undo the last step, and return its `Change`."""
        if not self._done:
            raise TokcoreError("There is no step to undo.")
        *earlier, last = self._done
        self._done = tuple(earlier)
        return last.change

    def recipe(self) -> EditRecipe:
        steps = tuple(done.step for done in self._done)
        return EditRecipe(source=self._name, digest=self.source.digest, steps=steps)

    def replay(
        self,
        recipe: EditRecipe | Mapping[str, Any] | str | os.PathLike[str],
        encoding: str | None = None,
    ) -> tuple[Change, ...]:
        """Apply all the steps of a recipe, given as itself, a dict or a file; or none of them."""
        recipe = as_recipe(recipe, encoding)
        trial = self.copy()
        other_files = recipe.digest and not matches_digest(self.source.source, recipe.digest)
        for number, step in enumerate(recipe.steps, 1):
            if other_files and isinstance(step, DeleteOverlap | DeleteMerges) and not step.made_on:
                # The step cannot be checked or recomputed, so its label says what it holds.
                held = f"the overlap of {recipe.source} and {step.other}"
                step = step.model_copy(update={"other": held})
            try:
                trial.apply(step)
            except TokcoreError as error:
                raise TokcoreError(f"Step {number} of the recipe: {error}") from None
        if other_files:
            note = (
                f"The recipe was made for a different tokenizer ({recipe.source}), so results may "
                "differ."
            )
            self._notes = [*self._notes, note]
        start, self._done = len(self._done), trial._done
        return self.changes[start:]

    def report(self, texts: str | Sequence[str] = ()) -> EditReport:
        """What all the steps did, and their effect on these texts."""
        draft, ends = self.version.draft, (self._first, self.version)
        texts = [texts] if isinstance(texts, str) else texts
        return EditReport(
            tokenizer=self._name,
            size_before=len(self._first.draft),
            size_after=len(draft),
            moved_ids=int(((draft.source_ids >= 0) & (draft.source_ids != draft.ids)).sum()),
            changes=self.changes,
            notes=(*self._notes, *_class_notes(draft)),
            effect=TextEffect.of([_cost(v.tokenizer, texts) for v in ends]) if any(texts) else None,
            model=self._saved[1] if self._saved and self._saved[0] is self.version else None,
        )

    def id_map(self) -> IdMap:
        source = public_base(self._loaded) if self._loaded else None
        return map_ids(self._first.draft, self.version.draft).model_copy(update={"source": source})

    def updated_tokenizer(self) -> Any:
        """The result, as the same kind of object that the editor was given."""
        if self._library_object is None:
            return self.tokenizer
        return as_library_object(self._library_object, self.version.draft)

    def export(self) -> dict[str, bytes]:
        """The files that `save_tokenizer` writes."""
        return self.tokenizer.export() | {ID_MAP_FILE: self.id_map().model_dump_json().encode()}

    def save_tokenizer(self, path: str | os.PathLike[str] = "updated_tokenizer") -> Path:
        """Write the result with its config, chat template and id map: all files, or none."""
        with refusing(f"{path} cannot be written"):
            path = Path(path).expanduser()
            # New files beside the source's would be loaded in its place from then on.
            if self._done and self._source_is_in(path):
                raise TokcoreError(f"{path} holds the source tokenizer; choose a new folder.")
        return write_folder(path, self.export())

    def save_model(
        self,
        path: str | os.PathLike[str],
        weights: WeightsSource | None = None,
        *,
        progress: Progress | None = None,
    ) -> Path:
        """Write the model for the edited tokenizer, with that tokenizer: all files, or none.

        `weights` is the model's folder or Hub id. `report().model` then has the size saved.
        """
        version, folder = self.version, Path(path).expanduser()
        check_model_folder(folder)
        files = self.open_weights(weights)
        new_stages = version.draft.pipeline.input_steps != version.base.pipeline.input_steps
        saved = export_model(
            folder, files, self.source, self.id_map(), self.export(), progress, new_stages
        )
        self._saved = version, saved
        return folder

    def open_weights(self, weights: WeightsSource | None = None) -> ModelFiles:
        """A model's files; by default, those of the folder or Hub id that the source came from."""
        if weights is None:
            weights = getattr(self._library_object, "name_or_path", "") or own_model(self.source)
        return open_model(weights)

    def _source_is_in(self, folder: Path) -> bool:
        if self._loaded is None:
            origin = getattr(self._library_object, "name_or_path", "")
            return bool(origin) and Path(origin).resolve() == folder.resolve()
        name, data = max(self._loaded.source.files.items(), key=lambda file: len(file[1]))
        return (folder / name).is_file() and (folder / name).read_bytes() == data


def _cost(tokenizer: Tokenizer, texts: Sequence[str]) -> tuple[int, Loss]:
    measured = tokenizer.measure(texts)
    return measured.tokens, measured.loss


def _class_notes(draft: Draft) -> list[str]:
    name = named_class(draft.config)
    if not name or class_keeps_ids(draft.pipeline, draft.config, draft.row_of):
        return []
    return [
        f"Saving changes tokenizer_class from {name} to {GENERIC_CLASS}, "
        "because transformers might give different ids with the old class."
    ]
