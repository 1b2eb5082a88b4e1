"""The Tokenizer that every format loads into, with its pipeline, vocabulary and splits."""

from tokcore.tokenizer.counter import CountedText, Markers, TokenCounter
from tokcore.tokenizer.engine import Batch
from tokcore.tokenizer.loss import Loss
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.source import Choice, LoadOptions, Origin, SourceFiles
from tokcore.tokenizer.split import Split
from tokcore.tokenizer.tokenizer import Tokenizer
from tokcore.tokenizer.vocabulary import Kind, Vocabulary

__all__ = [
    "Batch",
    "Choice",
    "CountedText",
    "Kind",
    "LoadOptions",
    "Loss",
    "Markers",
    "Origin",
    "Pipeline",
    "SourceFiles",
    "Split",
    "TokenCounter",
    "Tokenizer",
    "Vocabulary",
]
