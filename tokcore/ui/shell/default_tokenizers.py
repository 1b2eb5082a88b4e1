"""The tokenizers that a page opens with, and what replaces one that cannot be downloaded."""

import os
from collections.abc import Sequence
from contextlib import suppress

from tokcore.errors import TokcoreError
from tokcore.ui.shell.loading import public_loading

# Llama is installed, so the first screen has a result while the others download.
_TODAYS_MODELS = ("gpt-5", "gemma3", "qwen3", "llama4")
_SPARES = ("llama3", "llama4", "cl100k_base", "o200k_base", "bert")


def opening_lineup() -> list[str]:
    """Analyze's first tokenizers: the operator's TOKCORE_LINEUP, else today's models."""
    named = [name.strip() for name in os.environ.get("TOKCORE_LINEUP", "").split(",")]
    return list(filter(None, named)) or list(_TODAYS_MODELS)


class Defaults:
    """The tokenizers in one picker that the page chose. The visitor's own choices never change."""

    def __init__(self, wanted: Sequence[str]) -> None:
        self.reset(wanted)

    def reset(self, wanted: Sequence[str]) -> None:
        self.wanted, self.refs = set(wanted), set(wanted)
        self.missing: list[str] = []

    def settle(self, chosen: Sequence[str]) -> list[str]:
        """`chosen`, with each failed default replaced by a fallback, if one is left."""
        spares = (ref for ref in _SPARES if ref not in chosen and not _has_failed(ref))
        settled = []
        for ref in chosen:
            if not (ref in self.refs and _has_failed(ref)):
                settled.append(ref)
                continue
            if ref in self.wanted:
                self.missing.append(ref)
            if spare := next(spares, None):
                self.refs.add(spare)
                settled.append(spare)
        self.refs &= set(settled)
        return settled


def _has_failed(ref: str) -> bool:
    """False while too many others are loading for it to start."""
    with suppress(TokcoreError):
        return public_loading(ref).failed
    return False
