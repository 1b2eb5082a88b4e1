"""Each language's tokens and loss under one tokenizer: all the encoding that a report needs."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tokcore.catalog import title
from tokcore.languages.names import ENGLISH, find_language
from tokcore.languages.parallel import ParallelText
from tokcore.languages.passage import passage, passage_languages
from tokcore.report import Progress
from tokcore.tokenizer import TokenCounter
from tokcore.tokenizer.loss import Loss
from tokcore.util.cancellation import CancellableThreads

_CHARACTERS_A_JOB = 500_000


class Total(NamedTuple):
    tokens: int = 0
    characters: int = 0
    loss: Loss = Loss()


# The efficiency report asks for the same few at each change of its text.
_passage_totals: WeakKeyDictionary[TokenCounter, dict[str, Total]] = WeakKeyDictionary()


def total_by_language(
    tokenizer: TokenCounter, text: ParallelText, progress: Progress | None = None
) -> dict[str, Total]:
    jobs = [(key, part) for key, lines in text.sentences.items() for part in _parts(lines)]
    totals = dict.fromkeys(text.sentences, Total())
    # The engine is built at its first use, which should happen once.
    tokenizer.count("")
    pool = CancellableThreads(min(os.cpu_count() or 1, 8))
    try:
        results = pool.map(lambda job: _total(tokenizer, job[1]), jobs)
        for done, ((key, _), part) in enumerate(zip(jobs, results, strict=True), 1):
            tokens, characters, loss = totals[key]
            totals[key] = Total(
                tokens + part.tokens, characters + part.characters, loss + part.loss
            )
            if progress:
                progress(done / len(jobs), f"{title(tokenizer.name)}, {text.name_of(key)}")
    finally:
        pool.shutdown(cancel_futures=True)
    return totals


def estimate_premium(tokenizer: TokenCounter, language: str) -> float | None:
    """The premium over English on the built-in passage; None if absent from it, or lossy."""
    code = find_language(language)
    if code is None or code not in passage_languages():
        return None
    known = _passage_totals.setdefault(tokenizer, {})
    for missing in {code, ENGLISH} - known.keys():
        known[missing] = _total(tokenizer, passage(missing))
    own, english = known[code], known[ENGLISH]
    return None if own.loss.lossy or english.loss.lossy else own.tokens / english.tokens


def _total(tokenizer: TokenCounter, lines: Sequence[str]) -> Total:
    tokens, loss = tokenizer.count_with_loss(lines)
    return Total(tokens, sum(map(len, lines)), loss)


def _parts(lines: Sequence[str]) -> Iterator[Sequence[str]]:
    step = max(1, len(lines) * _CHARACTERS_A_JOB // sum(map(len, lines)))
    return (lines[start : start + step] for start in range(0, len(lines), step))
