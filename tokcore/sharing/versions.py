"""The format of what is shared. Every earlier version has to open in every later release."""

from collections.abc import Callable
from typing import Any

from tokcore.errors import TokcoreError

UPGRADES: list[Callable[[dict[str, Any]], None]] = []
"""Step n turns a manifest of version n + 1 into the next version, in place.

Append one whenever a page's state drops, renames, narrows or reinterprets a field.
"""


def current_version() -> int:
    return len(UPGRADES) + 1


def upgrade(manifest: dict[str, Any]) -> dict[str, Any]:
    version = manifest.pop("version")
    if version > current_version():
        raise too_new("This link")
    if version < 1:
        raise ValueError("no such version")
    for step in UPGRADES[version - 1 :]:
        step(manifest)
    return manifest


def too_new(what: str) -> TokcoreError:
    return TokcoreError(f"{what} was made by a newer tokcore; upgrade this one to open it.")
