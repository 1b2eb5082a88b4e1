"""The Languages page's inputs."""

from typing import Annotated, Literal

from pydantic import Field

from tokcore.languages.names import ENGLISH
from tokcore.ui.shell.default_tokenizers import opening_lineup
from tokcore.ui.shell.state import AttachedFile, PageState, TokenizerRef

MAX_SHOWN = 5


class LanguagesState(PageState):
    tokenizers: list[TokenizerRef] = Field(default_factory=opening_lineup)
    source: Literal["passage", "flores", "files"] = "passage"
    files: list[AttachedFile] = Field([])
    sentences: AttachedFile | None = None
    """What a link holds instead of the files, whose other columns and rows are not shown."""
    encoding: str | None = None
    reference: str = ENGLISH
    languages: list[str] = Field(["hin_Deva"], max_length=MAX_SHOWN)
    """The highlighted ones."""
    window: Annotated[int, Field(gt=0, le=10**8)] | Literal["model"] = 128_000
    ranked_by: int = Field(0, ge=0)
    """An index into `tokenizers`, since a link may give them other names."""
    sentence: int = Field(1, ge=1)
