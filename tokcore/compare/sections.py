"""The sections of a comparison that `trimbed compare` also writes, with exactly its fields."""

from typing import Literal

from pydantic import PrivateAttr

from tokcore.report import Frozen

Presence = Literal["identical", "changed", "only in base", "only in other", "absent"]


def presence(base: object, other: object) -> Presence:
    """How an optional part of two tokenizers relates."""
    if not base:
        return "only in other" if other else "absent"
    if not other:
        return "only in base"
    return "identical" if base == other else "changed"


def _ratio(part: int, whole: int, if_empty: float = 1.0) -> float:
    return part / whole if whole else if_empty


class VocabularyDiff(Frozen):
    """The two vocabularies as sets of tokens. Sizes include added tokens."""

    base_size: int
    other_size: int
    shared: int
    removed: int
    introduced: int
    is_subset: bool
    """The other introduces nothing."""
    ids_contiguous: bool
    """The other's ids run from 0 with no gap or repeat."""
    order_preserved: bool
    """Shared tokens stand in the same order in both."""
    introduced_examples: list[str]
    """The first by stored spelling."""

    @property
    def removed_fraction(self) -> float:
        return _ratio(self.removed, self.base_size, if_empty=0.0)


class ComponentDiff(Frozen):
    """What surrounds the vocabulary."""

    base_model_type: str
    other_model_type: str
    base_uses_byte_level: bool
    other_uses_byte_level: bool
    base_unk_token: str | None
    """Null where the model never emits one, whatever the config says."""
    other_unk_token: str | None
    base_added_tokens: int
    other_added_tokens: int
    base_special_tokens: int
    other_special_tokens: int
    removed_added_tokens: list[str]
    removed_special_tokens: list[str]
    removed_post_processor_tokens: list[str]
    chat_template: Presence

    # The fields are fixed and have no room for a lost byte, so the report passes that on.
    _further_break: bool = PrivateAttr(default=False)

    @property
    def structural_break(self) -> bool:
        """A token is gone that encoding needs: added, special, unknown, a byte or a merge's."""
        return self._further_break or bool(
            self.removed_added_tokens
            or self.removed_special_tokens
            or self.removed_post_processor_tokens
        )


class GroupDiff(Frozen):
    """How many of one group of the base's tokens the other has too."""

    name: str
    base_tokens: int
    kept: int

    @property
    def removed(self) -> int:
        return self.base_tokens - self.kept

    @property
    def kept_fraction(self) -> float:
        return _ratio(self.kept, self.base_tokens)


class PresetDiff(GroupDiff):
    always_kept: bool
    """No trim may remove these."""


class RemovedToken(Frozen):
    token: str
    """As the base stores it."""
    token_id: int
    surface: str | None
    """Its text; null for bytes that are no text by themselves."""


class ProfileDiff(Frozen):
    """Which kinds of the base's tokens survive."""

    presets: list[PresetDiff]
    """By name, without the empty ones."""
    scripts: list[GroupDiff]
    """By size, then name."""
    categories: list[GroupDiff]
    removed_by_decile: list[int]
    """A token's decile is `id * 10 // (max_id + 1)`."""
    removed_examples: list[RemovedToken]
    """The lowest ids."""


class EncodingDiff(Frozen):
    """The same texts under both."""

    checked: int
    identical: int
    """Texts that split into the same tokens, whatever their ids."""
    base_tokens: int
    other_tokens: int
    examples: list[str]
    """Up to five that split differently, cut to 60 characters; most extra tokens first."""

    @property
    def identical_rate(self) -> float:
        return _ratio(self.identical, self.checked)

    @property
    def length_ratio(self) -> float:
        return _ratio(self.other_tokens, self.base_tokens)
