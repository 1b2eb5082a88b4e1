"""The inputs of the efficiency report."""

import hashlib
from collections.abc import Sequence

from pydantic import ConfigDict, Field

from tokcore.analysis.needs import Needs
from tokcore.catalog.prices import ModelChoice
from tokcore.tokenizer import TokenCounter
from tokcore.ui.shell.state import PageState, TokenizerRef


class ReportOptions(Needs, PageState):
    model_config = ConfigDict(frozen=False)

    models: dict[TokenizerRef, ModelChoice] = Field(default_factory=dict)
    english: str = ""
    english_of: str = ""
    """The digest of the text that `english` translates."""
    trained_on: str = ""
    """The digest of the text for which training was asked, so that typing never starts it."""
    lit_tokenizer: str | None = None
    lit_kind: str | None = None

    @property
    def needs(self) -> Needs:
        return Needs(**{name: getattr(self, name) for name in Needs.model_fields})

    @property
    def request_needs(self) -> Needs:
        """A chat request is always a model's input, whatever use case was chosen for texts."""
        return self.needs.model_copy(update={"use_case": "inference"})

    def choices_for(self, tokenizers: Sequence[TokenCounter]) -> dict[str, ModelChoice]:
        return {
            each.name: self.models[each.name] for each in tokenizers if each.name in self.models
        }

    def english_for(self, text: str) -> str:
        """Empty if the English version was given for another text."""
        return self.english if self.english and self.english_of == mark_of(text) else ""


def mark_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]
