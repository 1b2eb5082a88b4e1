from .explanation import explain_split as explain_split
from .report import InspectionReport as InspectionReport
from .report import inspect_tokenizer as inspect_tokenizer
