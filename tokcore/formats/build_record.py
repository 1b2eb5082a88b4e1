"""tokcore.json: how a vocabulary was built, and the settings needed to split text the same way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self, get_args

import orjson

from tokcore.errors import TokcoreError
from tokcore.formats.detection import File
from tokcore.tokenizer.saving import BUILD_FILE
from tokcore.tokenizer.segmenters import (
    DictionaryEntry,
    SegmenterName,
    checked_dictionary,
    segmenter_named,
    segmenter_version,
)

Mode = Literal["char", "word", "bpe", "wordpiece", "unigram"]

VERSION = 2
"""Every later release must read every earlier version. In 1, lower-casing strips every mark."""


@dataclass(frozen=True)
class BuildRecord:
    mode: Mode
    lowercase: bool | None = None
    segmenter: SegmenterName | None = None
    segmenter_version: str | None = None
    dictionary: tuple[DictionaryEntry, ...] = field(default=(), repr=False)
    version: int = VERSION

    @property
    def keeps_marks(self) -> bool:
        return self.version > 1

    @classmethod
    def among(cls, files: Mapping[str, bytes]) -> Self | None:
        if BUILD_FILE not in files:
            return None
        stored = File(BUILD_FILE, files[BUILD_FILE]).json
        version = stored.get("version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise TokcoreError(f"{BUILD_FILE} is from a newer tokcore; upgrade to open it.")
        if version not in range(1, VERSION + 1) or stored.get("mode") not in get_args(Mode):
            raise TokcoreError(f"{BUILD_FILE} is damaged: it lacks its version or its mode.")
        lowercase, segmenter = stored.get("lowercase"), stored.get("segmenter")
        return cls(
            stored["mode"],
            lowercase if isinstance(lowercase, bool) else None,
            segmenter_named(segmenter) if segmenter else None,
            stored.get("segmenter_version"),
            checked_dictionary(stored.get("dictionary") or ()),
            int(stored["version"]),
        )

    def to_bytes(self, **details: object) -> bytes:
        """`details` are for people, and are not read back."""
        stored = {
            "version": self.version,
            "mode": self.mode,
            **details,
            "lowercase": self.lowercase,
            "segmenter": self.segmenter,
            "segmenter_version": self.segmenter_version,
            "dictionary": [
                word if count is None else [word, count] for word, count in self.dictionary
            ],
        }
        return orjson.dumps(stored, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)

    def release_note(self) -> str | None:
        installed = self.segmenter and segmenter_version(self.segmenter)
        if not installed or self.segmenter_version in (None, installed):
            return None
        return (
            f"It was built with {self.segmenter} {self.segmenter_version}, and {installed} is "
            "installed, which may cut some words differently."
        )
