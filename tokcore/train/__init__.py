"""New vocabularies, and whether a tokenizer fits a model."""

from typing import TYPE_CHECKING

from tokcore.lazy import lazy_exports

if TYPE_CHECKING:
    from tokcore.train.build import build_vocab, train_sizes
    from tokcore.train.check import check_model
    from tokcore.train.fit import measure_fit, measure_sizes
    from tokcore.train.holdout import hold_out
    from tokcore.train.recipe import Recipe

__all__ = [
    "Recipe",
    "build_vocab",
    "check_model",
    "hold_out",
    "measure_fit",
    "measure_sizes",
    "train_sizes",
]

# Imported on first use: checking a model or holding text out needs no trainer.
_HOMES = {
    "Recipe": "recipe",
    "build_vocab": "build",
    "check_model": "check",
    "hold_out": "holdout",
    "measure_fit": "fit",
    "measure_sizes": "fit",
    "train_sizes": "build",
}

__getattr__ = lazy_exports(__name__, _HOMES)
