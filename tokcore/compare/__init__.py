"""The diff of two tokenizers, and the health of one."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokcore.compare.comparison import Comparison, compare_tokenizers
    from tokcore.compare.explaining import explain_split
    from tokcore.compare.health import check_health
    from tokcore.compare.inspection import InspectionReport, inspect_tokenizer
    from tokcore.compare.report import ComparisonReport

__all__ = [
    "Comparison",
    "ComparisonReport",
    "InspectionReport",
    "check_health",
    "compare_tokenizers",
    "explain_split",
    "inspect_tokenizer",
]

# Comparing does not pay for importing what inspects, nor the other way round.
_HOMES = {
    "Comparison": "comparison",
    "ComparisonReport": "report",
    "InspectionReport": "inspection",
    "check_health": "health",
    "compare_tokenizers": "comparison",
    "explain_split": "explaining",
    "inspect_tokenizer": "inspection",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
