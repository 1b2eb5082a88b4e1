from itertools import compress

import pytest

from tokcore.vocabulary.presets import select_preset
from tokcore.vocabulary.structural import structural_mask


@pytest.mark.parametrize(
    ("kind", "config", "expected"),
    [
        ("unigram", {}, {"<pad>", "<unk>", "▁"}),
        (
            "unigram",
            {"eos_token": "▁cat", "sep_token_id": 2},
            {"<pad>", "<unk>", "▁", "▁cat", "▁the"},
        ),
        ("wordpiece", {}, {"[UNK]", "[CLS]", "[SEP]"}),
    ],
)
def test_structural_tokens(spec, loaded, kind, config, expected):
    tokenizer = loaded(spec(kind))
    vocabulary = tokenizer.vocabulary
    mask = structural_mask(tokenizer.pipeline, config, vocabulary.spellings, vocabulary.ids)
    assert set(compress(vocabulary.spellings, mask)) == expected
    assert mask[select_preset(tokenizer, "structural")].all()
