"""BERT's pipeline, on tokie."""

import tempfile
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
import tokie

from tokcore.tokenizer.engine import PROBE_EDGE, Batch, Offsets, Spans
from tokcore.tokenizer.engines.accelerated import Shortcut
from tokcore.tokenizer.offsets import mended
from tokcore.tokenizer.pipeline import Json, Pipeline
from tokcore.util.text import code_points
from tokcore.util.unicode import CharacterTable

_GONE, _SPACE, _LETTER, _ALONE, _MIXED = range(5)
_PROBE_TOKENS = ("a", "b", "##b")


def suits(pipeline: Pipeline) -> bool:
    normalizer = pipeline.normalizer or {}
    return (
        pipeline.model_type == "WordPiece"
        and pipeline.continuing_prefix == "##"
        and pipeline.model.get("max_input_chars_per_word") == 100
        and pipeline.pre_tokenizer == {"type": "BertPreTokenizer"}
        and normalizer.get("type") == "BertNormalizer"
        and normalizer["clean_text"]
        and normalizer["handle_chinese_chars"]
        and normalizer["strip_accents"] in (None, normalizer["lowercase"])
        # Brackets are words of their own, so no text reaches such a token.
        and all(t.get("special") and t["content"][0] in "[<" for t in pipeline.added_tokens)
    )


def prepare(spec: Json, library: Any) -> Shortcut | None:
    vocab = spec["model"]["vocab"]
    numbered_in_full = sorted(vocab.values()) == list(range(len(vocab)))
    needed = (*_PROBE_TOKENS, spec["model"]["unk_token"])
    if not numbered_in_full or "" in vocab or not all(token in vocab for token in needed):
        return None
    try:
        return _WordPieceShortcut(spec, library)
    except (OSError, tokie.TokieError):
        return None


class _WordPieceShortcut(Shortcut):
    # From 64 KiB, tokie cuts a text for its threads: at any byte, where it finds no space.
    longest_text = (2**16 - 1) // 4

    def __init__(self, spec: Json, library: Any) -> None:
        unused = dict.fromkeys(("post_processor", "padding", "truncation"))
        # tokie reads only from a path. This file has no name, so no crash leaves an upload behind.
        with tempfile.TemporaryFile() as file:
            file.write(orjson.dumps(spec | unused | {"added_tokens": []}))
            file.seek(0)
            self._tokie: Any = tokie.Tokenizer.from_json(f"/dev/fd/{file.fileno()}")
        self._library = library
        vocab = spec["model"]["vocab"]
        self._starts_word = np.ones(len(vocab), dtype=np.bool_)
        self._starts_word[[vocab[token] for token in vocab if token.startswith("##")]] = False
        self._unknown_id = vocab[spec["model"]["unk_token"]]
        self._lengths = np.empty(len(vocab), dtype=np.int32)
        self._lengths[list(vocab.values())] = [len(token.removeprefix("##")) for token in vocab]
        self._widths = CharacterTable(lambda characters: list(map(self._width, characters)))
        self._roles = CharacterTable(lambda characters: list(map(self._role, characters)))

    def encode(self, texts: Sequence[str]) -> Batch:
        ids, lengths = self._tokie.encode_batch_flat(list(texts), add_special_tokens=False)
        return Batch(np.asarray(ids, dtype=np.uint32), np.asarray(lengths, dtype=np.int64))

    def probes(self, character: str) -> list[str]:
        # tokie normalises ASCII texts in another way than the rest.
        probe = f"a{character}b {character}"
        return [probe, f"{probe}\u00a0"] if character.isascii() else [probe]

    def _words_around(self, character: str) -> list[str]:
        """What the model is given for the character between `a` and `b`."""
        probe = self._library.normalizer.normalize_str(PROBE_EDGE + character + PROBE_EDGE)[1:-1]
        return [word for word, _ in self._library.pre_tokenizer.pre_tokenize_str(f"a{probe}b")]

    def _width(self, character: str) -> int:
        """How many characters the model gets for it: three for some Hangul, none for a space."""
        return len("".join(self._words_around(character))) - 2

    def _role(self, character: str) -> int:
        words = self._words_around(character)
        if len(words) == 1:
            return _GONE if words == ["ab"] else _LETTER
        if words[0] != "a" or words[-1] != "b":
            return _MIXED
        return {2: _SPACE, 3: _ALONE}.get(len(words), _MIXED)

    def word_places(
        self, text: str, breaks: Offsets, batch: Batch
    ) -> tuple[Offsets, Offsets] | None:
        """The nth token that starts a word belongs to the nth word."""
        all_roles = self._roles(code_points(text))
        places = np.flatnonzero(all_roles)
        roles = all_roles[places]
        joined = np.zeros(len(roles) + 1, dtype=np.bool_)
        joined[1:-1] = (roles[1:] == _LETTER) & (roles[:-1] == _LETTER)
        joined[np.searchsorted(places, breaks)] = False
        in_word = roles != _SPACE
        starts, ends = places[in_word & ~joined[:-1]], places[in_word & ~joined[1:]] + 1
        word_of_token = np.cumsum(self._starts_word.take(batch.ids), dtype=np.int32) - 1
        if roles.max(initial=0) == _MIXED or word_of_token[-1] + 1 != len(starts):
            return None
        _, starts, ends = mended(text, Spans(np.empty(len(starts), dtype=np.uint32), starts, ends))
        return starts.take(word_of_token), ends.take(word_of_token)

    def spans(self, text: str, batch: Batch) -> Spans | None:
        """Tokens spell the normalised words; an unknown one stands for a whole word."""
        widths, lengths = self._widths(code_points(text)), self._lengths.take(batch.ids)
        if (unknown := batch.ids == self._unknown_id).any():
            if not (words := self.word_places(text, np.array([len(text)]), batch)):
                return None
            before = np.append(0, np.cumsum(widths.astype(np.int64)))
            lengths[unknown] = before[words[1][unknown]] - before[words[0][unknown]]
        owners, ends = np.repeat(np.arange(len(text)), widths), np.cumsum(lengths)
        if not len(ends) or ends[-1] != len(owners):
            return None
        return mended(
            text, Spans(batch.ids, owners.take(ends - lengths), owners.take(ends - 1) + 1)
        )
