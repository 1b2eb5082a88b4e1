"""Which BPE tokenizers gigatoken encodes exactly, and how each is described to it.

gigatoken ignores settings that it does not know, so only the pipelines named here reach it.
"""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import gigatoken
import orjson
import regex

from tokcore.algorithms.token_splits import token_splits
from tokcore.tokenizer.engines.special_tokens import finder
from tokcore.tokenizer.fast import unicode_versions
from tokcore.tokenizer.fast.added_tokens import are_found_plainly, has_conditions, is_found_raw
from tokcore.tokenizer.fast.gigatoken_encoder import SEPARATOR, GigatokenEncoder
from tokcore.tokenizer.patterns import (
    DEEPSEEK_V3_STEPS,
    PATTERNS,
    byte_level_pre_tokenizer,
    byte_level_step,
    split_patterns,
    split_step,
    with_usual_splits,
)
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK, spell_bytes

# gigatoken has a scanner for each pattern, which it picks by these spellings.
_CL100K = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s+"
)
_SAME_SPELLING = ("llama3", "o200k_base", "qwen2", "qwen35", "tekken")
_SPELLINGS: dict[tuple[str, ...], tuple[str, ...]] = {
    **{(PATTERNS[name],): (PATTERNS[name],) for name in _SAME_SPELLING},
    (PATTERNS["gpt2"],): (),
    (PATTERNS["smollm"],): (),
    (PATTERNS["cl100k_base"],): (_CL100K,),
    DEEPSEEK_V3_STEPS: DEEPSEEK_V3_STEPS,
}

_NOT_BYTE_LEVEL = re.compile(f"[^{re.escape(BYTE_ALPHABET)}]")
_NUMBER = regex.compile(r"\p{N}")


def for_spec(spec: Json, special: bool = False) -> GigatokenEncoder | None:
    """With `special`, special tokens are found in the text too."""
    pipeline, vocab = with_usual_splits(Pipeline.of_spec(spec)), spec["model"]["vocab"]
    # A text without them is encoded as if the tokens with conditions did not exist.
    ordinary = pipeline.ordinary_added_tokens
    doubtful = [t for t in ordinary if has_conditions(t) and is_found_raw(t, pipeline)]
    left_out = {token["content"] for token in doubtful}
    others = tuple(token for token in pipeline.added_tokens if token["content"] not in left_out)
    pipeline = replace(pipeline, added_tokens=others)
    added = [token for token in others if special or not token.get("special")]
    if len(set(vocab.values())) < len(vocab) or not are_found_plainly(added, pipeline):
        return None
    prepare = _byte_level if pipeline.byte_level else _with_byte_fallback
    if encoder := prepare(spec["model"], pipeline, added):
        encoder.doubtful_substrings = finder(doubtful)
    return encoder


def for_pieces(spec: Json, user_defined: Sequence[Json]) -> GigatokenEncoder | None:
    """SentencePiece's BPE, which finds its user-defined pieces after marking the spaces."""
    adds_prefix = len(steps(spec["normalizer"])) > 1
    reachable = [token for token in user_defined if " " not in token["content"]]
    spaced = [{"content": t["content"].replace("▁", " "), "id": t["id"]} for t in reachable]
    if any(has_conditions(t) or (adds_prefix and " " in t["content"]) for t in spaced):
        return None
    # An added token would get a prefix after it, so there a text with one is doubtful.
    encoder = for_spec(spec | {"added_tokens": [] if adds_prefix else spaced})
    if encoder and spaced:
        encoder.doubtful_substrings = finder(spaced) if adds_prefix else re.compile("▁")
    return encoder


def for_rank_file(data: bytes, scanner: str) -> GigatokenEncoder:
    """Only for a file in which two earlier tokens make each token; it panics on Llama 3's."""
    separator_id = data.count(b"\n") + 1
    load = partial(_read_rank_file, data, scanner, separator_id)
    encoder = GigatokenEncoder(load, separator_id, keeps_cache=True)
    encoder.doubtful_characters = unicode_versions.doubtful_table(unicode_versions.CLASSES)
    return encoder


def _read_rank_file(data: bytes, scanner: str, separator_id: int) -> gigatoken.Tokenizer:
    # It reads only from a path. These files are public, so no upload reaches the disk.
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "ranks")).write_bytes(data)
        return gigatoken.Tokenizer.from_tiktoken(path, scanner, {SEPARATOR: separator_id})


