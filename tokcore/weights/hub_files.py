"""A model's files on the Hub. A file that is not cached is read by range, without a download."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tokcore.catalog import load, load_public
from tokcore.catalog.hub_address import HubAddress
from tokcore.catalog.hub_cache import users_snapshot
from tokcore.catalog.hub_download import TIMEOUT_SECONDS, DeniedError, explained
from tokcore.errors import UnreachableError
from tokcore.tokenizer import Tokenizer
from tokcore.util.cancellation import check_cancelled
from tokcore.weights.files import ModelFiles, file_chunks


@dataclass
class HubFiles(ModelFiles):
    address: HubAddress
    commit: str
    public: bool
    """For a dashboard's visitor: neither the user's token nor the user's cache is used."""
    _downloaded: dict[str, Path] = field(default_factory=dict)

    @classmethod
    def at(cls, address: HubAddress, *, public: bool) -> HubFiles:
        from huggingface_hub import HfApi

        api = HfApi(token=False if public else None)
        try:
            with _from_hub(address):
                info = api.model_info(
                    address.repository, revision=address.revision, timeout=TIMEOUT_SECONDS
                )
            commit, paths = str(info.sha), [each.rfilename for each in info.siblings or ()]
        except UnreachableError:
            if public or not (folder := users_snapshot(address)):
                raise
            commit = folder.name
            paths = [path.relative_to(folder).as_posix() for path in folder.rglob("*.*")]
        prefix = _prefix(address)
        names = [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]
        return cls(address.name, sorted(names), address, commit, public)

    def chunks(self, name: str, start: int = 0, length: int | None = None) -> Iterator[bytes]:
        if path := self._on_disk(name):
            return file_chunks(path, start, length)
        return self._stream(name, start, length)

    def download(self, names: Iterable[str]) -> None:
        """Into the user's Hub cache, where `transformers` looks too."""
        from huggingface_hub import hf_hub_download

        for name in names:
            with _from_hub(self.address):
                path = _prefix(self.address) + name
                found = hf_hub_download(self.address.repository, path, revision=self.commit)
            self._downloaded[name] = Path(found)

    def _on_disk(self, name: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        if self.public or name in self._downloaded:
            return self._downloaded.get(name)
        path = _prefix(self.address) + name
        found = try_to_load_from_cache(self.address.repository, path, revision=self.commit)
        return Path(found) if isinstance(found, str) else None

    def _stream(self, name: str, start: int, length: int | None) -> Iterator[bytes]:
        from huggingface_hub import get_session, hf_hub_url, hf_raise_for_status
        from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

        if length == 0:
            return
        url = hf_hub_url(
            self.address.repository, _prefix(self.address) + name, revision=self.commit
        )
        headers = build_hf_headers(token=False if self.public else None)
        headers["Range"] = f"bytes={start}-{'' if length is None else start + length - 1}"
        headers["Accept-Encoding"] = "identity"
        session = get_session()
        with (
            _from_hub(self.address),
            session.stream("GET", url, headers=headers, follow_redirects=True, timeout=60) as reply,
        ):
            hf_raise_for_status(reply)
            # A mirror may ignore the range and send the whole file.
            position = start if reply.status_code == 206 else 0
            for chunk in reply.iter_bytes():
                check_cancelled()
                end = None if length is None else start + length - position
                yield chunk[max(start - position, 0) : end]
                position += len(chunk)
                if length is not None and position >= start + length:
                    return

    def _load_tokenizer(self) -> Tokenizer:
        name = f"{self.address.name}@{self.commit}"
        return load(load_public(name) if self.public else name)


def _prefix(address: HubAddress) -> str:
    return f"{address.path}/" if address.path else ""


@contextmanager
def _from_hub(address: HubAddress) -> Iterator[None]:
    """The catalog's errors, without their advice, which is about tokenizer files."""
    try:
        with explained(address):
            yield
    except DeniedError as error:
        raise DeniedError(
            f"{address.name} is gated, private or not on the Hub. To use a gated or private "
            "model, run `hf auth login` and use the command line."
        ) from error
    except UnreachableError as error:
        raise UnreachableError(
            f"{address.name} could not be read from the Hub; check the network and try again."
        ) from error
