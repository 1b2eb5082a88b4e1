"""Converts between tokens as people type them and as a vocabulary stores them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from tokcore.edit.draft import Draft
from tokcore.edit.steps import Form
from tokcore.tokenizer.spelling import BYTE_ALPHABET, read_spellings, spell_bytes, unspell_bytes
from tokcore.tokenizer.stages import WordSplitter, word_splitter
from tokcore.util.lazy import lazy
from tokcore.vocabulary.quoting import legible
from tokcore.vocabulary.structural import space_spelling
from tokcore.vocabulary.token_labels import SPACE, parse_label

_CACHED_TEXTS = 2**15
_BYTE_LETTERS = frozenset(BYTE_ALPHABET)
# Many byte-level letters are also real ones: read as stored, `čas` and `się` would hold these.
_UNLIKELY_IN_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?![\r\n])")
# Neighbours that a piece may need, to be inside a word or to stay in one pre-token.
_CONTEXTS = (("", ""), ("a", ""), ("", "a"), ("1", ""), ("!", ""), ("", "\n"))


class SpellingConverter:
    """Depends only on a draft's pipeline, so versions with the same stages share one."""

    def __init__(self, draft: Draft, *, joins_phrases: bool = False) -> None:
        """With `joins_phrases`, a space that the vocabulary has no mark for is left out."""
        self._joins_phrases = joins_phrases
        self.joined_phrases: dict[str, None] = {}
        self._draft = draft
        self._pipeline = draft.pipeline

    @lazy
    def words(self) -> WordSplitter:
        """The result is cached, so callers must not change it."""
        return lru_cache(_CACHED_TEXTS)(word_splitter(self._pipeline))

    @lazy
    def space(self) -> str:
        return space_spelling(self._pipeline)

    def spell(self, text: str) -> str:
        """The stored spelling of plain text. If spaces are dropped, a space marks a whole word."""
        suffix = self._draft.suffix if text != text.strip(" ") else ""
        text = text if self.space else text.strip(" ")
        if self._pipeline.byte_level:
            return spell_bytes(text.encode()) + suffix
        if self._joins_phrases and " " in text:
            self.joined_phrases[text] = None
            return text.replace(" ", "") + suffix
        return text.replace(" ", self.space or " ") + suffix

    def text(self, spelling: str) -> str | None:
        """A spelling's plain text, or None if it contains a partial character."""
        draft = self._draft
        try:
            if self._pipeline.byte_level and not (draft.prefix or draft.suffix):
                return unspell_bytes(spelling).decode()
            return read_spellings([spelling], self._pipeline)[0][0].decode()
        except UnicodeDecodeError:
            return None

    def readings(self, token: str, form: Form = "auto") -> list[str]:
        """The spellings that `token` may mean, the likelier first."""
        if form in ("stored", "text"):
            return [token if form == "stored" else self.spell(token)]
        both = [token, self.spell(token)]
        both = both if both[1] == token or self._looks_stored(token) else both[::-1]
        labelled = self.label_readings(token)
        return [*labelled, *both] if form == "label" else [*both, *labelled]

    def label_readings(self, token: str) -> list[str]:
        r"""The spellings that a table's label, such as `␣the` or `\xe2`, may mean."""
        if (SPACE not in token and "\\" not in token) or (
            data := parse_label(token)
        ) == token.encode():
            return []
        byte = [f"<0x{data[0]:02X}>"] if len(data) == 1 and self._pipeline.byte_fallback else []
        try:
            return [self.spell(data.decode()), *byte]
        except UnicodeDecodeError:
            return [spell_bytes(data)] if self._pipeline.byte_level else byte

    def shown(self, spelling: str) -> str:
        """A stored spelling as a message should show it."""
        return legible(spelling, self._pipeline.byte_level)

    def all_stored(self, tokens: Sequence[str]) -> bool:
        """Whether this is a byte-level vocabulary, where `é` is a byte and not a letter."""
        return (
            self._pipeline.byte_level
            and any(not token.isascii() and self._looks_stored(token) for token in tokens)
            and not any(" " in token and token.strip() for token in tokens)
        )

    def _looks_stored(self, token: str) -> bool:
        if not self._pipeline.byte_level:
            return " " not in token
        text = self.text(token) if _BYTE_LETTERS.issuperset(token) else None
        return text is not None and not _UNLIKELY_IN_TEXT.search(text)

    def passes(self, spelling: str) -> bool:
        """Whether this spelling can reach the model inside one pre-token."""
        if (text := self.text(spelling)) is None:
            return False
        continues, core, ends = self._draft.unmarked(spelling)
        starts = bool(self._draft.prefix) and not continues
        if self._draft.model_type == "WordLevel":
            return core in self.words(text)
        return any(
            core in word[continues:]
            and (word.startswith(core) or not starts)
            and (word.endswith(core) or not ends)
            for before, after in _CONTEXTS
            for word in self.words(before + text + after)
        )

    def is_word(self, spelling: str) -> bool:
        """Whether the pre-tokenizer can give the model exactly this as a word."""
        text = self.text(spelling)
        return text is not None and spelling in self.words(text)

    def normalised(self, spelling: str) -> str | None:
        """The spelling after the normalizer, or None if it is not a single pre-token."""
        continues, core, ends = self._draft.unmarked(spelling)
        words = [word for word in self.words(self.text(spelling) or "") if word != self.space]
        if len(words) != 1:
            return None
        start = self.space if core.startswith(self.space) else ""
        core = start + words[0].removeprefix(self.space)
        return self._draft.prefix * continues + core + self._draft.suffix * ends
