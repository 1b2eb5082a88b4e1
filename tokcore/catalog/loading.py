"""Loads a Tokenizer from any kind of source."""

import os
import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from os.path import exists, expanduser
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from tokcore import formats
from tokcore.catalog.families import FAMILIES, family_named, family_of_model
from tokcore.catalog.hub_download import DeniedError
from tokcore.catalog.local import name_of, read_files, read_folder
from tokcore.catalog.named_sources import files_named, hub_address_of
from tokcore.catalog.names import offered_names, title
from tokcore.errors import TokcoreError, UnreachableError
from tokcore.formats.file_selection import USUAL_NAMES
from tokcore.formats.library_objects import LibraryObject, is_library_object, object_files
from tokcore.tokenizer import LoadOptions, SourceFiles, TokenCounter, Tokenizer
from tokcore.tokenizer.claude import ClaudeCounter
from tokcore.tokenizer.source import SENTENCE_CONFIG

PathLike = str | os.PathLike[str]
Source = TokenCounter | SourceFiles | PathLike | Sequence[PathLike] | LibraryObject

AnyCounter = TypeVar("AnyCounter", bound=TokenCounter)

_OPTION_NAMES = "|".join(LoadOptions.__dataclass_fields__)
_RECENT = 12
_STAND_IN = "Its repository could not be downloaded"

# Keyed by content, so that a replaced file is read anew. An upload lasts only while it is in use.
_loaded: WeakValueDictionary[object, Tokenizer] = WeakValueDictionary()
_recent: LRUCache[object, Tokenizer] = LRUCache(_RECENT)
_lock = threading.Lock()


def load(source: Source, *, revision: str | None = None, **options: object) -> Tokenizer:
    """Load a built-in name, a model's name, a Hub id or URL, a file, folder or zip, or files.

    A tokenizer of `transformers`, `tokenizers` or `tiktoken` is a source too.

    `options` give settings that the files lack; see `LoadOptions`. A string may carry them too,
    as in `vocab.txt?lowercase=false`, and may list files with commas between them.
    """
    require_vocabulary(source)
    return with_vocabulary(load_counter(source, revision=revision, **options))


def with_vocabulary(counter: TokenCounter) -> Tokenizer:
    if not isinstance(counter, Tokenizer):
        raise no_vocabulary(counter.name)
    return counter


def require_vocabulary(source: Source) -> None:
    """Checked before loading, which on Python 3.11 would ask for an upgrade that cannot help."""
    if isinstance(source, str) and is_count_only(source) and not exists(source):
        raise no_vocabulary(source)


def is_count_only(name: str) -> bool:
    family = family_named(name) or family_of_model(name)
    if family:
        return bool(family.ctok)
    # A Claude model of any version, unless the operator has a tokenizer of that name.
    return name.lower().startswith("claude") and "/" not in name and name not in offered_names()


def no_vocabulary(name: str) -> TokcoreError:
    return TokcoreError(
        f"{title(name)} can only be counted, because Anthropic does not publish its vocabulary. "
        "It has no tokens or ids to split, chunk, compare, inspect or edit."
    )


def load_counter(source: Source, *, revision: str | None = None, **options: object) -> TokenCounter:
    """`load` for work that needs only counts, which Claude's models can give too."""
    if isinstance(source, TokenCounter):
        return _read(source.source, options, keep=False) if options else source
    if isinstance(source, SourceFiles):
        return _read(source, options, keep=False)
    if is_library_object(source):
        return _read(object_files(source), options, keep=True)
    if isinstance(source, str):
        source, written = (source, {}) if exists(source) else _without_options(source)
        options = written | options
        parts = [expanduser(part) for part in source.split(",")]
        if not exists(source) and not any(map(_is_meant_as_path, parts)):
            return _load_named(source, revision, options, use_token=True)
        source = [source] if exists(source) else parts
    return _read(_files_at(source), options, keep=True)


def load_public(name: str, revision: str | None = None, **options: object) -> TokenCounter:
    """`load_counter` for what a visitor or a link names: never a path or the Hub token."""
    name, written = _without_options(name)
    return _load_named(name, revision, written | options, use_token=False)


def load_all(sources: Source | Iterable[Source]) -> list[Tokenizer]:
    """Several at once, in the order given."""
    return list(map(with_vocabulary, load_counters(sources)))


