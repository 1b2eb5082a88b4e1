"""The efficiency report: where tokens are wasted, what that costs, and what to use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokcore.analysis.efficiency import analyze

__all__ = ["analyze"]


def __getattr__(name: str) -> object:
    # The dashboard imports `needs` before its first split is on screen, and nothing else of this.
    if name != "analyze":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("tokcore.analysis.efficiency").analyze
