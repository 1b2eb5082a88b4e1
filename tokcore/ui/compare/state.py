"""The Compare page's inputs."""

from pydantic import Field

from tokcore.compare.report import WeightedSurvival
from tokcore.compare.token_lists import ALL, Fate
from tokcore.ui.shell.state import PageState, TextState, TokenizerRef


class Listing(PageState):
    """Which tokens the table shows."""

    fate: Fate | None = None
    """Until it is chosen, the first that has any tokens."""
    group: str = Field(ALL, max_length=80)
    query: str = ""
    all_scripts: bool = False
    below: int = Field(0, ge=0, le=2)
    """0 if the table follows the first charts; more if it follows the further ones."""


class CorpusUsage(PageState):
    """A link carries this in place of the corpus."""

    digests: tuple[str, str]
    usage: WeightedSurvival


class CompareState(TextState):
    base: TokenizerRef = "llama3"
    other: TokenizerRef = "llama4"
    listing: Listing = Listing()
    corpus_usage: CorpusUsage | None = None

    def swap(self) -> None:
        self.base, self.other = self.other, self.base
