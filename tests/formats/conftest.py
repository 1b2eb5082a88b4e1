import base64
import json

import pytest
import tokenizers
from tokenizers import models, pre_tokenizers

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", "cat", "##s", "sat", "山", "中"]


@pytest.fixture
def small_files():
    """The files of one small tokenizer in each text format."""
    library = tokenizers.Tokenizer(models.WordLevel({w: n for n, w in enumerate(WORDS)}, "[UNK]"))
    library.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    library.add_special_tokens(WORDS[:4])
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    ranks = [bytes([byte]) for byte in range(256)] + [b"th", b"the"]
    return {
        "json": {"tokenizer.json": library.to_str(pretty=True)},
        "txt": {"vocab.txt": "\n".join(WORDS) + "\n"},
        "merges": {
            "vocab.json": json.dumps({t: n for n, t in enumerate([*alphabet, "th", "the"])}),
            "merges.txt": "#version: 0.2\nt h\nth e\n",
        },
        "ranks": {
            "a.tiktoken": "".join(
                f"{base64.b64encode(t).decode()} {n}\n" for n, t in enumerate(ranks)
            )
        },
    }
