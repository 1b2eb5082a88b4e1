"""How well a vocabulary serves text that it was not built from, by size and by mode."""

from collections.abc import Sequence

from pydantic import Field

from tokcore.catalog import load
from tokcore.documents.holdout import hold_out
from tokcore.documents.sampling import sample_unordered
from tokcore.errors import TokcoreError
from tokcore.report import Frozen, Progress, part_of
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.segmenters import open_segmenter
from tokcore.train.recipe import MAX_SIZE, Recipe

MAX_TRAINING_CHARACTERS = 5_000_000
MAX_HELD_OUT_CHARACTERS = 200_000
_SMALLEST_STEP = 100
_STEPS = 8


class NothingToHoldOut(TokcoreError):
    """The corpus can be built from, but not measured on."""


class Fit(Frozen):
    size: int = Field(ge=1, le=10**9)
    """The vocabulary's real size, which is below the one asked for if the corpus ran out."""
    tokens: int
    tokens_per_100_chars: float
    coverage: float
    """The share of non-space characters that are neither unknown nor dropped."""
    unknown_rate: float
    """The share of tokens that are the unknown token."""
    lossy: bool


class Curve(Frozen):
    mode: str
    keeps_text: bool
    """Whether decoding gives case and white space back, as generation needs."""
    chosen: Fit
    """At the size that was asked for."""
    fits: tuple[Fit, ...] = Field(min_length=1)
    """By rising size."""


class HeldOut(Frozen):
    training_characters: int
    held_out_characters: int
    sampled: bool
    """Whether only a part of the corpus was used, to keep measuring quick."""
    curves: tuple[Curve, ...] = Field(min_length=1)
    """In the order of the recipes."""

    @property
    def most_compact(self) -> Curve | None:
        """Loss is never efficiency, so a lossy mode cannot win."""
        sound = [curve for curve in self.curves if not curve.chosen.lossy]
        return min(sound, key=lambda curve: curve.chosen.tokens, default=None)


def measure_fit(tokenizer: Tokenizer, texts: Sequence[str], characters: int | None = None) -> Fit:
    """`characters` is the length that the texts had, if spaces have been put between words."""
    batch, loss = tokenizer.measure(texts)
    tokens = len(batch.ids)
    return Fit(
        size=tokenizer.vocab_size,
        tokens=tokens,
        tokens_per_100_chars=100 * tokens / (characters or sum(map(len, texts)) or 1),
        coverage=1 - loss.share,
        unknown_rate=loss.unknown_tokens / max(tokens, 1),
        lossy=loss.lossy,
    )


def measure_sizes(
    texts: Sequence[str], recipes: Sequence[Recipe], size: int, progress: Progress | None = None
) -> HeldOut:
    """Train each recipe on nine tenths of the texts, at and around `size`, and try the rest."""
    whole, held_out = hold_out(texts)
    if not held_out:
        raise NothingToHoldOut("The corpus is too short to hold out any text for testing.")
    training = sample_unordered(whole, MAX_TRAINING_CHARACTERS)
    held_out = sample_unordered(held_out, MAX_HELD_OUT_CHARACTERS)
    curves = []
    for number, recipe in enumerate(recipes):
        part = part_of(progress, number / len(recipes), (number + 1) / len(recipes), recipe.label)
        curves.append(_curve(training, held_out, recipe, size, part))
    return HeldOut(
        training_characters=sum(map(len, training)),
        held_out_characters=sum(map(len, held_out)),
        sampled=len(training) < len(whole),
        curves=tuple(curves),
    )


def _curve(
    training: list[str], held_out: list[str], recipe: Recipe, size: int, progress: Progress | None
) -> Curve:
    from tokcore.train.build import train_sizes

    tokenizers = train_sizes(training, recipe, _ladder(recipe, size), progress)
    distinct = {tokenizer.vocab_size: tokenizer for tokenizer in reversed(tokenizers)}
    fits, characters = {}, sum(map(len, held_out))
    if recipe.mode == "word":
        # Segmented once for all sizes, since thulac would take seconds for each.
        segment = open_segmenter(recipe.segmenter, recipe.dictionary)
        held_out = [" ".join(segment(text)) for text in held_out]
        distinct = {reached: load(each, segmenter="spaces") for reached, each in distinct.items()}
    for reached, tokenizer in sorted(distinct.items()):
        if progress:
            progress(1.0, f"trying {reached:,} tokens")
        fits[reached] = measure_fit(tokenizer, held_out, characters)
    return Curve(
        mode=recipe.label,
        keeps_text=recipe.mode in ("bpe", "unigram"),
        chosen=fits[tokenizers[0].vocab_size],
        fits=tuple(fits.values()),
    )


def _ladder(recipe: Recipe, size: int) -> list[int]:
    """The size itself first. Unigram is trained anew for each, so it gets fewer."""
    if recipe.mode == "unigram":
        others = [size // 4, size // 16]
    else:
        others = [min(size * 2, MAX_SIZE), *(size >> step for step in range(1, _STEPS))]
    floor = max(recipe.smallest_size, min(_SMALLEST_STEP, size // 4))
    return [size, *(other for other in others if other >= floor)]
