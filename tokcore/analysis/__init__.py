"""The efficiency report: where tokens are wasted, what that costs, and what to use."""

from typing import TYPE_CHECKING

from tokcore.lazy import lazy_exports

if TYPE_CHECKING:
    from tokcore.analysis.efficiency import analyze

__all__ = ["analyze"]

# The dashboard imports `needs` before its first split is on screen, and nothing else of this.
__getattr__ = lazy_exports(__name__, {"analyze": "efficiency"})
