"""The files behind a name: the operator's, a package's, OpenAI's or the Hub's."""

import difflib
import os
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path

from tokcore.catalog import hub
from tokcore.catalog.download import download
from tokcore.catalog.local import read_files, read_folder
from tokcore.catalog.names import (
    BUILT_INS,
    built_in_name,
    names_a_model,
    offered_names,
    operators_tokenizers,
)
from tokcore.errors import TokcoreError, UnreachableError
from tokcore.formats.published_ranks import PUBLISHED
from tokcore.tokenizer import Origin, SourceFiles

OPENAI_URL = "https://openaipublic.blob.core.windows.net/encodings"


def files_named(name: str, revision: str | None, *, use_token: bool) -> SourceFiles:
    """`name` is looked up, and never opened as a path."""
    files = _files_of(name, revision, use_token)
    # A model keeps its own name, which decides its price and window.
    is_model = files.origin and files.name in PUBLISHED and names_a_model(name)
    return replace(files, name=name.lower()) if is_model else files


def _files_of(name: str, revision: str | None, use_token: bool) -> SourceFiles:
    offered = operators_tokenizers()
    known = name if name in offered else built_in_name(name) or name
    if path := offered.get(known.replace("/", "--")):
        files = read_folder(path) if path.is_dir() else read_files([path])
        return SourceFiles(known, files, origin=Origin(known) if known in PUBLISHED else None)
    if known in PUBLISHED:
        return SourceFiles(known, read_files([_rank_file(known)]), origin=Origin(known))
    address = hub.parse_address(str(BUILT_INS[known].hub_id) if known in BUILT_INS else name)
    if address is None:
        raise _unknown(name)
    address = replace(address, revision=revision or address.revision)
    files, commit = hub.fetch(address, use_token=use_token, settled=known in BUILT_INS)
    known = known if known in BUILT_INS else address.name
    return SourceFiles(known, files, origin=Origin(known, commit))


def _rank_file(name: str) -> Path:
    if name.startswith("llama"):
        package = distribution("llama-models")
        return Path(str(package.locate_file(f"llama_models/{name}/tokenizer.model")))
    file_name = f"{name}.tiktoken"
    url = f"{os.environ.get('TOKCORE_OPENAI_URL', OPENAI_URL).rstrip('/')}/{file_name}"
    try:
        return download(url, PUBLISHED[name].sha256, file_name)
    except UnreachableError as error:
        raise UnreachableError(
            f"{name} could not be downloaded; run `tokcore fetch` while online, or put "
            f"{file_name} in a folder that TOKCORE_TOKENIZERS names."
        ) from error


def _unknown(name: str) -> TokcoreError:
    close = difflib.get_close_matches(name[:100].lower(), offered_names(), n=1)
    hint = f"did you mean {close[0]}?" if close else "try llama3, gpt-4o or an id like owner/name."
    return TokcoreError(f"{name[:200]!r} is no known tokenizer, model or Hub id; {hint}")
