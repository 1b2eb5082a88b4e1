"""The files of a new tokenizer, for each kind of model."""

from collections.abc import Sequence

import orjson

from tokcore.formats.built_vocabulary import VOCAB_FILE, BuiltWordPieceContents, ModeContents
from tokcore.formats.configs import Companions, added_token
from tokcore.formats.reader import read
from tokcore.formats.tokenizer_json import bpe_model, new_spec
from tokcore.tokenizer import LoadOptions, SourceFiles
from tokcore.tokenizer.patterns import PATTERNS, byte_level_pre_tokenizer, byte_level_step
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.saving import spec_files
from tokcore.tokenizer.segmenters import SegmenterName

Files = dict[str, bytes]

_PIECES_FILE = "tokenizer.model"


def list_files(tokens: list[str], mode: str, lowercase: bool, segmenter: SegmenterName) -> Files:
    """For the char, word and wordpiece modes."""
    files = {VOCAB_FILE: "".join(token + "\n" for token in tokens).encode()}
    if mode == "word" and segmenter != "spaces":
        # With a tokenizer.json, other programs would load it and skip the segmenter unwarned.
        return files
    arguments = (VOCAB_FILE, tokens, Companions(), LoadOptions(lowercase=lowercase))
    contents: BuiltWordPieceContents | ModeContents
    if mode == "wordpiece":
        contents = BuiltWordPieceContents(*arguments, keep_marks=True)
    else:
        contents = ModeContents(*arguments, segmenter if mode == "word" else None, keep_marks=True)
    # `strip_accents` is for programs that read vocab.txt with BERT's own class.
    config = {**contents.config, "do_lower_case": lowercase, "strip_accents": False}
    return files | spec_files(contents.to_spec(), config, {})


def bpe_stages(pattern: str, byte_level: bool) -> Json:
    if byte_level:
        decoder = byte_level_step(use_regex=True)
        return {"pre_tokenizer": byte_level_pre_tokenizer(pattern), "decoder": decoder}
    cut = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
    return {"pre_tokenizer": cut, "decoder": {"type": "Fuse"}}


def bpe_files(
    tokens: Sequence[str],
    merges: Sequence[Sequence[str]],
    pattern: str,
    end_of_text: str,
    unknown: str | None,
) -> Files:
    """Byte-level where there is no unknown token."""
    vocab = {token: token_id for token_id, token in enumerate(tokens)}
    config = {"bos_token": end_of_text, "eos_token": end_of_text}
    config |= {"unk_token": unknown} if unknown else {}
    added = [added_token(token, vocab[token]) for token in dict.fromkeys(config.values())]
    model = bpe_model(vocab, merges, unk_token=unknown)
    files = spec_files(new_spec(model, added, **bpe_stages(pattern, not unknown)), config, {})
    # Every reader of these two files assumes GPT-2's pattern; with another they would mislead.
    if not unknown and pattern == PATTERNS["gpt2"]:
        lines = ["#version: 0.2", *map(" ".join, merges), ""]
        files |= {"vocab.json": orjson.dumps(vocab), "merges.txt": "\n".join(lines).encode()}
    return files


def unigram_files(model: bytes, padding: str) -> Files:
    pieces = read(SourceFiles(_PIECES_FILE, {_PIECES_FILE: model}))
    config = {**pieces.config, "pad_token": padding}
    return spec_files(pieces.to_spec(exact=False), config, {}) | {_PIECES_FILE: model}
