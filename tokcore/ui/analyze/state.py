"""The inputs of the Analyze page."""

from typing import Literal

from pydantic import Field

from tokcore.catalog import DEFAULT_LINEUP
from tokcore.tokenizer import Markers
from tokcore.ui.analyze.efficiency.state import ReportOptions
from tokcore.ui.shell.default_tokenizers import opening_lineup
from tokcore.ui.shell.folders import read_sample
from tokcore.ui.shell.state import PageState, TextState, TokenizerRef

MODES = {"text": "Text", "chat": "Chat", "ids": "Token ids"}
LINEUPS = {"Today's models": opening_lineup(), "Classic four": DEFAULT_LINEUP}
USUAL_WINDOW = 128_000
LONGEST_WINDOW = 10**8

Section = Literal[
    "models", "profile", "counts", "inefficiencies", "cost", "recommendation", "chunks"
]


class ChunkOptions(PageState):
    tokenizer: TokenizerRef = ""
    size: int = Field(512, ge=1, le=LONGEST_WINDOW)
    overlap: int = Field(0, ge=0, le=LONGEST_WINDOW)


class AnalyzeState(TextState):
    tokenizers: list[TokenizerRef] = Field(default_factory=opening_lineup)
    mode: Literal["text", "chat", "ids"] = "text"
    show_ids: bool = False
    show_spaces: bool = False
    special_markers: bool = False
    window: Literal["usual", "own", "typed"] = "usual"
    typed_window: int = Field(8192, ge=1, le=LONGEST_WINDOW)
    chat: str = read_sample("chat")
    generation_prompt: bool = False
    ids: str = "[15571, 6693, 11, 1917, 0]"
    section: Section | None = None
    chat_models: bool = False
    """Whether the Chat tab shows the table of models."""
    chunks: ChunkOptions = Field(default_factory=ChunkOptions)
    report: ReportOptions = Field(default_factory=ReportOptions)

    @property
    def markers(self) -> Markers:
        return "special" if self.special_markers else "text"
