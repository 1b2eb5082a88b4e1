"""The steps of an edit. Each is self-contained, so a recipe replays without its corpus."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, NonNegativeInt
from pydantic_core import to_json

from tokcore.edit.reports import StageLimit
from tokcore.errors import TokcoreError, refusing
from tokcore.report import Frozen
from tokcore.util.text import decode_text
from tokcore.util.validation import Location, dotted, validating
from tokcore.vocabulary.token_rules import Rule

MAX_NEW_TOKENS = 100_000

Form = Literal["auto", "text", "stored", "label"]
r"""How tokens are written: as plain text (` the`), as stored (`Ġthe`), or as tables show them.

`auto` and `label` accept all three. They differ on `\n`, which `label` first reads as a line break.
"""

Characters = Literal["all", "corpus", "none"]
"""The single characters to keep, so that text does not turn into unknown tokens."""

Counts = dict[str, Annotated[NonNegativeInt, Field(lt=2**53)]]
"""How often a corpus uses each token, by stored spelling."""

Merge = tuple[str, str]

Revision = Literal[1, 2]
"""The rules that a step was made under, which it keeps so that it replays to the same result.

Revision 1 joins the words of a phrase if the vocabulary drops spaces, builds every new BPE
token with merges from the left, and learns from a corpus without the vocabulary's rules.
"""
LATEST_REVISION: Revision = 2


class _Strict(Frozen):
    model_config = ConfigDict(extra="forbid")


class TypedStep(_Strict):
    """A step that holds tokens as the user typed them."""

    revision: Revision = 1


class _AgainstVocabulary(_Strict):
    vocab: tuple[str, ...]
    """The stored spellings that the other vocabulary also has."""
    other: str = "the other vocabulary"
    made_on: str | None = None
    """A digest of the vocabulary that `vocab` was selected from."""
    other_source: str | None = None
    """The other's built-in name or Hub id, to select from a different vocabulary."""
    other_commit: str | None = None


class DeleteTokens(TypedStep):
    op: Literal["delete_tokens"] = "delete_tokens"
    tokens: tuple[str, ...]
    form: Form = "auto"


class DeleteContaining(TypedStep):
    op: Literal["delete_containing"] = "delete_containing"
    tokens: tuple[str, ...]
    form: Form = "auto"


class DeleteScripts(_Strict):
    op: Literal["delete_scripts"] = "delete_scripts"
    scripts: tuple[str, ...]


class DeletePattern(_Strict):
    op: Literal["delete_pattern"] = "delete_pattern"
    pattern: Annotated[str, Field(min_length=1, max_length=2000)]
    stored: bool = False


class DeleteOverlap(_AgainstVocabulary):
    op: Literal["delete_overlap"] = "delete_overlap"


class DeleteMerges(_AgainstVocabulary):
    op: Literal["delete_merges"] = "delete_merges"


class DeleteRarest(TypedStep):
    op: Literal["delete_rarest"] = "delete_rarest"
    k: NonNegativeInt
    exclude: tuple[str, ...] = ()
    characters: Characters = "none"
    counts: Counts | None = None


class DeleteUnderTrained(_Strict):
    op: Literal["delete_under_trained"] = "delete_under_trained"
    weights: str
    """The name of the model that the candidates were found in."""
    tokens: tuple[str, ...]
    """The candidates to delete, as stored."""
    kept_pieces: NonNegativeInt = 0
    """How many others were kept because common words are merged from them."""
    kept_characters: NonNegativeInt = 0


class Trim(_Strict):
    op: Literal["trim"] = "trim"
    size: Annotated[int, Field(gt=0)] | None = None
    coverage: Annotated[float, Field(gt=0, le=1)] | None = None
    keep: tuple[str, ...] = ()
    characters: Characters = "all"
    counts: Counts


class AddTokens(TypedStep):
    op: Literal["add_tokens"] = "add_tokens"
    tokens: Annotated[tuple[str, ...], Field(max_length=MAX_NEW_TOKENS)]
    form: Form = "auto"
    as_words: bool = False
    skip_refused: bool = False


class AddMerges(TypedStep):
    op: Literal["add_merges"] = "add_merges"
    merges: Annotated[tuple[Merge, ...], Field(max_length=MAX_NEW_TOKENS)]


class Extend(_Strict):
    op: Literal["extend"] = "extend"
    count: Annotated[int, Field(gt=0, le=MAX_NEW_TOKENS)]
    characters: tuple[str, ...] = ()
    """The corpus's characters that the vocabulary lacked, most frequent first."""
    merges: tuple[Merge, ...]
    """What training on the corpus learned, in order."""
    rules: tuple[Rule, ...] = ()
    """The vocabulary's rules, which training followed."""
    limits: tuple[StageLimit, ...] = ()

    @property
    def merges_wanted(self) -> int:
        """More than `count`, since some merges give a token that exists or cannot be added."""
        return self.count + self.count // 10 + 20

    def cut_to(self, count: int) -> Extend:
        """What training for fewer tokens would have learned."""
        fewer = self.model_copy(update={"count": count, "characters": self.characters[:count]})
        return fewer.model_copy(update={"merges": self.merges[: fewer.merges_wanted]})


class KeepMarks(_Strict):
    op: Literal["keep_marks"] = "keep_marks"
    scripts: Annotated[tuple[str, ...], Field(min_length=1, max_length=200)]


Step = Annotated[
    DeleteTokens
    | DeleteContaining
    | DeleteScripts
    | DeletePattern
    | DeleteOverlap
    | DeleteMerges
    | DeleteRarest
    | DeleteUnderTrained
    | Trim
    | AddTokens
    | AddMerges
    | Extend
    | KeepMarks,
    Field(discriminator="op"),
]


class EditRecipe(_Strict):
    """The steps of an edit, for `tokcore edit --recipe` and `Editor.replay`."""

    tokcore_recipe: Literal[1] = 1
    source: str | None = None
    """The name of the tokenizer that it was made on."""
    digest: str | None = None
    steps: tuple[Step, ...]

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude_none=True) + "\n"


def read_recipe(data: bytes, name: str, encoding: str | None = None) -> EditRecipe:
    with checked(f"{name} is not a recipe"):
        return EditRecipe.model_validate_json(decode_text(data, name, encoding))


def as_recipe(source: object, encoding: str | None = None) -> EditRecipe:
    if isinstance(source, EditRecipe):
        return source
    if isinstance(source, Mapping):
        # Through JSON, so that a dict is read by the same rules as a file.
        with refusing("The dict is not a recipe"):
            return read_recipe(to_json(dict(source)), "The dict")
    if not isinstance(source, str | os.PathLike):
        raise TokcoreError(
            f'A recipe is a file\'s path or a dict with "steps", not a {type(source).__name__}.'
        )
    with refusing(f"{source} cannot be read"):
        return read_recipe(Path(source).read_bytes(), str(source), encoding)


def checked(opening: str = "This step is not valid") -> AbstractContextManager[None]:
    return validating(opening, _field_name)


def _field_name(path: Location) -> str:
    """A recipe's steps count from 1, as they do in its report."""
    match path:
        case ("steps", int(index), _, field, *_):
            return f"{field} in step {index + 1}"
        case ("steps", int(index), *_):
            return f"step {index + 1}"
    return dotted(path)
