"""A small bundle as the text of a link: deflated, in Base64, with a checksum at its end."""

import base64
import zlib

from tokcore.sharing.bundle import Bundle, damaged, digest_of

MAX_INFLATED_BYTES = 256 * 2**10

_LENGTH_BYTES = 4


def encode(bundle: Bundle) -> str | None:
    """None for a bundle that no link could hold."""
    parts = [bundle.manifest, *bundle.files.values()]
    if bundle.size + _LENGTH_BYTES * len(parts) > MAX_INFLATED_BYTES:
        return None
    framed = b"".join(len(part).to_bytes(_LENGTH_BYTES) + part for part in parts)
    return seal(zlib.compress(framed, 9))


def seal(deflated: bytes) -> str:
    body = base64.urlsafe_b64encode(deflated).decode().rstrip("=")
    return f"{body}.{_checksum(body)}"


def decode(text: str) -> Bundle:
    body, _, checksum = text.rpartition(".")
    if not text.isascii() or checksum != _checksum(body):
        raise damaged()
    inflater = zlib.decompressobj()
    try:
        framed = inflater.decompress(base64.urlsafe_b64decode(body + "=="), MAX_INFLATED_BYTES + 1)
    except (ValueError, zlib.error):
        raise damaged() from None
    if not inflater.eof or not framed:
        raise damaged()
    manifest, *files = _parts(framed)
    return Bundle(manifest, {digest_of(data): data for data in files})


def _checksum(body: str) -> str:
    return digest_of(body.encode())[:12]


def _parts(framed: bytes) -> list[bytes]:
    parts, end = [], 0
    while end < len(framed):
        start = end + _LENGTH_BYTES
        end = start + int.from_bytes(framed[end:start])
        parts.append(framed[start:end])
    if end != len(framed):
        raise damaged()
    return parts
