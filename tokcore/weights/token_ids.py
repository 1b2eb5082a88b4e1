"""Every place in a model's configs that holds a token id."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

OTHER_MODALITY = re.compile(
    r"(^|[._])(vision|visual|image|audio|speech|codec|codebook|vq|vqmodel|depth|t2u)([._]|$)"
)
"""In a tensor's name or a config's key: a part that does not read the tokenizer's ids."""

NewId = Callable[[int], int | None]
"""An id after an edit, or None if its token is deleted."""

_ID_KEY = re.compile(
    r"(?!codec_|codebook_|t2u_)"
    r"(.*_token_(ids?|index)|(pad|bos|eos|unk|mask)_index|padding_idx"
    r"|(.*_)?(start|end|patch|subpatch|newline|col|res|loc|mask)_id)"
)
_SUPPRESSED = ("suppress_tokens", "begin_suppress_tokens")
_SEQUENCES = ("bad_words_ids", "sequence_bias")
"""Lists whose entries no longer apply once one of their tokens is deleted."""
_OTHERS = ("forced_decoder_ids", "force_words_ids", "lang_to_id", "task_to_id")


class DeletedIdError(Exception):
    """Its argument is an id that the config needs and the edit has deleted."""


def holds_ids(key: str) -> bool:
    return key in (*_SUPPRESSED, *_SEQUENCES, *_OTHERS) or bool(_ID_KEY.fullmatch(key))


def ids_in(key: str, value: Any) -> Iterator[int]:
    found: list[int] = []

    def note(token_id: int) -> int:
        found.append(token_id)
        return token_id

    renumbered(key, value, note)
    return iter(found)


def renumbered(key: str, value: Any, new_id: NewId) -> Any:
    """The value of a key that holds ids, after an edit."""
    if not isinstance(value, list):
        return _all_renumbered(value, new_id)
    if key == "forced_decoder_ids":  # Pairs of a position and an id.
        return [[position, _all_renumbered(forced, new_id)] for position, forced in value]
    kept, optional = [], key in (*_SUPPRESSED, *_SEQUENCES)
    for entry in value:
        try:
            if key == "sequence_bias":  # Pairs of ids and a number.
                kept.append([_all_renumbered(entry[0], new_id), entry[1]])
            else:
                kept.append(_all_renumbered(entry, new_id))
        except DeletedIdError:
            if not optional:
                raise
    # `transformers` rejects an empty list of sequences.
    return kept if kept or key not in _SEQUENCES or not value else None


def _all_renumbered(value: Any, new_id: NewId) -> Any:
    if isinstance(value, list):
        return [_all_renumbered(each, new_id) for each in value]
    if isinstance(value, dict):
        return {name: _all_renumbered(each, new_id) for name, each in value.items()}
    if type(value) is not int or value < 0:
        return value
    if (found := new_id(value)) is None:
        raise DeletedIdError(value)
    return found
