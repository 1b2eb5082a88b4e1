"""How vocabularies spell their tokens: byte-level letters, word marks, byte fallback."""

import codecs
from collections.abc import Sequence
from itertools import accumulate, pairwise

from tokcore.tokenizer.pipeline import Pipeline


def _byte_alphabet() -> str:
    """GPT-2's: a printable Latin-1 byte is itself, and the rest are moved up to U+0100."""
    moved = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
    return "".join(chr(0x100 + moved.index(byte) if byte in moved else byte) for byte in range(256))


BYTE_ALPHABET = _byte_alphabet()
"""The letter for each byte."""
BYTE_FALLBACK = {f"<0x{byte:02X}>": bytes([byte]) for byte in range(256)}
_BYTE_OF_LETTER = codecs.charmap_build(BYTE_ALPHABET)


def spell_bytes(token_bytes: bytes) -> str:
    """`b" the"` as `Ġthe`."""
    return codecs.charmap_decode(token_bytes, "strict", BYTE_ALPHABET)[0]


def unspell_bytes(spelling: str) -> bytes:
    """`Ġthe` as `b" the"`. Like the ByteLevel decoder, it reads any other spelling as text."""
    try:
        return codecs.charmap_encode(spelling, "strict", _BYTE_OF_LETTER)[0]
    except UnicodeEncodeError:
        return spelling.encode()


def show_bytes(token_bytes: bytes) -> str:
    """Text where the bytes are text, and `\\xf0` where they are part of a character."""
    return token_bytes.decode(errors="backslashreplace")


def read_spellings(spellings: Sequence[str], pipeline: Pipeline) -> tuple[list[bytes], list[bytes]]:
    """Each token's bytes, and the same with a leading space wherever it starts a word."""
    prefix, suffix, space = pipeline.continuing_prefix, pipeline.word_suffix, pipeline.space_mark
    texts = spellings
    if prefix:
        texts = [text.removeprefix(prefix) or text for text in texts]
    if suffix:
        end = BYTE_ALPHABET[0x20] if pipeline.byte_level else " "
        texts = [text[: -len(suffix)] + end if text.endswith(suffix) else text for text in texts]
    if pipeline.byte_level:
        token_bytes = _unspell_all(texts)
    elif space:
        token_bytes = [text.replace(space, " ").encode() for text in texts]
    else:
        token_bytes = [text.encode() for text in texts]
    if not pipeline.implies_word_starts:
        return token_bytes, token_bytes
    return token_bytes, [
        data if prefix and spelling != prefix and spelling.startswith(prefix) else b" " + data
        for spelling, data in zip(spellings, token_bytes, strict=True)
    ]


def _unspell_all(spellings: Sequence[str]) -> list[bytes]:
    try:
        joined = codecs.charmap_encode("".join(spellings), "strict", _BYTE_OF_LETTER)[0]
    except UnicodeEncodeError:
        return [unspell_bytes(spelling) for spelling in spellings]
    return [
        joined[start:end] for start, end in pairwise(accumulate(map(len, spellings), initial=0))
    ]
