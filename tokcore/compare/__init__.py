"""The diff of two tokenizers, and the health of one."""

from typing import TYPE_CHECKING

from tokcore.lazy import lazy_exports

if TYPE_CHECKING:
    from tokcore.compare.comparison import Comparison, compare_tokenizers
    from tokcore.compare.explaining import explain_split
    from tokcore.compare.inspection import InspectionReport, inspect_tokenizer
    from tokcore.compare.report import ComparisonReport

__all__ = [
    "Comparison",
    "ComparisonReport",
    "InspectionReport",
    "compare_tokenizers",
    "explain_split",
    "inspect_tokenizer",
]

# Comparing does not pay for importing what inspects, nor the other way round.
_HOMES = {
    "Comparison": "comparison",
    "ComparisonReport": "report",
    "InspectionReport": "inspection",
    "compare_tokenizers": "comparison",
    "explain_split": "explaining",
    "inspect_tokenizer": "inspection",
}

__getattr__ = lazy_exports(__name__, _HOMES)
