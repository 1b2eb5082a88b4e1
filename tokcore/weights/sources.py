"""From a folder, a Hub id or a tokenizer's own origin to a model's files."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from tokcore.catalog.families import family_named, family_of
from tokcore.catalog.hub_address import HubAddress, parse_address
from tokcore.catalog.named_sources import hub_address_of
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Tokenizer
from tokcore.weights.files import FolderFiles, ModelFiles
from tokcore.weights.hub_files import HubFiles

WeightsSource = str | os.PathLike[str] | ModelFiles
"""A model's folder, a file in it, a Hub id, or a built-in name that stands for one."""


def open_model(weights: WeightsSource) -> ModelFiles:
    if isinstance(weights, ModelFiles):
        return weights
    if not isinstance(weights, str | os.PathLike) or not os.fspath(weights):
        raise TokcoreError("The weights are a model's folder or its Hub id.")
    path = Path(weights).expanduser()
    if os.path.isdir(path):  # noqa: PTH112  (takes a name of any length)
        return FolderFiles.at(path)
    if os.path.isfile(path):  # noqa: PTH113
        return FolderFiles.of_file(path)
    if isinstance(weights, str) and (address := _address_of(weights)):
        return HubFiles.at(address, public=False)
    raise TokcoreError(
        f"{str(weights)[:200]} is neither a model's folder nor a Hub id (owner/name)."
    )


def open_public_model(name: str) -> ModelFiles:
    """For what a visitor or a link names: never a path, and never with the user's Hub token."""
    if address := _address_of(name):
        return HubFiles.at(address, public=True)
    raise TokcoreError(
        f"{name[:200]!r} is not a Hub id such as owner/name. For a folder, use the command line."
    )


def own_model(tokenizer: Tokenizer) -> str | Path:
    """The folder or Hub id that the tokenizer was loaded from."""
    folder, hub_id = tokenizer.source.folder, own_hub_id(tokenizer)
    # A folder that stands in for a built-in name may hold the tokenizer alone.
    if folder and (not hub_id or any(folder.glob("*.safetensors"))):
        return folder
    if hub_id:
        origin = tokenizer.source.origin
        # The commit is that of the repository that the tokenizer's files came from.
        pinned = origin and origin.revision and not _is_borrowed(tokenizer)
        return f"{hub_id}@{origin.revision}" if origin and pinned else hub_id
    raise TokcoreError(
        f"{tokenizer.name} was not loaded from a model's folder or repository. Name the model "
        "with --weights (in Python, weights=)."
    )


def own_hub_id(tokenizer: Tokenizer) -> str | None:
    if (origin := tokenizer.source.origin) is None:
        return None
    borrowed = _is_borrowed(tokenizer)
    address = hub_address_of(tokenizer.name) if borrowed else _address_of(origin.name)
    if address and "." in address.path:
        address = replace(address, path=address.path.rpartition("/")[0])
    return address.name if address else None


def _is_borrowed(tokenizer: Tokenizer) -> bool:
    """Loaded by a model's name: the family's repository has its tokenizer but not its weights."""
    family = family_of(tokenizer)
    return family is not None and family_named(tokenizer.name) is not family


def _address_of(name: str) -> HubAddress | None:
    if family := family_named(name.strip()):
        return HubAddress(family.hub.partition(":")[0]) if family.hub else None
    return parse_address(name.strip())
