"""Finds a named tokenizer's files: in TOKCORE_TOKENIZERS, a package, a download or the Hub."""

import difflib
import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path

from tokcore.catalog.default_configs import companions_of
from tokcore.catalog.download import download
from tokcore.catalog.families import FAMILIES, Family, family_named, family_of_model
from tokcore.catalog.hub import fetching
from tokcore.catalog.hub_address import HubAddress, parse_address
from tokcore.catalog.local import read_files, read_folder
from tokcore.catalog.model_names import parse_model_name
from tokcore.catalog.names import offered_names, operators_tokenizers, supplied_files
from tokcore.errors import TokcoreError, UnreachableError
from tokcore.formats.published_ranks import PUBLISHED
from tokcore.tokenizer import Origin, SourceFiles

OPENAI_URL = "https://openaipublic.blob.core.windows.net/encodings"

# Prefixes in model names that also own Hub repositories.
_HUB_OWNERS = re.compile(
    r"(answerdotai|baai|cerebras|databricks|deepseek-ai|google|intfloat|meta-llama|microsoft"
    r"|mistralai|moonshotai|nomic-ai|openai|qwen|sentence-transformers|zai-org)/"
    r"(?!gemini|(chat)?gpt-[345]|o\d|text-|ft:)",
    re.IGNORECASE,
)
_API_ONLY = re.compile(r"claude|gemini|grok-[3-9]|gpt-\d|nova-|command-a")


def files_named(
    name: str, revision: str | None, *, use_token: bool
) -> AbstractContextManager[SourceFiles]:
    """`name` is looked up, and never opened as a path. Parse the files inside the block."""
    path = operators_tokenizers().get(name.replace("/", "--"))
    family = family_named(name)
    if path and not (family and supplied_files(family) == path):
        return nullcontext(SourceFiles(name, _read(path), folder=path if path.is_dir() else None))
    if family:
        return _family_files(family, family.name, revision, use_token)
    if address := parse_address(name) if revision else hub_address_of(name):
        address = replace(address, revision=revision or address.revision)
        return _hub_files(address, address.name, address.name, use_token)
    if family := family_of_model(name):
        # A model keeps its own name, which decides its price and window.
        return _family_files(family, name.lower(), revision, use_token)
    raise _unknown(name)


def hub_address_of(name: str) -> HubAddress | None:
    """`Qwen/Qwen3-8B` is a repository, but `azure/gpt-4o` and `z-ai/glm-4.6` are models' names."""
    address, model = parse_address(name), parse_model_name(name)
    is_model = family_of_model(name) or (model.is_the_makers and _API_ONLY.match(model.key))
    if not address or not is_model or not name.startswith(address.repository):
        return address
    owner = name.partition("/")[0]
    is_repository = _HUB_OWNERS.match(name) or owner != owner.lower()
    return address if is_repository and model.host != "openrouter" else None


@contextmanager
def _family_files(
    family: Family, name: str, revision: str | None, use_token: bool
) -> Iterator[SourceFiles]:
    if family.ctok:
        # The digest is of the generation alone, so links outlive a release of ctok.
        yield SourceFiles(name, {"ctok": family.ctok.encode()}, origin=Origin(family.name))
        return
    path = supplied_files(family)
    if family.hub and not path:
        address = HubAddress(family.hub.partition(":")[0], revision, family.hub.partition(":")[2])
        with _hub_files(address, name, family.name, use_token) as source:
            yield source
        return
    path = path or _published_file(family)
    files = _read(path)
    if not path.is_dir():
        files |= companions_of(family.name)
    folder = path if path.is_dir() else None
    yield SourceFiles(name, files, origin=Origin(family.name), folder=folder)


@contextmanager
def _hub_files(
    address: HubAddress, name: str, origin: str, use_token: bool
) -> Iterator[SourceFiles]:
    with fetching(address, use_token=use_token, settled=origin in FAMILIES) as snapshot:
        yield SourceFiles(name, snapshot.files, origin=Origin(origin, snapshot.commit))


def _read(path: Path) -> dict[str, bytes]:
    return read_folder(path) if path.is_dir() else read_files([path])


def _published_file(family: Family) -> Path:
    if family.package:
        return Path(str(distribution("llama-models").locate_file(family.package)))
    if family.ranks:
        if path := supplied_files(FAMILIES[family.ranks]):
            return path
        file_name, sha256 = f"{family.ranks}.tiktoken", PUBLISHED[family.ranks].sha256
        url = f"{os.environ.get('TOKCORE_OPENAI_URL', OPENAI_URL).rstrip('/')}/{file_name}"
    else:
        file_name, sha256 = f"{family.name}.model", family.sha256
        mirror = os.environ.get("TOKCORE_GOOGLE_URL")
        url = f"{mirror.rstrip('/')}/{file_name}" if mirror else str(family.url)
    try:
        return download(url, sha256, file_name)
    except UnreachableError as error:
        raise UnreachableError(
            f"{family.name} could not be downloaded; run `tokcore fetch` while online, or put "
            f"{file_name} in a folder that TOKCORE_TOKENIZERS names."
        ) from error


def _unknown(name: str) -> TokcoreError:
    if _API_ONLY.match(parse_model_name(name).key):
        return TokcoreError(
            f"The tokenizer of {name[:200]} is unknown or not public, so it cannot be counted "
            "here. Its provider's API can count tokens."
        )
    if name.lower().endswith("-latest"):
        return TokcoreError(
            f"{name[:200]} is an alias, and the tokenizer behind it can change or is not known. "
            "Give the name of the model's version instead."
        )
    close = difflib.get_close_matches(name[:100].lower(), offered_names(), n=1)
    hint = f"did you mean {close[0]}?" if close else "try llama3, gpt-4o or an id like owner/name."
    return TokcoreError(f"{name[:200]!r} is not a known tokenizer, model or Hub id; {hint}")
