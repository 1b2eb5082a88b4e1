"""Decoding users' text, checking its size, and converting it to code points."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokcore.errors import EncodingError, TokcoreError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_TEXT_BYTES = 10 * 2**20
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode a file: its BOM decides, else `encoding`, else UTF-8."""
    import webencodings

    refuse_documents(data, name)
    try:
        text: str = webencodings.decode(data, encoding or "utf-8", errors="strict")[0]
    except LookupError:
        raise unknown_encoding(encoding) from None
    except UnicodeError:
        raise wrong_encoding(name, encoding) from None
    return text


def refuse_documents(start: bytes, name: str) -> None:
    """No encoding makes text of a PDF, an Office file or a zip, so do not ask for one."""
    suffix = name.lower().rpartition(".")[2]
    if start.startswith(b"%PDF-"):
        raise TokcoreError(f"{name} is a PDF, not a text file. Extract its text first.")
    if not start.startswith((b"PK\x03\x04", _OLD_OFFICE)):
        return
    if suffix in ("xlsx", "xlsm", "xls", "ods"):
        raise TokcoreError(f"{name} is a spreadsheet, not a text file. Save it as “CSV UTF-8”.")
    if suffix in ("docx", "doc", "odt", "pptx") or start.startswith(_OLD_OFFICE):
        raise TokcoreError(f"{name} is an office document, not a text file. Save it as plain text.")
    raise TokcoreError(f"{name} is a zip archive, not a text file. Unpack it first.")


def unknown_encoding(encoding: str | None) -> EncodingError:
    return EncodingError(f"{encoding!r} is not a known encoding; try gb18030 or windows-1252.")


def wrong_encoding(name: str, encoding: str | None) -> EncodingError:
    return EncodingError(
        f"{name} is not {encoding or 'UTF-8'} text: give its encoding, "
        "such as gb18030 or windows-1252."
    )


def check_text(text: str, name: str = "The text") -> str:
    """Raise if a single text is over the size limit. A corpus has no such limit."""
    if len(text) > MAX_TEXT_BYTES or len(text.encode(errors="surrogatepass")) > MAX_TEXT_BYTES:
        raise text_too_large(name)
    return text


def text_too_large(name: str) -> TokcoreError:
    return TokcoreError(
        f"{name} is over the limit of {MAX_TEXT_BYTES >> 20} MB; "
        "count it as a corpus, on the Corpus page or with `tokcore count`."
    )


def well_formed(text: str) -> str:
    """Replace lone surrogates, which truncated JSON logs contain, with U+FFFD as tiktoken does."""
    if text.isascii():
        return text
    try:
        text.encode("utf-32")  # The quickest codec, and one that needs no look-up.
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def code_points(text: str) -> NDArray[np.uint32]:
    """One number for each character."""
    import numpy as np

    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
