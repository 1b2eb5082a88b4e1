"""Where this server is reached, and what follows for its links."""

import ipaddress
from urllib.parse import urlsplit

from tokcore.errors import TokcoreError

PUBLIC_URL_VARIABLE = "TOKCORE_PUBLIC_URL"
PARAMETER = "s"
"""The query parameter that holds a link's code."""


def clean_public_url(url: str) -> str:
    """`url` with no slash at its end, if links can be built on it."""
    try:
        parts = urlsplit(url.strip())
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or parts.query or parts.fragment or parts.username:
        raise TokcoreError(
            f"{url!r} is not a valid public URL. Give the address that colleagues type, "
            "such as https://tools.example.com/tokcore."
        )
    return parts.geturl().rstrip("/")


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def is_wildcard(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def is_this_machine(host: str) -> bool:
    """Whether `host` means, on every machine, that machine itself."""
    try:
        return is_wildcard(host) or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def loses_its_disk(host: str) -> bool:
    """Streamlit Community Cloud starts an app afresh whenever it likes."""
    return host.endswith(".streamlit.app")
