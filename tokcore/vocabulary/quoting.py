"""Formats tokens and texts for the messages of comparisons, health checks and edits."""

import unicodedata
from collections.abc import Sequence

import regex

from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.spelling import unspell_bytes
from tokcore.vocabulary.token_labels import token_label

_INVISIBLE = regex.compile(r"[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}--[ \t\n\r]]", regex.V1)


def quoted(text: str) -> str:
    return f'"{text}"'


def legible(spelling: str, byte_level: bool) -> str:
    """A token in readable form: byte-level `Ġå¿ĥ` becomes `␣心`. Other spellings are unchanged."""
    return token_label(unspell_bytes(spelling)) if byte_level else spelling


def legible_token(tokenizer: Tokenizer, spelling: str) -> str:
    """Added tokens are stored as plain text, even in a byte-level vocabulary."""
    pipeline = tokenizer.pipeline
    is_added = any(token["content"] == spelling for token in pipeline.added_tokens)
    return legible(spelling, pipeline.byte_level and not is_added)


def legible_merge(tokenizer: Tokenizer, merge: Sequence[str]) -> str:
    return " + ".join(legible(part, tokenizer.pipeline.byte_level) for part in merge)


def spelt_out(text: str) -> str:
    """Characters that are invisible, or that look like another's, by number: `e<U+0301>`."""
    shown = []
    for before, character in zip(f" {text}", text, strict=False):
        # An accent or jamo that NFC would join to the character before it, or would replace.
        pair = before + character
        hidden = _INVISIBLE.match(character) or not unicodedata.is_normalized("NFC", character)
        hidden = hidden or "\u0300" <= character <= "\u036f"
        joins = unicodedata.is_normalized("NFC", before) and not unicodedata.is_normalized(
            "NFC", pair
        )
        shown.append(f"<U+{ord(character):04X}>" if hidden or joins else character)
    return "".join(shown)


def lone_character(character: str) -> str:
    """By number if it is invisible, or a mark that would combine with what comes before it."""
    hidden = unicodedata.category(character)[0] in "CMZ" or _INVISIBLE.match(character)
    return f"U+{ord(character):04X}" if hidden else character


def bracketed(tokens: Sequence[str]) -> str:
    return "".join(f"[{token}]" for token in tokens) or "nothing"


def hex_bytes(values: Sequence[int]) -> list[str]:
    return [f"0x{value:02X}" for value in values]
