"""RWKV's vocabulary in GGUF: bytes written with Python's escapes, matched longest first."""

from tokcore.formats.gguf_tokens import GgufTokens
from tokcore.formats.tokenizer_json import SpecContents, new_spec
from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.engines.longest_match import LongestMatchEngine
from tokcore.tokenizer.patterns import byte_level_step
from tokcore.tokenizer.spelling import spell_bytes

_UTF8_BYTES = (*range(0xC0), *range(0xC2, 0xF5))


class RwkvContents(SpecContents):
    def __init__(self, tokens: GgufTokens) -> None:
        added = tokens.added
        whole = {token["content"] for token in added}
        self._ids_by_bytes = {
            token.encode().decode("unicode_escape").encode("latin-1"): token_id
            for token, token_id in tokens.id_of.items()
            if token not in whole
        }
        vocab = {spell_bytes(data): token_id for data, token_id in self._ids_by_bytes.items()}
        vocab |= {token["content"]: token["id"] for token in added}
        # WordPiece without a prefix is the same rule, applied to the whole text as one word.
        model = {"type": "WordPiece", "continuing_subword_prefix": "", "vocab": vocab}
        step = byte_level_step(use_regex=False)
        super().__init__(tokens.name, new_spec(model, added, pre_tokenizer=step, decoder=step))
        if not all(bytes([byte]) in self._ids_by_bytes for byte in _UTF8_BYTES):
            self.refusal = "Some bytes have no token, and llama.cpp defines no ids for them."

    def build_engine(self) -> Engine:
        return LongestMatchEngine(self._ids_by_bytes, self.pipeline.added_tokens)

    def why_spec_is_inexact(self) -> str | None:
        return "the tokenizers library has no model that matches the longest run of bytes."
