"""The tokens behind each bar of a comparison."""

from typing import Literal

import numpy as np

from tokcore.compare.profile import deciles_of
from tokcore.compare.token_pairs import Matching
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Tokenizer
from tokcore.util.masks import Mask
from tokcore.vocabulary.categories import Rows, traits_of
from tokcore.vocabulary.presets import select_preset

Fate = Literal["removed", "kept", "introduced"]

ALL = "all"


def tokens_with_fate(matching: Matching, fate: Fate, group: str = ALL) -> tuple[Tokenizer, Rows]:
    """The tokenizer that holds them, and their rows. Groups: `script LATIN`, `decile 3`."""
    if fate == "introduced":
        owner, mask = matching.other, matching.introduced
    else:
        owner, mask = matching.base, matching.kept if fate == "kept" else ~matching.kept
    return owner, np.flatnonzero(mask if group == ALL else mask & _members(owner, group))


def _members(tokenizer: Tokenizer, group: str) -> Mask:
    match group.split(" ", 1):
        case ["script", name]:
            return traits_of(tokenizer).scripts.mask(name)
        case ["category", name]:
            return traits_of(tokenizer).categories.mask(name)
        case ["preset", name]:
            return select_preset(tokenizer, name)
        case ["decile", number] if number.isdecimal():
            return np.equal(deciles_of(tokenizer), int(number) - 1)
    raise TokcoreError(f"{group!r} is not a group of tokens.")
