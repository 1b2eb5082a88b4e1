"""Whether a pipeline, or a vocabulary, splits Chinese into characters or into words."""

from collections.abc import Iterable
from typing import Literal

import regex

from tokcore.tokenizer.pipeline import Pipeline

Style = Literal["char", "word"]

SEGMENTER_STEP = "Segmenter"
"""The type of the pre-tokenizer step that stands for a word segmenter in a pipeline."""

HAN_RUN = regex.compile(r"[\p{Unified_Ideograph}]+")
_WORDS_SHARE = 0.05


def segmenter_of(pipeline: Pipeline) -> str | None:
    found = (step["name"] for step in pipeline.input_steps if step.get("type") == SEGMENTER_STEP)
    return next(found, None)


def splitting_style(pipeline: Pipeline) -> Style | None:
    """None for a model that finds its own pieces, as BPE and Unigram do."""
    if pipeline.model_type not in ("WordPiece", "WordLevel"):
        return None
    isolates = any(step.get("handle_chinese_chars") for step in pipeline.input_steps)
    return "char" if isolates else "word"


def chinese_entries(spellings: Iterable[str]) -> tuple[int, int]:
    """How many tokens are one Chinese character, and how many are a longer Chinese word."""
    lengths = list(map(len, filter(HAN_RUN.fullmatch, spellings)))
    return lengths.count(1), len(lengths) - lengths.count(1)


def vocabulary_style(spellings: Iterable[str]) -> Style | None:
    """None for a vocabulary without Chinese."""
    characters, words = chinese_entries(spellings)
    if not characters + words:
        return None
    return "word" if words > _WORDS_SHARE * (characters + words) else "char"
