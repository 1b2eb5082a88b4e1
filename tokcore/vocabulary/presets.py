"""Named sets of tokens, which a trim can keep and a comparison reports on."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from tokcore.errors import TokcoreError
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.spelling import BYTE_ALPHABET
from tokcore.util.masks import Mask
from tokcore.util.unicode import script_named
from tokcore.vocabulary.categories import Ascii, traits_of
from tokcore.vocabulary.group_titles import SCRIPT_TITLES, group_title
from tokcore.vocabulary.structural import pipeline_tokens

_SPACES = Ascii.SPACE | Ascii.FURTHER_SPACE
_GROUP_NAMED = {
    name.lower(): group for group, title in SCRIPT_TITLES.items() for name in (group, title)
} | {"chinese": "CJK", "korean": "HANGUL"}


def spelt_as(tokenizer: Tokenizer, spellings: Iterable[str]) -> Mask:
    """Which rows have one of these spellings."""
    vocabulary, wanted = tokenizer.vocabulary, set(spellings)
    # They are usually added tokens, which are found without a pass over the whole vocabulary.
    rows = [
        r for r in np.flatnonzero(vocabulary.kinds).tolist() if vocabulary.spellings[r] in wanted
    ]
    if len(rows) < len(wanted):
        rows = [row for row, spelling in enumerate(vocabulary.spellings) if spelling in wanted]
    mask = np.zeros(len(vocabulary), dtype=np.bool_)
    mask[rows] = True
    return mask


def _of_kind(kinds: list[Kind], tokenizer: Tokenizer) -> Mask:
    return np.isin(tokenizer.vocabulary.kinds, kinds)


def _unk(tokenizer: Tokenizer) -> Mask:
    return spelt_as(tokenizer, filter(None, [tokenizer.pipeline.unk_token]))


def _byte_alphabet(tokenizer: Tokenizer) -> Mask:
    return spelt_as(tokenizer, BYTE_ALPHABET if tokenizer.pipeline.byte_level else ())


def _structural(tokenizer: Tokenizer) -> Mask:
    """As trimbed counts them. Edits keep a few more: see `structural_mask`."""
    return spelt_as(tokenizer, pipeline_tokens(tokenizer.pipeline))


def _single_characters(tokenizer: Tokenizer) -> Mask:
    traits = traits_of(tokenizer)
    single: Mask = np.equal(traits.solid_lengths, 1)
    return traits.is_text & single


def _made_of(allowed: Ascii, tokenizer: Tokenizer) -> Mask:
    traits = traits_of(tokenizer)
    only_those: Mask = np.equal(traits.ascii_classes & int(~allowed), 0)
    return traits.is_text & (traits.lengths > 0) & only_those


def _stripped_made_of(allowed: Ascii, tokenizer: Tokenizer) -> Mask:
    traits = traits_of(tokenizer)
    return (
        _made_of(allowed | _SPACES, tokenizer)
        & (traits.solid_lengths > 0)
        & ~traits.has_inner_space
    )


_STRUCTURAL: dict[str, Callable[[Tokenizer], Mask]] = {
    "added_tokens": partial(_of_kind, [Kind.SPECIAL, Kind.ADDED]),
    "special_tokens": partial(_of_kind, [Kind.SPECIAL]),
    "unk": _unk,
    "byte_alphabet": _byte_alphabet,
    "structural": _structural,
}
_SELECTORS: dict[str, Callable[[Tokenizer], Mask]] = {
    **_STRUCTURAL,
    "single_characters": _single_characters,
    "ascii_letters": partial(_stripped_made_of, Ascii.LETTER),
    "digits": partial(_stripped_made_of, Ascii.DIGIT),
    "alphanumeric": partial(_stripped_made_of, Ascii.LETTER | Ascii.DIGIT),
    "punctuation": partial(_stripped_made_of, Ascii.PUNCTUATION),
    "whitespace": partial(_made_of, _SPACES),
    "ascii_printable": partial(_made_of, ~(Ascii.OTHER | Ascii.FURTHER_SPACE)),
}

PRESETS = tuple(sorted(_SELECTORS))
ALWAYS_KEPT = frozenset(_STRUCTURAL)


def select_preset(tokenizer: Tokenizer, name: str) -> Mask:
    """Which rows of the vocabulary belong to one of PRESETS, or to `script:NAME`."""
    family, colon, _ = name.strip().lower().partition(":")
    if colon and family == "script":
        return traits_of(tokenizer).scripts.mask(script_group(name.partition(":")[2]))
    family = next((key for key in PRESETS if group_title(key).lower() == family), family)
    if colon or family not in _SELECTORS:
        raise TokcoreError(f"{name!r} is not a preset; use {', '.join(PRESETS)} or script:NAME.")
    return _SELECTORS[family](tokenizer)


def script_group(name: str) -> str:
    """The group for any of a script's names: Han, Hani and CJK all give CJK."""
    group = _GROUP_NAMED.get(name.strip().lower()) or script_named(name)
    if group is None:
        raise TokcoreError(
            f"{name!r} is not a Unicode script; use a name such as Latin, Cyrillic, Han or "
            "Hiragana."
        )
    return group
