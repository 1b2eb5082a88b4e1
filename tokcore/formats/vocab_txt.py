"""BERT's vocab.txt: a token's id is its line number, from 0."""

from collections import Counter

import numpy as np

from tokcore.formats import limits
from tokcore.formats.configs import Companions
from tokcore.formats.detection import UNKNOWN_TOKENS
from tokcore.formats.file_selection import Selection
from tokcore.formats.load_choices import lowercase_choice
from tokcore.formats.tokenizer_class import is_bert_class
from tokcore.formats.tokenizer_json import SpecContents, new_spec
from tokcore.tokenizer import LoadOptions, Vocabulary
from tokcore.tokenizer.contents import Contents

_ROLES = {"cls_token": "[CLS]", "sep_token": "[SEP]", "pad_token": "[PAD]", "mask_token": "[MASK]"}


def read(selection: Selection, companions: Companions, options: LoadOptions) -> Contents:
    tokens = selection.main.lines(limits.MAX_TOKENS, "tokens")
    return WordPieceContents(selection.main.name, tokens, companions, options)


class WordPieceContents(SpecContents):
    """A list of tokens with BERT's pipeline."""

    format = "vocab.txt"

    def __init__(
        self, name: str, tokens: list[str], companions: Companions, options: LoadOptions
    ) -> None:
        config = companions.config
        vocab = {token: line for line, token in enumerate(tokens)}
        unk_token = next(t for t in (config.get("unk_token"), *UNKNOWN_TOKENS) if t in vocab)
        roles = {role: config.get(role, token) for role, token in _ROLES.items()}
        roles = {role: token for role, token in roles.items() if token in vocab}
        self.config = roles | {"unk_token": unk_token}
        # BERT's classes lower-case unless they are told not to.
        default = is_bert_class(config.get("tokenizer_class")) or None
        self.choices = [lowercase_choice(options, config.get("do_lower_case", default), tokens)]
        ends = {end: roles.get(f"{end}_token") for end in ("cls", "sep")}
        frame = {end: [token, vocab[token]] for end, token in ends.items() if token}
        spec = new_spec(
            {
                "type": "WordPiece",
                "unk_token": unk_token,
                "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 100,
                "vocab": _with_shadowed_lines(vocab, tokens),
            },
            companions.added_tokens(vocab, [*roles.values(), unk_token]),
            normalizer={
                "type": "BertNormalizer",
                "clean_text": True,
                "handle_chinese_chars": bool(config.get("tokenize_chinese_chars", True)),
                "strip_accents": config.get("strip_accents"),
                "lowercase": bool(self.choices[0].value),
            },
            pre_tokenizer={"type": "BertPreTokenizer"},
            post_processor={"type": "BertProcessing", **frame} if len(frame) == 2 else None,
            decoder={"type": "WordPiece", "prefix": "##", "cleanup": True},
        )
        super().__init__(name, spec)
        self._tokens = tokens
        if repeated := [token for token, count in Counter(tokens).items() if count > 1]:
            lines = [line for line, token in enumerate(tokens) if token == repeated[0]]
            self.notes.append(
                f"Duplicate tokens: {len(repeated):,}. {repeated[0]!r} has the ids "
                f"{', '.join(map(str, lines[:5]))}, and only the last is used."
            )
        if "" in vocab:
            self.notes.append(f"Line {tokens.index('') + 1:,} is empty, and still takes an id.")

    def read_vocabulary(self) -> Vocabulary:
        return Vocabulary(self._tokens, np.arange(len(self._tokens)), self.pipeline)


def _with_shadowed_lines(vocab: dict[str, int], tokens: list[str]) -> dict[str, int]:
    """A mapping cannot repeat a token, so an earlier copy keeps its id under an unused name."""
    if len(vocab) == len(tokens):
        return vocab
    return {t if vocab[t] == line else f"[duplicate {line}]": line for line, t in enumerate(tokens)}
