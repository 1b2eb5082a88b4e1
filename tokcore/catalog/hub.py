"""A tokenizer's files from the Hugging Face Hub: never weights, never code."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from tokcore.catalog import hub_cache
from tokcore.catalog.local import worth_reading
from tokcore.errors import TokcoreError, UnreachableError
from tokcore.formats import limits
from tokcore.formats.configs import is_companion
from tokcore.formats.gguf_metadata import read_header
from tokcore.tokenizer.saving import BUILD_FILE

_REPOSITORY = r"(?P<repository>\w[\w.-]{0,95}/\w[\w.-]{0,95})"
_ID = re.compile(rf"{_REPOSITORY}(:(?P<path>[^@]+))?(@(?P<revision>[\w./-]+))?", re.ASCII)
_URL = re.compile(
    rf"(https?://)?(www\.)?(huggingface\.co|hf\.co)/{_REPOSITORY}"
    r"(/(tree|blob|resolve|raw|commit)/(?P<revision>[\w.%-]+)(/(?P<path>[^?#]*))?)?/?([?#].*)?",
    re.ASCII,
)
_TOKENIZER_FILE = re.compile(r"token|vocab|merges|encoder|tekken|\.model|\.spm$|\.gguf$", re.I)
_TIMEOUT_SECONDS = 10
_MAX_FILES = 24


@dataclass(frozen=True)
class HubAddress:
    repository: str
    revision: str | None = None
    path: str = ""
    """A folder or a file in the repository."""

    @property
    def name(self) -> str:
        return f"{self.repository}:{self.path}" if self.path else self.repository


def parse_address(text: str) -> HubAddress | None:
    """From `owner/name`, `owner/name:path@revision` or an address copied from the browser."""
    found = _URL.fullmatch(text) or _ID.fullmatch(text)
    if not found:
        return None
    revision, path = (unquote(found[part] or "").strip("/") for part in ("revision", "path"))
    if ".." in f"{found['repository']}/{revision}/{path}":
        return None
    return HubAddress(found["repository"], revision or None, path)


def fetch(address: HubAddress, *, use_token: bool, settled: bool) -> tuple[dict[str, bytes], str]:
    """The files and their commit. A `settled` repository's cached files are not checked again."""
    kept = hub_cache.find(address.name, address.revision, private=use_token)
    pinned = kept and kept.commit == address.revision
    if kept and (settled or pinned or kept.fresh):
        return kept.files(), kept.commit
    try:
        try:
            return _download(address, token=False)
        except _DeniedError:
            if not use_token:
                raise
        return _download(address, token=None)
    except UnreachableError:
        if kept:
            return kept.files(), kept.commit
        raise


class _DeniedError(TokcoreError):
    """It may work with a token."""


def _download(address: HubAddress, token: bool | None) -> tuple[dict[str, bytes], str]:
    import huggingface_hub

    private = token is None
    with _explained(address):
        info = huggingface_hub.HfApi().model_info(
            address.repository, revision=address.revision, timeout=_TIMEOUT_SECONDS, token=token
        )
        commit = str(info.sha)
        if kept := hub_cache.find(address.name, commit, private=private):
            files = kept.files()
        else:
            files = {}
            for name, path in _chosen(address, [s.rfilename for s in info.siblings or ()]).items():
                url = huggingface_hub.hf_hub_url(address.repository, path, revision=commit)
                files[name] = _get(name, url, token)
                size = sum(map(len, files.values()))
                limits.check_size(address.name, size, limits.MAX_UNZIPPED_BYTES)
    hub_cache.keep(address.name, address.revision, commit, files, private=private)
    return files, commit


def _chosen(address: HubAddress, paths: list[str]) -> dict[str, str]:
    """Each file's name in the tokenizer's folder, and its path in the repository."""
    place = PurePosixPath(address.path)
    is_file = address.path in paths
    folder = place.parent if is_file else place
    inside = {
        PurePosixPath(path).relative_to(folder).as_posix(): path
        for path in paths
        if PurePosixPath(path).is_relative_to(folder)
    }
    beside = [name for name in inside if is_companion(name, beside=True) or name == BUILD_FILE]
    if is_file and place.name not in ("vocab.json", "merges.txt", *beside, "config.json"):
        names = worth_reading([place.name])
    else:
        likely = [name for name in inside if _TOKENIZER_FILE.search(name) and name not in beside]
        names = worth_reading([name for name in likely if "/" not in name] or likely)
    if not names:
        raise TokcoreError(f"{address.name} has no tokenizer files; try the model that it is from.")
    return {name: inside[name] for name in [*names, *beside][:_MAX_FILES]}


def _get(name: str, url: str, token: bool | None) -> bytes:
    """Streamed, so that a large file is dropped at the limit and a GGUF after its metadata."""
    import huggingface_hub
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    headers = build_hf_headers(token=token)
    session = huggingface_hub.get_session()
    with session.stream("GET", url, headers=headers, follow_redirects=True, timeout=60) as response:
        if response.is_error:
            response.read()
        huggingface_hub.hf_raise_for_status(response)
        stream = io.BufferedReader(_Chunks(response.iter_bytes()))
        if stream.peek(4).startswith(b"GGUF"):
            return read_header(name, stream)
        limits.check_size(name, int(response.headers.get("content-length", 0)))
        data = stream.read(limits.MAX_FILE_BYTES + 1)
    limits.check_size(name, len(data))
    return data


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


@contextmanager
def _explained(address: HubAddress) -> Iterator[None]:
    from huggingface_hub import errors

    name = address.name
    try:
        yield
    except TokcoreError:
        raise
    except errors.GatedRepoError as error:
        raise _DeniedError(
            f"{name} is gated: accept its terms on the Hub, then download its tokenizer files and "
            "upload them, or run `hf auth login` and use the command line."
        ) from error
    except errors.RevisionNotFoundError as error:
        raise TokcoreError(f"{name} has no revision {address.revision}.") from error
    except errors.HFValidationError as error:
        raise TokcoreError(f"{name} is not a valid Hub id.") from error
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            raise _DeniedError(f"{name} was not found on the Hub, or is private.") from error
        raise UnreachableError(
            f"{name} could not be downloaded from the Hub; check the network, or run "
            f"`tokcore fetch {name}` while online."
        ) from error
