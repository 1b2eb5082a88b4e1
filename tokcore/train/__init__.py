"""New vocabularies, and whether a tokenizer fits a model."""

from importlib import import_module
from typing import TYPE_CHECKING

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


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
