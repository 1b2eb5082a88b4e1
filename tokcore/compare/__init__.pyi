from .comparison import Comparison as Comparison
from .comparison import compare_tokenizers as compare_tokenizers
from .report import ComparisonReport as ComparisonReport
