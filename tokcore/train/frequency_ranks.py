"""The char and word modes: a corpus's tokens, ranked by how often they occur."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from tokcore.documents.holdout import passages
from tokcore.errors import refusing
from tokcore.formats.built_vocabulary import mode_stages
from tokcore.report import Progress
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.segmenters import MAX_WORD_CHARACTERS, open_segmenter
from tokcore.tokenizer.stages import word_splitter
from tokcore.train.recipe import Recipe

# BERT's pipeline leaves these characters as they are, and always cuts around them.
_COMMON_HAN = "\u4e00-\u9fff"
_CHARACTERS_AND_RUNS = re.compile(rf"[{_COMMON_HAN}]|[^{_COMMON_HAN} \t\r\n]+")
PLAIN_HAN = re.compile(rf"[{_COMMON_HAN}]+")
_CHARACTERS_A_STEP = {"char": 200_000, "word": 20_000}


def ranked_tokens(
    batches: Iterable[tuple[Sequence[str], float]], recipe: Recipe, progress: Progress
) -> list[str]:
    """Each batch of texts comes with the share of the corpus that is read once it is done."""
    by_word = recipe.mode == "word"
    segment = (
        open_segmenter(recipe.segmenter, recipe.dictionary)
        if by_word
        else _CHARACTERS_AND_RUNS.findall
    )
    runs: Counter[str] = Counter()
    for texts, done in _steps(batches, _CHARACTERS_A_STEP[recipe.mode]):
        with refusing(f"{recipe.label} cannot segment the corpus"):
            runs.update(chain.from_iterable(map(segment, texts)))
        progress(done, "counting words" if by_word else "counting characters")
    # Only the distinct runs go through the real pipeline, which is far slower than counting.
    cut = word_splitter(Pipeline({}, **mode_stages(recipe.mode, recipe.lowercase)))
    counts: Counter[str] = Counter()
    for run, times in runs.items():
        for token in (run,) if PLAIN_HAN.fullmatch(run) else cut(run):
            counts[token] += times
    tokens = (token for token in by_frequency(counts) if len(token) <= MAX_WORD_CHARACTERS)
    return list(dict.fromkeys([*recipe.special_tokens, *tokens]))


def by_frequency(counts: Mapping[str, int]) -> list[str]:
    """Ties go by code point, so the order of the corpus does not matter."""
    return sorted(sorted(counts), key=counts.__getitem__, reverse=True)


def _steps(
    batches: Iterable[tuple[Sequence[str], float]], characters: int
) -> Iterator[tuple[list[str], float]]:
    """The batches in smaller steps, so that a slow segmenter still reports and can be stopped."""
    before = 0.0
    for texts, done in batches:
        total, seen = max(sum(map(len, texts)), 1), 0
        step: list[str] = []
        reported = 0
        for passage in passages(texts, characters):
            step.append(passage)
            seen += len(passage)
            if seen - reported >= characters:
                yield step, before + (done - before) * seen / total
                step, reported = [], seen
        yield step, done
        before = done
