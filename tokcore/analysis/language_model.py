"""Scores a text against py3langid's naive Bayes model of byte n-grams."""

from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray
from py3langid.langid import MODEL_DIR, MODEL_FILE, visit_counts
from py3langid.modelio import load_model

from tokcore.errors import TokcoreError
from tokcore.util.home import cache_folder
from tokcore.util.output import staged_folder


@dataclass(frozen=True)
class LanguageModel:
    weights: NDArray[np.float16]
    """The log probability of each n-gram (row) in each language (column)."""
    priors: NDArray[np.float32]
    codes: NDArray[np.str_]
    moves: NDArray[Any]
    row_starts: NDArray[Any]
    features: NDArray[Any]
    """With `moves` and `row_starts`, the automaton that finds the n-grams."""

    def score(self, data: bytes) -> tuple[NDArray[np.float32], float]:
        """Each language's log probability, and the weight of the n-grams that were found."""
        found = visit_counts(self.moves.data, self.row_starts.data, self.features.data, data) or {}
        counts = np.log1p(np.fromiter(found.values(), np.float32, len(found)))
        rows = self.weights[np.fromiter(found, np.intp, len(found))]
        return counts @ rows.astype(np.float32) + self.priors, float(counts.sum())


@cache
def language_model() -> LanguageModel:
    """Unpacking takes most of a second and 100 MB, so the arrays are cached and memory-mapped."""
    folder = cache_folder() / f"py3langid-{version('py3langid')}"
    files = [f"{field.name}.npy" for field in fields(LanguageModel)]
    with suppress(OSError, ValueError, EOFError):
        return LanguageModel(*(np.asarray(np.load(folder / file, "r")) for file in files))
    weights, priors, codes, moves, rows, features = load_model(MODEL_DIR / MODEL_FILE)
    starts = np.asarray(rows, np.int32) << 8
    arrays: list[Any] = list(map(np.asarray, (weights, priors, codes, moves, starts, features)))
    with suppress(TokcoreError), staged_folder(folder) as draft:
        for file, array in zip(files, arrays, strict=True):
            np.save(draft / file, array)
    return LanguageModel(*arrays)
