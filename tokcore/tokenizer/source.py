"""The files that a tokenizer is read from, and the options for reading them."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

from tokcore.errors import TokcoreError
from tokcore.util.lazy import lazy

SENTENCE_CONFIG = re.compile(r"sentence_[\w-]+_config\.json")
"""The file with sentence-transformers' input limit, usually sentence_bert_config.json."""

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class LoadOptions:
    """Settings that the files may not specify. None means to infer it from their content."""

    pattern: str | None = None
    """How text is cut before merging: a known pattern's name, or a regular expression."""
    lowercase: bool | None = None
    byte_level: bool | None = None
    mode: Literal["char", "word"] | None = None
    segmenter: str | None = None
    encoding: str | None = None

    def given(self) -> dict[str, str | bool]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def updated(self, options: Mapping[str, object]) -> Self:
        """A copy with these options, which may be typed as text."""
        return replace(self, **{name: self._parse(name, options[name]) for name in options})  # type: ignore[arg-type]

    def _parse(self, name: str, value: object) -> object:
        if name not in asdict(self):
            raise TokcoreError(f"{name!r} is not an option; use one of {', '.join(asdict(self))}.")
        if value is None:
            return None
        if name in ("lowercase", "byte_level"):
            if str(value).lower() not in _TRUTHS:
                raise TokcoreError(f"The option {name} must be true or false, not {value!r}.")
            return _TRUTHS[str(value).lower()]
        if name == "mode" and value not in ("char", "word"):
            raise TokcoreError(f"The option mode must be char or word, not {value!r}.")
        return str(value)


@dataclass(frozen=True)
class Choice:
    """A setting that the files do not specify, and the value that was used."""

    option: str
    """The field of LoadOptions that changes it."""
    value: str | bool | None
    """None if it cannot be inferred, so that the user must choose."""
    reason: str
    alternatives: tuple[str | bool, ...]


@dataclass(frozen=True)
class Origin:
    """Where anyone can get the same files: a built-in name, or a Hub id and its commit."""

    name: str
    revision: str | None = None


@dataclass(frozen=True)
class SourceFiles:
    """Everything needed to load the same tokenizer again, in any process."""

    name: str
    files: Mapping[str, bytes] = field(repr=False)
    options: LoadOptions = LoadOptions()
    origin: Origin | None = None
    folder: Path | None = field(default=None, repr=False, compare=False)
    """The folder that the files were read from, which may also hold their model's weights."""

    @lazy
    def digest(self) -> str:
        """Links and saved frequencies pin this, so its formula must never change.

        sentence-transformers' config is left out: it describes the model and changes no id.
        """
        own = (data for name, data in self.files.items() if not SENTENCE_CONFIG.fullmatch(name))
        parts = sorted(hashlib.sha256(data).hexdigest() for data in own)
        parts += [f"{name}={value}" for name, value in sorted(self.options.given().items())]
        return hashlib.sha256("\n".join(parts).encode(errors="surrogatepass")).hexdigest()
