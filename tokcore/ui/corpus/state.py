"""The inputs of the Corpus page."""

from pydantic import Field

from tokcore.catalog.prices import ModelChoice
from tokcore.corpus.report import CorpusReport
from tokcore.ui.shell.state import PageState, TokenizerRef


class CorpusState(PageState):
    tokenizers: list[TokenizerRef] = Field(["o200k_base", "llama3"])
    window: str | None = None
    by: str | None = None
    models: dict[str, ModelChoice] = Field({})
    special_markers: bool = False
    excerpts: bool = False
    all_models: bool = False
    report: CorpusReport | None = None
    """A link carries this, and never the corpus."""
    counted_here: bool = False

    @property
    def shared_report(self) -> CorpusReport | None:
        return None if self.counted_here else self.report