def for_ranks(ranks: dict[bytes, int], pattern: str) -> GigatokenEncoder | None:
    """tiktoken looks a word up whole, or else joins any two neighbours that spell a token."""
    if (pattern,) not in _SPELLINGS or b"" in ranks:
        return None
    ordered = sorted(ranks, key=ranks.__getitem__)
    tokens = list(map(spell_bytes, ordered))
    parts = map(tokens.__getitem__, token_splits(tokens)[:, :2].ravel().tolist())
    model = {
        "vocab": dict(zip(tokens, map(ranks.__getitem__, ordered), strict=True)),
        "merges": list(zip(parts, parts, strict=True)),
        "ignore_merges": True,
    }
    pipeline = Pipeline({"type": "BPE"}, pre_tokenizer=byte_level_pre_tokenizer(pattern))
    return _byte_level(model, pipeline, [])


def _byte_level(model: Json, pipeline: Pipeline, added: list[Json]) -> GigatokenEncoder | None:
    patterns, vocab = split_patterns(pipeline), model["vocab"]
    if not pipeline.spells_text or pipeline.byte_fallback or patterns not in _SPELLINGS:
        return None
    free_id = _free_id(vocab, pipeline)
    # No word reaches a token that is not spelt in byte-level letters, but gigatoken's would.
    if _NOT_BYTE_LEVEL.search("".join(vocab)):
        vocab = {token: vocab[token] for token in vocab if not _NOT_BYTE_LEVEL.search(token)}
    # gigatoken needs every byte. Texts that hold a missing one go to the reference.
    missing = {byte for byte, letter in enumerate(BYTE_ALPHABET) if letter not in vocab}
    if missing:
        vocab = vocab | {BYTE_ALPHABET[byte]: free_id + 1 + byte for byte in missing}
    if isolates_digits := patterns == (PATTERNS["smollm"],):
        # No scanner does that, but an added token cuts the text in the same way.
        if any(token["content"][0].isdigit() for token in added):
            return None
        added = added + [{"content": digit, "id": vocab[digit]} for digit in "0123456789"]

    def is_doubtful(character: str) -> bool:
        other_digit = isolates_digits and not character.isascii() and _NUMBER.match(character)
        return bool(other_digit) or not missing.isdisjoint(character.encode())

    cuts = list(map(split_step, _SPELLINGS[patterns]))
    stages = {
        "normalizer": pipeline.normalizer,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": cuts}
        if cuts
        else byte_level_step(use_regex=True),
    }
    if encoder := _load(model | {"vocab": vocab}, stages, added, free_id):
        ranges = unicode_versions.CLASSES + unicode_versions.NFC * bool(steps(pipeline.normalizer))
        also = is_doubtful if missing or isolates_digits else None
        encoder.doubtful_characters = unicode_versions.doubtful_table(ranges, also)
    return encoder


def _with_byte_fallback(
    model: Json, pipeline: Pipeline, added: list[Json]
) -> GigatokenEncoder | None:
    """SentencePiece's kind of BPE. It uses no Unicode property, so no character is doubtful."""
    vocab, cut = model["vocab"], pipeline.pre_tokenizer
    spelt = (token in vocab or chr(byte[0]) in vocab for token, byte in BYTE_FALLBACK.items())
    high_bytes = list(BYTE_FALLBACK)[128:]
    if (
        not pipeline.only_marks_spaces
        or not pipeline.byte_fallback
        or model.get("ignore_merges")
        or not (all(spelt) and all(map(vocab.__contains__, ["▁", *high_bytes])))
        # gigatoken takes a byte token for its byte, also as part of a merge.
        or "".join(vocab).count("<0x") != sum(map(vocab.__contains__, BYTE_FALLBACK))
    ):
        return None
    if cut and cut.get("prepend_scheme") == "first":
        if added:
            return None
        # The same without added tokens, and right after the separator too.
        cut = cut | {"prepend_scheme": "always"}
    stages = {"normalizer": pipeline.normalizer, "pre_tokenizer": cut}
    return _load(model, stages, added, _free_id(vocab, pipeline))


def _free_id(vocab: dict[str, int], pipeline: Pipeline) -> int:
    return max([max(vocab.values()), *(token["id"] for token in pipeline.added_tokens)]) + 1


def _load(
    model: Json, stages: Json, added: Sequence[Json], separator_id: int
) -> GigatokenEncoder | None:
    tokens = [{"content": token["content"], "id": token["id"]} for token in added]
    tokens.append({"content": SEPARATOR, "id": separator_id})
    data = orjson.dumps({**stages, "added_tokens": tokens, "model": model})
    load = partial(gigatoken.Tokenizer.from_json, data)
    try:
        encoder = GigatokenEncoder(load, separator_id, keeps_cache=not model.get("byte_fallback"))
    except (RuntimeError, ValueError):
        return None
    # It skips a broken merge, which `tokenizers` refuses, and ranks a repeated one differently.
    return encoder if encoder.count_merges() == len(model["merges"]) else None
