"""The inputs of the efficiency report."""

import hashlib
from typing import Self

from pydantic import ConfigDict, Field

from tokcore.analysis.needs import Needs
from tokcore.catalog.prices import ModelChoice
from tokcore.ui.shell.state import PageState, TokenizerRef


class ReportOptions(Needs, PageState):
    model_config = ConfigDict(frozen=False)

    models: dict[TokenizerRef, ModelChoice] = Field(default_factory=dict)
    english: str = ""
    english_of: str = ""
    """The mark of the text that `english` translates; it is not applied to any other."""
    trained_on: str = ""
    """The mark of the text for which training was asked, so that typing never starts it."""
    lit_tokenizer: str | None = None
    lit_kind: str | None = None

    @property
    def needs(self) -> Needs:
        return Needs(**{name: getattr(self, name) for name in Needs.model_fields})

    def about(self, text: str) -> Self:
        """Without what was given for another text, which must not travel in a link to this one."""
        mark = mark_of(text)
        stale = [] if self.english_of == mark else ["english", "english_of"]
        stale += [] if self.trained_on == mark else ["trained_on"]
        return self.model_copy(update=dict.fromkeys(stale, ""))


def mark_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]
