"""What every format loads into."""

from tokcore.tokenizer.engine import Batch
from tokcore.tokenizer.loss import Loss
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.source import Choice, LoadOptions, Origin, SourceFiles
from tokcore.tokenizer.split import Split
from tokcore.tokenizer.tokenizer import Markers, Tokenizer
from tokcore.tokenizer.vocabulary import Kind, Vocabulary

__all__ = [
    "Batch",
    "Choice",
    "Kind",
    "LoadOptions",
    "Loss",
    "Markers",
    "Origin",
    "Pipeline",
    "SourceFiles",
    "Split",
    "Tokenizer",
    "Vocabulary",
]
