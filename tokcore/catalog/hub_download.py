"""Downloading a tokenizer's files with `huggingface_hub`, and explaining its errors."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tokcore.catalog.hub_address import HubAddress
from tokcore.catalog.hub_cache import CachedRevision, HubCache
from tokcore.catalog.hub_files import choose_files
from tokcore.catalog.local import is_gguf, read_file
from tokcore.errors import TokcoreError, UnreachableError, refusing
from tokcore.formats import limits
from tokcore.formats.gguf_metadata import read_header
from tokcore.util.output import write_file

TIMEOUT_SECONDS = 10


class DeniedError(TokcoreError):
    """The repository is gated, private or missing. A token may help."""


class RateLimitedError(UnreachableError):
    """The Hub answered 429. Its limits are higher with a token."""


def download(address: HubAddress, cache: HubCache) -> CachedRevision:
    """The files at the revision's current commit."""
    from huggingface_hub import HfApi

    with refusing(f"{address.name} cannot be cached; set TOKCORE_HOME to another folder"):
        cache.folder.mkdir(0o700 if cache.private else 0o777, parents=True, exist_ok=True)
    api = HfApi(token=None if cache.private else False)
    with explained(address):
        info = api.model_info(
            address.repository, revision=address.revision, timeout=TIMEOUT_SECONDS
        )
        commit = str(info.sha)
        if cached := cache.find(replace(address, revision=commit)):
            return cached
        paths = choose_files(address, [each.rfilename for each in info.siblings or ()])
        sizes = {path: _size(api, address, commit, path) for path in paths.values()}
        limits.check_size(address.name, sum(sizes.values()), limits.MAX_UNZIPPED_BYTES)
        try:
            files = {
                name: _download_file(api, address, commit, path, sizes[path], cache)
                for name, path in paths.items()
            }
        except Exception:
            cache.discard(address.repository, commit)
            raise
    return CachedRevision(commit, paths, files)


def _size(api: Any, address: HubAddress, commit: str, path: str) -> int:
    """Checks the size limit first. Also reports a 429, on which a download would just wait."""
    url = _url(address, commit, path)
    size = api.get_hf_file_metadata(url=url, timeout=TIMEOUT_SECONDS).size
    if is_gguf(path):
        return 0
    limits.check_size(path, size or 0)
    return int(size or 0)


def _download_file(
    api: Any, address: HubAddress, commit: str, path: str, size: int, cache: HubCache
) -> bytes:
    from huggingface_hub.utils.tqdm import tqdm

    if is_gguf(path):
        header = _gguf_header(path, _url(address, commit, path), api.token)
        target = cache.snapshot_folder(address, commit) / path
        write_file(target, header)
        return header

    class Silent(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

    options = {"revision": commit, "cache_dir": cache.folder, "tqdm_class": Silent}
    data = read_file(Path(api.hf_hub_download(address.repository, path, **options)))
    if size and len(data) != size:
        raise OSError(f"{path} has {len(data)} bytes instead of {size}")
    return data


def _url(address: HubAddress, commit: str, path: str) -> str:
    from huggingface_hub import hf_hub_url

    return hf_hub_url(address.repository, path, revision=commit)


def _gguf_header(name: str, url: str, token: bool | None) -> bytes:
    """Streams the metadata and stops before the weights; `hf_hub_download` would get them all."""
    from huggingface_hub import get_session, hf_raise_for_status
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    headers = build_hf_headers(token=token)
    with get_session().stream(
        "GET", url, headers=headers, follow_redirects=True, timeout=60
    ) as response:
        hf_raise_for_status(response)
        stream = io.BufferedReader(_ChunkReader(response.iter_bytes()))
        if not stream.peek(4).startswith(b"GGUF"):
            raise OSError(f"{name} is not a GGUF file")
        return read_header(name, stream)


class _ChunkReader(io.RawIOBase):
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
def explained(address: HubAddress) -> Iterator[None]:
    from huggingface_hub import errors

    name = address.name
    try:
        yield
    except TokcoreError:
        raise
    except errors.GatedRepoError as error:
        raise DeniedError(
            f"{name} is gated: accept its terms on the Hub, then download its tokenizer files and "
            "upload them, or run `hf auth login` and use the command line."
        ) from error
    except errors.RevisionNotFoundError as error:
        raise TokcoreError(f"{name} has no revision {address.revision}.") from error
    except errors.HFValidationError as error:
        raise TokcoreError(f"{name} is not a valid Hub id.") from error
    except Exception as error:
        # `hf_hub_download` wraps HTTP errors in a "not in the cache" error.
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        status = getattr(response, "status_code", None)
        if status in (401, 403, 404):
            raise DeniedError(f"{name} was not found on the Hub, or is private.") from error
        if status == 429:
            raise RateLimitedError(
                f"{name} could not be downloaded, since the Hub is limiting requests; try again "
                "later, or run `hf auth login` and use the command line."
            ) from error
        raise UnreachableError(
            f"{name} could not be downloaded from the Hub; check the network, or run "
            f"`tokcore fetch {name}` while online."
        ) from error
