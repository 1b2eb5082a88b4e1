"""Downloads that are checked by their hash."""

import hashlib
import logging
from pathlib import Path

from tokcore.errors import TokcoreError, UnreachableError, refusing
from tokcore.util.home import cache_folder

_TIMEOUT_SECONDS = 10


def download(url: str, sha256: str, file_name: str) -> Path:
    """The file in the cache, downloaded unless it is already there and whole."""
    path = cache_folder() / "downloads" / file_name
    with refusing(f"{file_name} cannot be cached; set TOKCORE_HOME to another folder"):
        if path.exists():
            with path.open("rb") as stream:
                if hashlib.file_digest(stream, "sha256").hexdigest() == sha256:
                    return path
        import pooch
        import requests

        pooch.get_logger().setLevel(logging.WARNING)
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
        try:
            pooch.retrieve(url, f"sha256:{sha256}", file_name, path.parent, downloader=downloader)
        except requests.RequestException as error:
            raise UnreachableError(f"{file_name} could not be downloaded from {url}.") from error
        except ValueError as error:
            raise TokcoreError(
                f"The download of {file_name} does not match its published checksum, so it was "
                "discarded."
            ) from error
    return path
