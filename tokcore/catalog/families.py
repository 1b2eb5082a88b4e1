"""The table of built-in tokenizers, and which of them a model uses."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from tokcore.catalog.model_names import parse_model_name

if TYPE_CHECKING:
    from tokcore.tokenizer import TokenCounter


@dataclass(frozen=True, eq=False)
class Family:
    """Models that share a tokenizer. `families.toml` describes the fields."""

    name: str
    title: str
    maker: str
    models: list[str] = field(default_factory=list, repr=False)
    default: str | None = None
    hub: str | None = None
    url: str | None = None
    sha256: str = ""
    ranks: str | None = None
    package: str | None = None
    ctok: str | None = None

    @property
    def is_rank_file(self) -> bool:
        """Whether it is exactly one published rank file, which is checked by hash."""
        return self.package is not None or self.ranks == self.name

    def can_count(self, other: Family | None) -> bool:
        """Whether it gives plain text the same ids as `other`, as GPT-4o does for gpt-oss."""
        return other is self or (other is not None and other.ranks == self.name)


_TABLE = tomllib.loads(Path(__file__).with_name("families.toml").read_text("utf-8"))
FAMILIES = {name: Family(name, **fields) for name, fields in _TABLE.items()}


def family_named(name: str) -> Family | None:
    """By its name or title, in any case and with any separators: `Gemma 3`, `deepseek_v3`."""
    return FAMILIES.get(name) or _by_spelling().get(_spelling(name))


@lru_cache(maxsize=4096)
def family_of_model(name: str) -> Family | None:
    """The family that a model is known to use. It is never guessed."""
    model = parse_model_name(name)
    if not model.is_the_makers:
        return None
    # Without a size, Ollama serves a distilled Qwen and 2024's Codestral under these names.
    if model.host == "ollama" and model.key.removesuffix("-latest") in ("deepseek-r1", "codestral"):
        return None
    found = _model_pattern().match(model.key)
    return list(FAMILIES.values())[int(str(found.lastgroup)[1:])] if found else None


def family_of(tokenizer: TokenCounter) -> Family | None:
    """By its origin, since an upload or an edited tokenizer can have any name."""
    origin = tokenizer.source.origin
    return FAMILIES.get(origin.name) if origin else None


def _spelling(name: str) -> str:
    return re.sub(r"[ _-]", "", name.lower())


@cache
def _by_spelling() -> dict[str, Family]:
    spellings = {}
    for family in FAMILIES.values():
        repository = [family.hub.partition("/")[2]] if family.hub and not family.models else []
        # A title such as GPT-4o is also a model, which has a price of its own.
        title = [] if family_of_model(family.title) else [family.title]
        for name in (family.name, *title, *repository):
            spellings[_spelling(name)] = family
    return spellings


@cache
def _model_pattern() -> re.Pattern[str]:
    """One group a family, so that the price list's 2,000 models take one match each."""
    groups = [
        f"(?P<f{index}>{'|'.join(family.models)})"
        for index, family in enumerate(FAMILIES.values())
        if family.models
    ]
    no_further_version = r"(?!-\d(-|$))"
    return re.compile(f"(?:{'|'.join(groups)})(?=-|$){no_further_version}")
