"""A tokenizer's stages, described as tokenizer.json describes them, whatever its format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from tokcore.util.lazy import lazy

Json = dict[str, Any]

_MEMBERS = ("normalizers", "pretokenizers", "processors", "decoders")
_KEEPING_CUTS = ("ByteLevel", "Digits", "Punctuation", "Split")
_MARK_START = {"type": "Prepend", "prepend": "▁"}
_MARK_SPACES = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
# Gemma's. It finds nothing, since the normalizer has replaced every space.
_SPLIT_AT_SPACES = {
    "type": "Split",
    "pattern": {"String": " "},
    "behavior": "MergedWithPrevious",
    "invert": False,
}


def steps(stage: Json | None) -> list[Json]:
    """A stage's steps in order, with every Sequence flattened."""
    if stage is None:
        return []
    for members in _MEMBERS:
        if members in stage:
            return [step for member in stage[members] for step in steps(member)]
    return [stage]


def merge_pairs(model: Json) -> Iterator[Sequence[str]]:
    """A model's merges, which older files write as one string each."""
    merges: Sequence[Sequence[str]] = model.get("merges", ())
    if str not in set(map(type, merges)):
        return iter(merges)
    return (merge.split(" ") if isinstance(merge, str) else merge for merge in merges)


@dataclass(frozen=True)
class Pipeline:
    """Read only: copies of a tokenizer share it."""

    model: Json
    """The model's settings, without its vocabulary and merges."""
    normalizer: Json | None = None
    pre_tokenizer: Json | None = None
    post_processor: Json | None = None
    decoder: Json | None = None
    added_tokens: tuple[Json, ...] = ()
    """As in tokenizer.json, with the ids that they really get."""
    unk_token: str | None = None
    truncation: Json | None = None
    """Stored in the file, and never applied."""
    padding: Json | None = None
    """Stored in the file, and never applied."""

    @classmethod
    def of_spec(cls, spec: Mapping[str, Any]) -> Self:
        model = spec["model"]
        unk_id = model.get("unk_id")
        stages = ("normalizer", "pre_tokenizer", "post_processor", "decoder")
        return cls(
            model={key: model[key] for key in model if key not in ("vocab", "merges")},
            added_tokens=tuple(spec.get("added_tokens") or ()),
            unk_token=model.get("unk_token") if unk_id is None else model["vocab"][unk_id][0],
            **{key: spec.get(key) for key in (*stages, "truncation", "padding")},
        )

    @property
    def model_type(self) -> str:
        return str(self.model["type"])

    @property
    def byte_fallback(self) -> bool:
        return bool(self.model.get("byte_fallback"))

    @property
    def continuing_prefix(self) -> str:
        return str(self.model.get("continuing_subword_prefix") or "")

    @property
    def word_suffix(self) -> str:
        return str(self.model.get("end_of_word_suffix") or "")

    @lazy
    def special_tokens(self) -> list[Json]:
        return [token for token in self.added_tokens if token.get("special")]

    @lazy
    def ordinary_added_tokens(self) -> list[Json]:
        """The added tokens that are found in any text, since they are not special."""
        return [token for token in self.added_tokens if not token.get("special")]

    @lazy
    def input_steps(self) -> list[Json]:
        """The steps of the normalizer and pre-tokenizer."""
        return steps(self.normalizer) + steps(self.pre_tokenizer)

    @lazy
    def byte_level(self) -> bool:
        described = self.input_steps or steps(self.decoder)
        return any(step.get("type") == "ByteLevel" for step in described)

    @lazy
    def space_mark(self) -> str:
        """What the vocabulary writes for a space, such as `▁`; empty if nothing."""
        for step in self.input_steps + steps(self.decoder):
            if step.get("type") == "Metaspace":
                return str(step["replacement"])
            if step.get("type") == "Replace" and step["content"] == "▁":
                return "▁"
        return ""

    @property
    def implies_word_starts(self) -> bool:
        """Whether a token without a mark starts a word, as in WordPiece."""
        marks_spaces = self.byte_level or self.space_mark
        return not marks_spaces and bool(self.continuing_prefix or self.model_type == "WordLevel")

    @lazy
    def spells_text(self) -> bool:
        """Whether the tokens' bytes, concatenated, equal those of the text in NFC."""
        cuts = steps(self.pre_tokenizer)
        ordinary = self.ordinary_added_tokens
        return (
            self.model_type == "BPE"
            and not (self.continuing_prefix or self.word_suffix)
            and all(step.get("type") == "NFC" for step in steps(self.normalizer))
            and [step.get("type") for step in cuts].count("ByteLevel") == 1
            and all(step.get("type") in _KEEPING_CUTS for step in cuts)
            and not any(s.get("add_prefix_space") or s.get("behavior") == "Removed" for s in cuts)
            and not any(token.get("lstrip") or token.get("rstrip") for token in ordinary)
        )

    @lazy
    def only_marks_spaces(self) -> bool:
        """Whether this is BPE on the unchanged text, with `▁` for spaces and perhaps in front."""
        if self.model_type != "BPE" or self.continuing_prefix or self.word_suffix:
            return False
        normalizers, cut = steps(self.normalizer), self.pre_tokenizer or {}
        if not normalizers:
            return cut.get("type") == "Metaspace" and cut.get("replacement") == "▁"
        marks = normalizers in ([_MARK_SPACES], [_MARK_START, _MARK_SPACES])
        return marks and cut in ({}, _SPLIT_AT_SPACES)

    @property
    def marks_each_word(self) -> bool:
        """Whether the last pre-tokenizer step splits at spaces and puts `▁` before every word."""
        last = (steps(self.pre_tokenizer) or [{}])[-1]
        return (
            (last.get("type"), last.get("replacement")) == ("Metaspace", "▁")
            and last.get("prepend_scheme", "always") == "always"
            and bool(last.get("add_prefix_space", True) and last.get("split", True))
        )

    @property
    def is_bert(self) -> bool:
        """Whether this is WordPiece behind BERT's normalizer and pre-tokenizer."""
        kinds = [(stage or {}).get("type") for stage in (self.normalizer, self.pre_tokenizer)]
        return self.model_type == "WordPiece" and kinds == ["BertNormalizer", "BertPreTokenizer"]

    @lazy
    def post_processor_tokens(self) -> dict[str, int]:
        """The tokens that the post-processor may add, with the ids that it gives them."""
        tokens: dict[str, int] = {}
        for step in steps(self.post_processor):
            tokens.update(step[role] for role in ("cls", "sep") if role in step)
            for special in step.get("special_tokens", {}).values():
                tokens.update(zip(special["tokens"], special["ids"], strict=False))
        return tokens

    def frame(self, ids: list[int]) -> list[int]:
        """`ids` with what the post-processor puts around one text, such as BOS and EOS."""
        for step in steps(self.post_processor):
            if "cls" in step:
                ids = [step["cls"][1], *ids, step["sep"][1]]
            elif "single" in step:
                specials = step["special_tokens"]
                parts = [
                    ids if "Sequence" in part else specials[part["SpecialToken"]["id"]]["ids"]
                    for part in step["single"]
                ]
                ids = [token for part in parts for token in part]
        return ids
