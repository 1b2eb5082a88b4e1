"""What the Edit page shows, and its link carries."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, model_validator

from tokcore.edit.reports import SizeCurve
from tokcore.edit.steps import LATEST_REVISION, MAX_NEW_TOKENS, Characters, Revision, Step
from tokcore.ui.compare.state import Listing
from tokcore.ui.shell.state import AttachedFile, TextState, TokenizerRef

MAX_STEPS = 100

Action = Literal["add", "extend", "delete", "trim", "marks", "recipe"]
Deletion = Literal[
    "tokens", "containing", "script", "pattern", "rarest", "overlap", "merges", "under_trained"
]


class EditState(TextState):
    tokenizer: TokenizerRef = "llama3"
    steps: list[Step] = Field([], max_length=MAX_STEPS)
    """The applied steps."""
    action: Action | None = "add"
    """The kind of step that is previewed."""
    revision: Revision = LATEST_REVISION
    """The rules for the previewed step."""

    addition: Literal["words", "tokens", "merges"] = "words"
    to_add: str = "rarer\nMorgen\n早上好"
    skip_refused: bool = False

    deletion: Deletion = "tokens"
    to_delete: str = ""
    scripts: list[str] = Field([])
    pattern: str = ""
    k: Annotated[int, Field(ge=1, le=10**9)] = 1000
    rarest_by: Literal["ranks", "corpus"] = "ranks"
    exclude: str = ""
    other: TokenizerRef = ""

    corpus_from: Literal["files", "text"] = "files"
    target: Literal["coverage", "size"] = "coverage"
    coverage: Annotated[float, Field(gt=0, le=100)] = 100.0
    size: Annotated[int, Field(ge=1, le=10**9)] = 32_000
    keep: list[str] = Field([])
    characters: Characters = "all"
    count: Annotated[int, Field(ge=1, le=MAX_NEW_TOKENS)] = 500
    mark_scripts: list[str] = Field([])

    # A link never holds a corpus, only the step and the curve that were computed from it.
    from_corpus: Step | None = None
    curve: SizeCurve | None = None

    recipe: list[AttachedFile] = Field([])
    weights: str = Field("", max_length=200)
    """A model's Hub id; empty for the tokenizer's own."""
    weights_config: list[AttachedFile] = Field([])
    listing: Listing = Listing()

    @model_validator(mode="before")
    @classmethod
    def _first_revision_for_old_links(cls, fields: Any, info: ValidationInfo) -> Any:
        """Only links of the first release hold both of these texts, and they name no revision."""
        if info.context and isinstance(fields, dict) and {"to_add", "to_delete"} <= fields.keys():
            return {"revision": 1} | fields
        return fields
