"""The inputs of the Analyze page."""

from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, field_serializer

from tokcore.catalog import DEFAULT_LINEUP
from tokcore.tokenizer import Markers
from tokcore.ui.analyze.efficiency.state import ReportOptions
from tokcore.ui.shell.folders import read_sample
from tokcore.ui.shell.state import TextState, TokenizerRef

MODES = {"text": "Text", "chat": "Chat", "ids": "Token ids"}
USUAL_WINDOW = 128_000
LONGEST_WINDOW = 10**8


class AnalyzeState(TextState):
    tokenizers: list[TokenizerRef] = Field(default_factory=lambda: list(DEFAULT_LINEUP))
    mode: Literal["text", "chat", "ids"] = "text"
    show_ids: bool = False
    show_spaces: bool = False
    special_markers: bool = False
    window: Literal["usual", "own", "typed"] = "usual"
    typed_window: int = Field(8192, ge=1, le=LONGEST_WINDOW)
    chat: str = read_sample("chat")
    generation_prompt: bool = False
    ids: str = "[15571, 6693, 11, 1917, 0]"
    report: ReportOptions = Field(default_factory=ReportOptions)

    @field_serializer("report", mode="wrap")
    def _about_this_text(self, report: ReportOptions, dump: SerializerFunctionWrapHandler) -> Any:
        return dump(report.about(self.text))

    def drop_stale_models(self) -> None:
        """A model leaves with its tokenizer, or a link would carry an upload that was taken off."""
        models = self.report.models
        self.report.models = {ref: models[ref] for ref in models if ref in self.tokenizers}

    @property
    def markers(self) -> Markers:
        return "special" if self.special_markers else "text"
