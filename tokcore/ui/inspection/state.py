"""The Inspect page's inputs."""

from pydantic import Field

from tokcore.ui.shell.state import TextState, TokenizerRef


class InspectState(TextState):
    tokenizer: TokenizerRef = "llama3"
    base: TokenizerRef = ""
    """What the tokenizer was edited from."""
    word: str = "Unbelievably"
    query: str = ""
    weights: str = Field("", max_length=200)
    """The Hub id of the model to find under-trained tokens in."""
    script: str | None = Field(None, max_length=80)
