"""Small tokenizers, trained by `tokenizers` itself, whose tokenizer.json a test can damage."""

import json
from functools import cache

import pytest
from hypothesis import strategies as st
from tokenizers import (
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

from tokcore import load
from tokcore.tokenizer import SourceFiles

_TEXTS = [
    "the cat sat on the mat and the other cat sat there",
    "these tokens are rather interesting, their mother thinks",
    "über die Brücke fährt die Straßenbahn 2026 times",
    "кошка сидит на коврике, a quick brown fox jumps over the lazy dog!",
] * 4
_PARTS = "the| cat| mother|ther|ing| кошка|☃|Über| |\n|s|<pad>|[SEP]|ﬁ|~"
texts = st.lists(st.sampled_from(_PARTS.split("|")), max_size=6).map("".join)


def _bpe():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    options = {"vocab_size": 340, "initial_alphabet": alphabet, "special_tokens": ["<end>"]}
    tokenizer.train_from_iterator(_TEXTS, trainers.BpeTrainer(show_progress=False, **options))
    return tokenizer


def _listed_pieces(prefix):
    letters = sorted(set("".join(_TEXTS).lower()) - {" "})
    words = ["the", "cat", "sat", "mat", "other", "token", "кошка", "mother"]
    return letters, words, [prefix + end for end in ("re", "se", "ing", "ther")]


def _word_piece():
    letters, words, endings = _listed_pieces("##")
    tokens = ["[UNK]", *letters, *("##" + c for c in letters), *words, *endings, "[CLS]", "[SEP]"]
    tokenizer = Tokenizer(models.WordPiece({t: n for n, t in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.add_special_tokens(["[UNK]", "[CLS]", "[SEP]"])
    tokenizer.normalizer = normalizers.BertNormalizer(strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    framing = [(token, tokens.index(token)) for token in ("[SEP]", "[CLS]")]
    tokenizer.post_processor = processors.BertProcessing(*framing)
    return tokenizer


def _unigram():
    letters, words, endings = _listed_pieces("")
    pieces = [*("▁" + word for word in words), *endings, "▁", *letters]
    vocab = [("<pad>", 0.0), ("<unk>", 0.0), *((p, -3 - n / 7) for n, p in enumerate(pieces))]
    tokenizer = Tokenizer(models.Unigram(vocab, 1, False))
    tokenizer.add_special_tokens(["<pad>", "<unk>"])
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    return tokenizer


@pytest.fixture(scope="session")
def spec():
    """A fresh tokenizer.json of the kind `bpe`, `wordpiece` or `unigram`."""
    makers = {"bpe": _bpe, "wordpiece": _word_piece, "unigram": _unigram}
    written = cache(lambda kind: makers[kind]().to_str())
    return lambda kind: json.loads(written(kind))


@pytest.fixture(scope="session")
def loaded():
    def from_spec(spec, name="other", config=None):
        files = {"tokenizer.json": spec} | ({"tokenizer_config.json": config} if config else {})
        return load(SourceFiles(name, {k: json.dumps(v).encode() for k, v in files.items()}))

    return from_spec


@pytest.fixture(scope="session")
def reference():
    """The library's own tokenizer for a spec."""
    return lambda spec: Tokenizer.from_str(json.dumps(spec))


@pytest.fixture(scope="session")
def without():
    """Remove tokens and renumber the rest. With `mend` off, what refers to them is left."""

    def remove(spec, tokens, mend=True):
        model = spec["model"]
        if model["type"] == "Unigram":
            model["vocab"] = [piece for piece in model["vocab"] if piece[0] not in tokens]
            ids = {piece[0]: n for n, piece in enumerate(model["vocab"])}
        else:
            kept = [t for t in sorted(model["vocab"], key=model["vocab"].get) if t not in tokens]
            ids = model["vocab"] = {token: n for n, token in enumerate(kept)}
        added = [token for token in spec["added_tokens"] if token["content"] in ids]
        spec["added_tokens"] = [token | {"id": ids[token["content"]]} for token in added]
        if mend and "merges" in model:
            model["merges"] = [m for m in model["merges"] if {*m, "".join(m)} <= ids.keys()]
        if mend and spec["post_processor"]:
            for role in ("cls", "sep"):
                spec["post_processor"][role][1] = ids.get(spec["post_processor"][role][0], 0)
        return spec

    return remove
