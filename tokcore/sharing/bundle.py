"""A snapshot as bytes: a JSON manifest, and the files that it names by digest."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from tokcore.errors import TokcoreError
from tokcore.report import Frozen
from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.versions import current_version, upgrade
from tokcore.tokenizer import TokenCounter, Tokenizer
from tokcore.tokenizer.source import SENTENCE_CONFIG, LoadOptions, SourceFiles

MAX_TOKENIZERS = 32
MAX_SHARE_BYTES = 512 * 2**20

# A field this long is a file of its own, so that one text shared with ten settings is kept once.
_OWN_FILE_BYTES = 32 * 2**10

_MALFORMED = (AttributeError, LookupError, RecursionError, TypeError, ValueError)

Name = Annotated[str, Field(max_length=1000)]


@dataclass(frozen=True)
class Bundle:
    manifest: bytes = field(repr=False)
    files: Mapping[str, bytes] = field(repr=False)
    """By SHA-256."""

    @property
    def size(self) -> int:
        return len(self.manifest) + sum(map(len, self.files.values()))


class Pin(Frozen):
    """One tokenizer: where to get it or its files, and the digest that it must have."""

    model_config = ConfigDict(extra="forbid")

    name: Name
    digest: Name
    splits: bool = True
    """False if it could not split text when it was shared."""
    options: dict[Name, str | bool]
    origin: Name | None = None
    revision: Name | None = None
    files: dict[Name, Name] = Field(default_factory=dict)


class Manifest(Frozen):
    model_config = ConfigDict(extra="forbid")

    page: Name
    state: dict[Name, Any]
    tokenizers: dict[Name, Pin] = Field(max_length=MAX_TOKENIZERS)
    uploads: list[Name]


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def damaged() -> TokcoreError:
    return TokcoreError("This link is cut off or altered. Ask for it again, and copy all of it.")


def pack(snapshot: Snapshot) -> Bundle:
    if len(snapshot.tokenizers) > MAX_TOKENIZERS:
        raise TokcoreError(f"A link holds at most {MAX_TOKENIZERS} tokenizers.")
    files: dict[str, bytes] = {}

    def keep(data: bytes) -> str:
        files[digest := digest_of(data)] = data
        return digest

    def pin(tokenizer: TokenCounter) -> dict[str, Any]:
        source = tokenizer.source
        known: dict[str, Any] = {"name": tokenizer.name, "digest": tokenizer.digest}
        where = (
            {"origin": source.origin.name, "revision": source.origin.revision}
            if source.origin
            else {"files": {name: keep(data) for name, data in source.files.items()}}
        )
        if isinstance(tokenizer, Tokenizer) and not tokenizer.can_split:
            known["splits"] = False
        return {**known, "options": source.options.given(), **where}

    encoded = {name: _json(value) for name, value in snapshot.state.items()}
    long = {name: keep(data) for name, data in encoded.items() if len(data) > _OWN_FILE_BYTES}
    manifest = {
        "version": current_version(),
        "page": snapshot.page,
        "state": {name: value for name, value in snapshot.state.items() if name not in long},
        "long_fields": long,
        "tokenizers": {ref: pin(tokenizer) for ref, tokenizer in snapshot.tokenizers.items()},
        "uploads": [keep(data) for data in snapshot.files.values()],
    }
    bundle = Bundle(_json(manifest), files)
    if bundle.size > MAX_SHARE_BYTES:
        raise TokcoreError(
            f"This page has {bundle.size >> 20} MB to share; "
            f"the limit is {MAX_SHARE_BYTES >> 20} MB."
        )
    return bundle


def read_manifest(bundle: Bundle) -> Manifest:
    try:
        raw = json.loads(bundle.manifest)
        for name, digest in raw.pop("long_fields").items():
            raw["state"][name] = json.loads(bundle.files[digest])
        return Manifest.model_validate(upgrade(raw))
    except _MALFORMED:
        raise damaged() from None


def unpack(bundle: Bundle) -> Snapshot:
    """The snapshot with exactly the tokenizers that were shared. The bundle is not trusted."""
    manifest = read_manifest(bundle)
    try:
        uploads = {digest: bundle.files[digest] for digest in manifest.uploads}
        sources = [_source(pin, bundle.files) for pin in manifest.tokenizers.values()]
    except _MALFORMED:
        raise damaged() from None
    with ThreadPoolExecutor(4) as pool:
        loaded = pool.map(_load, manifest.tokenizers.values(), sources)
        tokenizers = dict(zip(manifest.tokenizers, loaded, strict=True))
    return Snapshot(manifest.page, manifest.state, tokenizers, uploads)


def _json(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="surrogatepass")


def _source(pin: Pin, files: Mapping[str, bytes]) -> SourceFiles:
    contents = {name: files[digest] for name, digest in pin.files.items()}
    return SourceFiles(pin.name, contents, LoadOptions().updated(pin.options))


def _load(pin: Pin, source: SourceFiles) -> TokenCounter:
    from tokcore.catalog import load, load_public
    from tokcore.formats import matches_digest
    from tokcore.sharing.guessed_patterns import guessed_pattern

    try:
        if pin.origin is None:
            tokenizer: TokenCounter = load(source)
        else:
            tokenizer = load_public(pin.origin, pin.revision, **source.options.given())
    except TokcoreError as error:
        raise TokcoreError(
            f"This link needs {pin.name}, which could not be loaded: {error}"
        ) from error
    # A stored digest may cover an uploaded sentence-transformers config, which today's leaves out.
    has_sentence_config = any(map(SENTENCE_CONFIG.fullmatch, pin.files))
    if not (has_sentence_config or matches_digest(tokenizer.source, pin.digest)):
        raise TokcoreError(
            f"The {pin.name} on this server is not the one that was shared (digest "
            f"{tokenizer.digest[:12]}, not {pin.digest[:12]}), so its numbers could differ. "
            "Ask for the HTML file."
        )
    if pin.splits and (pattern := guessed_pattern(tokenizer)):
        tokenizer = load(tokenizer.source, pattern=pattern)
    return tokenizer.renamed(pin.name)