def load_counters(sources: Source | Iterable[Source]) -> list[TokenCounter]:
    one = (
        isinstance(sources, str) or is_library_object(sources) or not isinstance(sources, Iterable)
    )
    listed: list[Source] = [sources] if one else list(sources)  # type: ignore[list-item, arg-type]
    with ThreadPoolExecutor(8) as pool:
        return with_distinct_names(pool.map(load_counter, listed))


def with_distinct_names(tokenizers: Iterable[AnyCounter]) -> list[AnyCounter]:
    """Reports identify tokenizers by name and title, so a second `x` becomes `x (2)`."""
    named: dict[str, AnyCounter] = {}
    for tokenizer in tokenizers:
        numbered = (f"{tokenizer.name} ({number})" for number in count(2))
        name = next(name for name in chain([tokenizer.name], numbered) if title(name) not in named)
        named[title(name)] = tokenizer if name == tokenizer.name else tokenizer.renamed(name)
    return list(named.values())


def notes_to_show(tokenizer: TokenCounter) -> list[str]:
    """The notes that concern the user. How a downloaded tokenizer was read does not."""
    is_own = tokenizer.source.origin is None
    return [note for note in tokenizer.notes if is_own or note.startswith(_STAND_IN)]


def _load_named(
    name: str, revision: str | None, options: Mapping[str, object], *, use_token: bool
) -> TokenCounter:
    try:
        with files_named(name, revision, use_token=use_token) as source:
            return _read(source, options, keep=True)
    except (DeniedError, UnreachableError):
        # Hosts name models like repositories, and Meta's and Google's repositories are gated.
        address, family = hub_address_of(name), family_of_model(name)
        if revision or not (address and family) or address.repository != name:
            raise
        with suppress(TokcoreError):
            tokenizer = _load_named(family.name, None, options, use_token=use_token)
            note = (
                f"{_STAND_IN}, so the built-in {family.name} is used. "
                "Its added tokens and chat template may differ."
            )
            return replace(tokenizer.renamed(name), notes=(*tokenizer.notes, note))
        raise


def _without_options(source: str) -> tuple[str, dict[str, object]]:
    # Not parsed as a query: a pattern is full of `+` and `%`.
    name, *parts = re.split(rf"[?&]({_OPTION_NAMES})=", source.strip())
    return name, dict(zip(parts[::2], parts[1::2], strict=True))


def _is_meant_as_path(text: str) -> bool:
    if "://" in text or ":" in text[2:] or text.startswith(("huggingface.co/", "hf.co/")):
        return False
    suffixes = (".json", ".model", ".tiktoken", ".txt", ".zip", ".gguf", ".bpe")
    return exists(text) or text.startswith((".", "/", "\\")) or text.endswith(suffixes)


def _files_at(source: object) -> SourceFiles:
    places: Sequence[Any] = (
        source if isinstance(source, Sequence) and not isinstance(source, str) else [source]
    )
    if not places or not all(isinstance(place, str | os.PathLike) for place in places):
        raise TokcoreError(
            "A source is a name, a Hub id, a path, a list of paths, or a tokenizer of "
            "transformers, tokenizers or tiktoken."
        )
    paths = [Path(place).expanduser() for place in places]
    if len(paths) == 1 and paths[0].is_dir():
        return SourceFiles(name_of(paths[0]), read_folder(paths[0]), folder=paths[0].absolute())
    main = next((path for path in paths if path.name in USUAL_NAMES[:-2]), paths[0])
    folder = main.absolute().parent if main.name in USUAL_NAMES else None
    return SourceFiles(name_of(main), read_files(paths), folder=folder)


def _read(source: SourceFiles, options: Mapping[str, object], *, keep: bool) -> TokenCounter:
    family = FAMILIES.get(source.origin.name) if source.origin else None
    if family and family.ctok:
        return ClaudeCounter(source, config={}, notes=(), version=family.ctok)
    if options:
        source = replace(source, options=source.options.updated(options))
    # Models that share a tokenizer share its engine.
    undigested = tuple(
        data for name, data in source.files.items() if SENTENCE_CONFIG.fullmatch(name)
    )
    place = source.origin or source.name, source.folder
    key = (source.digest, place, tuple(source.files), undigested)
    tokenizer = _loaded.get(key) or formats.read(source)
    if family and family.is_rank_file and tokenizer.contents.published_as != family.name:
        raise TokcoreError(f"The file for {family.name} is not the published one; get it again.")
    with _lock:
        tokenizer = _loaded.setdefault(key, tokenizer)
        if keep:
            _recent[key] = tokenizer
    return tokenizer if tokenizer.name == source.name else tokenizer.renamed(source.name)
