"""Small tokenizers with the pipelines of today's models, and their ids by the reference."""

import base64
import io
import json
from functools import cache
from pathlib import Path

import sentencepiece
import tokenizers
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import trainers

from tokcore.formats import from_spec
from tokcore.formats.configs import added_token
from tokcore.formats.tokenizer_json import bpe_model, new_spec
from tokcore.tokenizer.patterns import (
    DEEPSEEK_V3_STEPS,
    PATTERNS,
    byte_level_pre_tokenizer,
    byte_level_step,
    split_step,
)
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK

LINES = [
    *Path(json.decoder.__file__).read_text().splitlines(keepends=True),
    *[
        "山水，今天天气很好。\n",
        "한국어 नमस्ते مرحبا ภาษา é ΟΔΟΣ\n",
        "the ing 2026 1234567... 👍 'LL's\r\n",
    ]
    * 9,
]
MARK_SPACES = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
SPLIT_SPACES = split_step("", "MergedWithPrevious") | {"pattern": {"String": " "}}
METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}


def sequence(*steps):
    return {"type": "Sequence", "pretokenizers": list(steps)}


def bert_stages(lowercase, **settings):
    normalizer = {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True}
    normalizer |= {"strip_accents": None, "lowercase": lowercase, **settings}
    return {"normalizer": normalizer, "pre_tokenizer": {"type": "BertPreTokenizer"}}


BYTE_LEVEL = {
    **{
        name: {"pre_tokenizer": byte_level_pre_tokenizer(PATTERNS[name])}
        for name in ("gpt2", "cl100k_base", "o200k_base", "llama3", "qwen35", "tekken")
    },
    "qwen3": {
        "normalizer": {"type": "NFC"},
        "pre_tokenizer": byte_level_pre_tokenizer(PATTERNS["qwen2"]),
    },
    # Keeps the matches instead of cutting at them, and has real line breaks in its pattern.
    "phi4": {
        "pre_tokenizer": sequence(
            split_step(PATTERNS["llama3"].replace(r"\r\n", "\r\n"), "Removed") | {"invert": True},
            byte_level_step(use_regex=False),
        )
    },
    "smollm": {
        "pre_tokenizer": sequence(
            {"type": "Digits", "individual_digits": True}, byte_level_step(use_regex=True)
        )
    },
    "deepseek": {
        "pre_tokenizer": sequence(
            *map(split_step, DEEPSEEK_V3_STEPS), byte_level_step(use_regex=False)
        )
    },
}
BYTE_FALLING_BACK = {
    "gemma": {"normalizer": MARK_SPACES, "pre_tokenizer": SPLIT_SPACES},
    "llama2": {
        "normalizer": {
            "type": "Sequence",
            "normalizers": [{"type": "Prepend", "prepend": "▁"}, MARK_SPACES],
        }
    },
    "mistral": {"pre_tokenizer": METASPACE | {"prepend_scheme": "first", "split": False}},
    "metaspace": {"pre_tokenizer": METASPACE},
}
WORDPIECE = {
    "bert": bert_stages(True),
    "bert-cased": bert_stages(False),
    "bert-accents": bert_stages(True, strip_accents=False, handle_chinese_chars=False),
}
UNIGRAM = {"xlmr": sequence({"type": "WhitespaceSplit"}, METASPACE), "e5": METASPACE}
NAMES = [*BYTE_LEVEL, *BYTE_FALLING_BACK, *WORDPIECE, *UNIGRAM]


def _trained(model, stages, trainer):
    library = tokenizers.Tokenizer.from_str(json.dumps(new_spec(model, **stages)))
    library.train_from_iterator(LINES, trainer)
    return json.loads(library.to_str())["model"]


@cache
def _bpe(byte_level):
    """Byte-level merges cross words, so that a word boundary in the wrong place changes the ids."""
    cut = byte_level_step(use_regex=False) if byte_level else METASPACE
    alphabet = list(BYTE_ALPHABET) if byte_level else []
    trainer = trainers.BpeTrainer(
        vocab_size=1200, initial_alphabet=alphabet, max_token_length=6, show_progress=False
    )
    return _trained(bpe_model({}, []), {"pre_tokenizer": cut}, trainer)


@cache
def _pieces():
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES), model_writer=model, vocab_size=400, minloglevel=2
    )
    return ModelProto.FromString(model.getvalue())


def small_spec(name):
    if name in BYTE_LEVEL:
        added = [added_token("<|end|>", len(_bpe(True)["vocab"]))]
        decoder = byte_level_step(use_regex=True)
        return new_spec(dict(_bpe(True)), added, decoder=decoder, **BYTE_LEVEL[name])
    if name in BYTE_FALLING_BACK:
        tokens = [*_bpe(False)["vocab"], *BYTE_FALLBACK, "<unk>", "<|end|>"]
        vocab = {token: number for number, token in enumerate(tokens)}
        model = bpe_model(vocab, _bpe(False)["merges"], byte_fallback=True, unk_token="<unk>")
        added = [added_token(token, vocab[token]) for token in tokens[-2:]]
        return new_spec(model, added, **BYTE_FALLING_BACK[name])
    if name in WORDPIECE:
        words = [piece.piece for piece in _pieces().pieces[3:]]
        tokens = [word[1:] if word[0] == "▁" else f"##{word}" for word in words if word != "▁"]
        tokens = dict.fromkeys(["[UNK]", *tokens, *(word for word in words if len(word) == 1)])
        model = wordpiece_model(tokens)
        return new_spec(model, [added_token("[UNK]", 0)], **WORDPIECE[name])
    vocab = [[piece.piece, piece.score] for piece in _pieces().pieces]
    charsmap = base64.b64encode(_pieces().normalizer_spec.precompiled_charsmap).decode()
    return new_spec(
        {"type": "Unigram", "unk_id": 0, "vocab": vocab, "byte_fallback": False},
        [added_token(piece, number) for number, (piece, _) in enumerate(vocab[:3])],
        normalizer={"type": "Precompiled", "precompiled_charsmap": charsmap},
        pre_tokenizer=UNIGRAM[name],
    )


def piece_model(user_defined=(), prefix=False):
    """A SentencePiece BPE without a normalizer: Gemma's kind, or with `prefix` Mistral's."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES),
        model_writer=model,
        model_type="bpe",
        vocab_size=900,
        byte_fallback=True,
        character_coverage=1.0,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        add_dummy_prefix=prefix,
        user_defined_symbols=list(user_defined),
        minloglevel=2,
    )
    return model.getvalue()


def wordpiece_model(tokens):
    settings = {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    vocab = {token: number for number, token in enumerate(tokens)}
    return {"type": "WordPiece", "unk_token": "[UNK]", "vocab": vocab, **settings}


def library_of(spec, special=False):
    library = tokenizers.Tokenizer.from_str(json.dumps(spec))
    library.encode_special_tokens = not special
    return library


def library_ids(spec, special=False):
    library = library_of(spec, special)
    return lambda texts: [e.ids for e in library.encode_batch_fast(texts, add_special_tokens=False)]


def started(tokenizer):
    """The tokenizer, on its fast route from the first text."""
    tokenizer.contents.engine.start_fast_route()
    return tokenizer


def fast(spec):
    return started(from_spec("fast", json.loads(json.dumps(spec))))


def takes_fast_route(tokenizer):
    return tokenizer.contents.engine.fast_route.encoder is not None


def ids_of(tokenizer, texts, markers="text"):
    return [ids.tolist() for ids in tokenizer.encode_batch(texts, markers)]
