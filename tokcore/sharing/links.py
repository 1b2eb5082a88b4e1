"""Making a link from a snapshot, and a snapshot from a link.

A link's code is `z1.<bundle>` where the link holds everything, and `s1.<id>` where the store does.
`d1.<id>.<key>` deletes a stored one.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import parse_qs

from tokcore.errors import TokcoreError
from tokcore.sharing import inline
from tokcore.sharing.address import PARAMETER, host_of, loses_its_disk
from tokcore.sharing.bundle import Manifest, damaged, pack, read_manifest, unpack
from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.store import Store, StoredShare
from tokcore.sharing.versions import too_new

MAX_LINK_LENGTH = 8000
"""nginx refuses a request line over 8 KiB."""

_HOME_PAGE = "analyze"
_CODE = re.compile(r"(?P<kind>[zsd])(?P<version>[1-9][0-9]{0,3})\.(?P<body>.*)", re.DOTALL)
_ID = "[0-9a-f]{32}"


@dataclass(frozen=True)
class Link:
    url: str
    delete_url: str | None = None
    """Set where the store holds the share. It is for the sharer alone."""


def make_link(snapshot: Snapshot, base_url: str, store: Store | None = None) -> Link:
    """A link to `snapshot`. What is stored is safe on disk by the time that this returns."""
    base_url = base_url.rstrip("/")
    start = f"{base_url}/{'' if snapshot.page == _HOME_PAGE else snapshot.page}?{PARAMETER}="
    bundle = pack(snapshot)
    if all(tokenizer.source.origin for tokenizer in snapshot.tokenizers.values()):
        held = inline.encode(bundle)
        if held and len(url := f"{start}z1.{held}") <= MAX_LINK_LENGTH:
            return Link(url)
    if loses_its_disk(host_of(base_url)):
        raise TokcoreError(
            "This page does not fit in a link, and Streamlit Community Cloud keeps no files, so a "
            "stored link would not last. Use a shorter text and public tokenizers."
        )
    share_id, key = (store or Store()).add(snapshot.page, bundle)
    return Link(f"{start}s1.{share_id}", f"{start}d1.{share_id}.{key}")


def read_link(link: str, store: Store | None = None) -> Snapshot:
    """What a link, or its code, holds. The address in it is never visited."""
    kind, body = _parse(link)
    if kind == "z":
        return unpack(inline.decode(body))
    if kind == "d":
        raise TokcoreError("This link deletes a share; it does not open one.")
    return unpack((store or Store()).get(stored_id(link)))


def is_delete_link(link: str) -> bool:
    return _code(link).startswith("d1.")


def delete_link(link: str, store: Store | None = None) -> None:
    """Delete a stored share by the `delete_url` that came with it."""
    (store or Store()).delete(*_id_and_key(link))


def share_to_delete(link: str, store: Store | None = None) -> tuple[StoredShare, Manifest | None]:
    """What `delete_link` would delete. A damaged share has no manifest, but can be deleted."""
    store = store or Store()
    share = store.owned(*_id_and_key(link))
    try:
        return share, read_manifest(store.get(share.id))
    except TokcoreError:
        return share, None


def _id_and_key(link: str) -> tuple[str, str]:
    found = re.fullmatch(rf"({_ID})\.({_ID})", _parse(link)[1])
    if not found:
        raise damaged()
    return found[1], found[2]


def stored_id(link: str) -> str:
    """The id in a stored link, or the id itself."""
    if re.fullmatch(_ID, link):
        return link
    kind, body = _parse(link)
    if kind == "z":
        raise TokcoreError(
            "This link contains all of its content, so nothing is stored on the server."
        )
    share_id = body.partition(".")[0] if kind == "d" else body
    if not re.fullmatch(_ID, share_id):
        raise damaged()
    return share_id


def _code(link: str) -> str:
    # Mail wraps long lines, and a sentence's full stop gets copied along.
    link = "".join(link[: 4 * MAX_LINK_LENGTH].split()).rstrip(".,;)>")
    _, is_url, query = link.partition("#")[0].partition("?")
    return parse_qs(query).get(PARAMETER, [""])[-1] if is_url else link


def _parse(link: str) -> tuple[str, str]:
    code = _code(link)
    if len(code) > MAX_LINK_LENGTH:
        raise TokcoreError(f"This link is too long: the limit is {MAX_LINK_LENGTH:,} characters.")
    found = _CODE.fullmatch(code)
    if not found:
        raise damaged()
    if found["version"] != "1":
        raise too_new("This link")
    return found["kind"], found["body"]
