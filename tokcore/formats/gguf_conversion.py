"""What every conversion to GGUF changes in a vocabulary, however faithful it is."""

import re

import numpy as np

from tokcore.formats.gguf_tokens import CONTROL_BY_NAME
from tokcore.tokenizer import Tokenizer
from tokcore.util.masks import Mask

FORMAT = "GGUF"
UNSTORED_STAGES = ("decoder", "truncation", "padding")

# The rule of `does_token_look_special` in llama.cpp's converter.
_LOOKS_SPECIAL = re.compile(r"<pad>|<mask>|<2mass>|\[@BOS@]|<\|.*\|>|<\uff5c.*\uff5c>|<unused.*>")


def is_gguf(tokenizer: Tokenizer) -> bool:
    return tokenizer.format == FORMAT


def always_special(token: str) -> bool:
    """Whether llama.cpp makes this token special, whatever the original says."""
    return token in CONTROL_BY_NAME or bool(_LOOKS_SPECIAL.fullmatch(token))


def filler_mask(tokenizer: Tokenizer) -> Mask:
    """The unused tokens with which the converter fills up to the size of the embedding table."""
    vocabulary = tokenizer.vocabulary
    if not is_gguf(tokenizer):
        return np.zeros(len(vocabulary), dtype=np.bool_)
    rows = enumerate(vocabulary.spellings)
    return np.array([token[:4] == "[PAD" and token == f"[PAD{row}]" for row, token in rows])
