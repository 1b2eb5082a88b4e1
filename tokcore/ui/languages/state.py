"""The Languages page's inputs."""

from typing import Annotated, Literal

from pydantic import Field

from tokcore.catalog import DEFAULT_LINEUP
from tokcore.languages.names import ENGLISH
from tokcore.ui.shell.state import AttachedFile, PageState, TokenizerRef

MAX_SHOWN = 5


class LanguagesState(PageState):
    tokenizers: list[TokenizerRef] = Field(list(DEFAULT_LINEUP))
    source: Literal["passage", "flores", "files"] = "passage"
    files: list[AttachedFile] = Field([])
    encoding: str | None = None
    reference: str = ENGLISH
    languages: list[str] = Field(["hin_Deva"], max_length=MAX_SHOWN)
    """Those that are looked at closely."""
    window: Annotated[int, Field(gt=0, le=10**8)] | Literal["model"] = 128_000
    ranked_by: int = Field(0, ge=0)
    """A place in `tokenizers`, since a link may give them other names."""
    sentence: int = Field(1, ge=1)
