"""The Inspect page's inputs."""

from pydantic import Field

from tokcore.ui.shell.state import TextState, TokenizerRef


class InspectState(TextState):
    tokenizer: TokenizerRef = "llama3"
    word: str = "Unbelievably"
    query: str = ""
    script: str | None = Field(None, max_length=80)
