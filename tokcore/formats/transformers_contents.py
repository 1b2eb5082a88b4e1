"""The contents of a tokenizer that transformers has built."""

import contextlib
from typing import Any

import orjson

from tokcore.errors import TokcoreError
from tokcore.formats import limits
from tokcore.formats.configs import FLAGS, added_token
from tokcore.formats.tokenizer_json import SpecContents, bpe_model, framing, new_spec
from tokcore.tokenizer import Pipeline, Vocabulary
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.engines.transformers_class import ClassEngine
from tokcore.tokenizer.patterns import byte_level_step
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.spelling import BYTE_ALPHABET, BYTE_FALLBACK

_BYTES_PROBE = "é 山"


def contents_of(class_name: str, library: Any) -> Contents:
    spec = _backend_spec(library) or _bytes_spec(library)
    contents = SpecContents(class_name, spec) if spec else ClassContents(class_name, library)
    contents.format = f"files of {class_name}"
    contents.notes = [*contents.notes, f"Read as transformers' {class_name} reads it."]
    roles = library.special_tokens_map.items()
    contents.config = {role: token for role, token in roles if isinstance(token, str)}
    return contents


def _backend_spec(library: Any) -> Json | None:
    """Most classes build a `tokenizers` pipeline, which has a spec unless a step is in Python."""
    with contextlib.suppress(Exception):
        spec: Json = orjson.loads(library.backend_tokenizer.to_str())
        return spec
    return None


def _bytes_spec(library: Any) -> Json | None:
    """ByT5 and its like have a token for each byte: byte-level BPE without merges."""
    if "".join(library.tokenize(_BYTES_PROBE)) != _BYTES_PROBE.encode().decode("latin-1"):
        return None
    ids = library.convert_tokens_to_ids(list(map(chr, range(256))))
    added, step = _added_tokens(library), byte_level_step(use_regex=False)
    vocab = dict(zip(BYTE_ALPHABET, ids, strict=True)) | {t["content"]: t["id"] for t in added}
    stages = {"pre_tokenizer": step, "decoder": step, "post_processor": _framing(library)}
    return new_spec(bpe_model(vocab, []), added, **stages)


def _added_tokens(library: Any) -> list[Json]:
    specials = set(library.all_special_tokens)
    return [
        added_token(token.content, token_id)
        | {flag: getattr(token, flag) for flag in FLAGS}
        | {"special": token.special or token.content in specials}
        for token_id, token in library.added_tokens_decoder.items()
    ]


def _framing(library: Any) -> Json | None:
    try:
        framed = library.build_inputs_with_special_tokens([-1])
    except ValueError:
        # TAPAS insists on a second sequence, its table.
        framed = library.build_inputs_with_special_tokens([-1], [])
    before, after = (
        [added_token(library.convert_ids_to_tokens(token_id), token_id) for token_id in ids]
        for ids in (framed[: framed.index(-1)], framed[framed.index(-1) + 1 :])
    )
    return framing(before, after)


class ClassContents(Contents):
    """A class that is written in Python. Its pipeline only says how tokens are spelt."""

    def __init__(self, class_name: str, library: Any) -> None:
        self._library = library
        # CANINE lists every code point, surrogates included.
        self._vocab = {
            token: token_id
            for token, token_id in library.get_vocab().items()
            if len(token) != 1 or not "\ud800" <= token <= "\udfff"
        }
        limits.check(class_name, len(self._vocab), limits.MAX_TOKENS, "tokens")
        limits.check_tokens(class_name, self._vocab, self._vocab.values())
        self.pipeline = Pipeline(
            added_tokens=tuple(_added_tokens(library)),
            unk_token=library.special_tokens_map.get("unk_token"),
            post_processor=_framing(library),
            **self._spelling(class_name),
        )

    def _spelling(self, class_name: str) -> Json:
        model: Json = {
            "type": class_name,
            "byte_fallback": BYTE_FALLBACK.keys() <= set(self._vocab),
        }
        longer = [token for token in self._vocab if len(token) > 2]
        decoder = None
        if any(token.endswith("</w>") for token in longer):
            model["end_of_word_suffix"] = "</w>"
        elif any(token.startswith("##") and token.strip("#") for token in longer):
            model["continuing_subword_prefix"] = "##"
        elif any(token.startswith("▁") for token in longer):
            decoder = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"}
        return {"model": model, "decoder": decoder}

    def read_vocabulary(self) -> Vocabulary:
        return Vocabulary(list(self._vocab), list(self._vocab.values()), self.pipeline)

    def build_engine(self) -> Engine:
        return ClassEngine(self._library, self.pipeline)

    def why_spec_is_inexact(self) -> str:
        return f"{self.pipeline.model_type} splits text with Python code of its own."

    def to_spec(self) -> Json:
        raise TokcoreError(
            f"It cannot be written as a tokenizer.json: {self.why_spec_is_inexact()}"
        )
