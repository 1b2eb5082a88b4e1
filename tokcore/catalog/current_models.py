"""Which models are current, worked out from the names in the price list."""

import os
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from tokcore.catalog.families import Family, family_named, family_of_model
from tokcore.catalog.model_names import parse_model_name
from tokcore.catalog.models import Model, known_models, resolve_model, text_generators
from tokcore.catalog.price_list import Row, price_list
from tokcore.catalog.price_lookup import key_of, matches
from tokcore.errors import TokcoreError

# Parts of an id that are not the product's name: versions, dates, sizes and release stages.
_NOT_A_NAME = re.compile(r"[vkm]?\d+|[ae]?[\d.]+[bte]|preview|latest|exp|instruct|it|fp8|maas")
_VERSION = re.compile(r"(?<![\d.])\d(?![\d.x]*[bte]\b|\d)")
# Variants for one domain, modality or serving speed. They would crowd out the general models.
_SPECIALISED = re.compile(
    r"\b(healthcare|law|cyber|rosalind|research|robotics|live|omni|banana|vision|multimodal|ocr"
    r"|genie|code|codex|build|agent|reasoning|highspeed|flashx|fast|contributor)\b"
)


class _Release(NamedTuple):
    line: tuple[str, ...]
    """The words of its name, such as `("gemini", "flash")`. The first is the brand."""
    version: list[int]
    row: Row


def current_models() -> list[Model]:
    """The newest version of each general product line, in order of provider and name.

    Where the newest models' tokenizer is unknown, the newest that can be counted are listed too.
    """
    return list(_current_on(price_list()["day"]))


def default_models() -> list[Model]:
    """What a table of models lists: those named in TOKCORE_MODELS, else the current ones."""
    named = [name.strip() for name in os.environ.get("TOKCORE_MODELS", "").split(",")]
    return [model_named(name) for name in named if name] or current_models()


def model_named(name: str) -> Model:
    """A model that a user asks for. A tokenizer's name stands for its default model."""
    model, family = resolve_model(name), family_named(name)
    if family and family.default and not model.price.model:
        return resolve_model(family.default)
    if not (model.family or model.price.model):
        names = {family.name for _, family in known_models()}
        names |= {each.name for each in current_models()}
        close = get_close_matches(name[:200].lower(), names, n=1)
        advice = f"Did you mean {close[0]}?" if close else "Try a name such as gpt-5."
        raise TokcoreError(f"{name[:200]!r} is not a known model. {advice}")
    return model


@lru_cache(maxsize=1)
def _current_on(day: str) -> list[Model]:
    known = [_release(row, family) for row, family in known_models()]
    unknown = [_release(row, None) for row in text_generators() if _is_makers_own_unknown(row)]
    # A family with no version in its name, such as gpt-oss, is represented by its default model.
    unversioned = [
        row
        for row, family in known_models()
        if key_of(row) == family.default and not re.search(r"\d", family.title)
    ]
    rows = [*_newest(known), *_newest([*known, *unknown]), *unversioned]
    return [resolve_model(key) for key in sorted({key_of(row) for row in rows})]


def _is_makers_own_unknown(row: Row) -> bool:
    own_names = price_list()["providers"][row["provider"]]["model_match"]
    is_maker = parse_model_name(key_of(row)).makers_api == row["provider"]
    is_own = is_maker and own_names is not None and matches(own_names, row["model"].lower())
    return is_own and family_of_model(key_of(row)) is None


def _release(row: Row, family: Family | None) -> _Release:
    key = parse_model_name(key_of(row)).key.removeprefix("chat")
    key = re.sub(r"^([a-z]+)(?=\d)", r"\1-", key)
    digits = _VERSION.findall(key)
    if not digits and family and key_of(row) == family.default:
        # An alias such as `deepseek-flash` has its family's version.
        digits = _VERSION.findall(family.title)
    line = tuple(word for word in key.split("-") if not _NOT_A_NAME.fullmatch(word))
    return _Release(line, [] if _SPECIALISED.search(key) else list(map(int, digits)), row)


def _newest(releases: Iterable[_Release]) -> Iterator[Row]:
    """One row per product line, except lines that stopped before the newest major version."""
    oldest_first = sorted(
        (each for each in releases if each.version),
        key=lambda each: (each.version, -each.row["input_rates"][0][1]),
    )
    major = {each.line[:1]: each.version[0] for each in oldest_first}
    for each in {each.line: each for each in oldest_first}.values():
        if each.version[0] == major[each.line[:1]]:
            yield each.row
