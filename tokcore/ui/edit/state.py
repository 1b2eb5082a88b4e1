"""What the Edit page shows, and its link carries."""

from typing import Annotated, Literal

from pydantic import Field

from tokcore.edit.reports import SizeCurve
from tokcore.edit.steps import MAX_NEW_TOKENS, Characters, Step
from tokcore.ui.compare.state import Listing
from tokcore.ui.shell.state import AttachedFile, TextState, TokenizerRef

MAX_STEPS = 100

Action = Literal["add", "extend", "delete", "trim", "recipe"]
Deletion = Literal["tokens", "containing", "script", "pattern", "rarest", "overlap", "merges"]


class EditState(TextState):
    tokenizer: TokenizerRef = "llama3"
    steps: list[Step] = Field([], max_length=MAX_STEPS)
    """Those that are applied."""
    action: Action | None = "add"
    """The kind of step that is previewed."""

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

    # A corpus never travels in a link; what was made from it does.
    from_corpus: Step | None = None
    curve: SizeCurve | None = None

    recipe: list[AttachedFile] = Field([])
    listing: Listing = Listing()
