"""A file's content as a stream: decompressed, decoded and cut into lines."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, BinaryIO, cast

import webencodings

from tokcore.errors import EncodingError, TokcoreError, refusing
from tokcore.util.text import refuse_documents, unknown_encoding, wrong_encoding

BLOCK_BYTES = 2**18
MAX_RECORD_CHARACTERS = 64 * 2**20
_BINARY_STARTS = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff")

UNDECODABLE = "\udc00\udc00"
"""Replaces bytes that are not text, so that only their record is lost."""
codecs.register_error("tokcore-mark", lambda error: (UNDECODABLE, getattr(error, "end", 0)))


class _Rewound(io.RawIOBase):
    """A file that replays the bytes read to detect its format, since pipes cannot seek."""

    def __init__(self, file: BinaryIO) -> None:
        # `read` would wait on a slow pipe for all that is asked, and ignore Ctrl+C meanwhile.
        self._read_some = getattr(file, "read1", file.read)
        self._unread, self.position = b"", 0
        self.head = self._unread = self.read(16)
        self.position = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        size = sys.maxsize if size < 0 else size
        data, self._unread = bytearray(self._unread[:size]), self._unread[size:]
        while len(data) < size and (more := self._read_some(min(size - len(data), BLOCK_BYTES))):
            data += more
        self.position += len(data)
        return bytes(data)


class Content:
    """One open file."""

    def __init__(self, name: str, file: BinaryIO) -> None:
        self.name = name
        self._file = file
        self._stored = _Rewound(file)
        self._plain = _Rewound(_decompressed(self._stored))

    @property
    def position(self) -> int:
        """How many of the stored bytes have been read."""
        return self._stored.position

    @property
    def is_parquet(self) -> bool:
        return self._plain.head.startswith(b"PAR1") and not self._plain.head[4:5].isalnum()

    @property
    def is_utf16(self) -> bool:
        return self._plain.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))

    @property
    def is_plain_utf8(self) -> bool:
        """Whether it is neither compressed nor marked as UTF-16."""
        return self._stored.head == self._plain.head and not self.is_utf16

    def is_binary(self, encoding: str | None) -> bool:
        """As git decides it, by a NUL near the start. This consumes the content."""
        if self.is_parquet or self.is_utf16 or (encoding or "").lower().startswith("utf-16"):
            return False
        with refusing(f"{self.name} is damaged or cut short"):
            return self._plain.head.startswith(_BINARY_STARTS) or b"\0" in self._plain.read(8000)

    def seekable(self) -> BinaryIO:
        """The whole content, for Parquet, whose index is at the end."""
        if self._stored.head == self._plain.head and self._file.seekable():
            return self._file
        return io.BytesIO(self._plain.read())

    def blocks(self, encoding: str | None, lenient: bool = False) -> Iterator[str]:
        """The text in pieces. If `lenient`, undecodable bytes are marked instead of refused."""
        refuse_documents(self._plain.head, self.name)
        if webencodings.lookup(encoding or "utf-8") is None:
            raise unknown_encoding(encoding)
        pieces = iter(partial(self._plain.read, BLOCK_BYTES), b"")
        line = 1
        with refusing(f"{self.name} cannot be read"):
            blocks = webencodings.iter_decode(pieces, encoding or "utf-8", "tokcore-mark")[0]
        while block := self._next(blocks):
            if encoding is None and line == 1 and block.count("\0", 0, 256) > len(block[:256]) / 8:
                raise EncodingError(
                    f"{self.name} contains NUL bytes, so it is binary or UTF-16 without a "
                    "byte-order mark. If it is text, give its encoding, such as utf-16le."
                )
            # The search for one character is many times quicker.
            if not lenient and UNDECODABLE[0] in block and UNDECODABLE in block:
                line += block.count("\n", 0, block.index(UNDECODABLE))
                raise wrong_encoding(f"{self.name}, line {line},", encoding)
            line += block.count("\n")
            yield block

    def _next(self, blocks: Iterator[str]) -> str:
        with refusing(f"{self.name} is damaged or cut short"):
            return next(blocks, "")


def _decompressed(stored: _Rewound) -> Any:
    if stored.head.startswith(b"\x1f\x8b"):
        return gzip.open(stored)
    if stored.head.startswith(b"BZh") and stored.head[4:10] == b"1AY&SY":
        return bz2.open(stored)
    if stored.head.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile(cast(BinaryIO, stored))
    # The second is a skippable frame, which pzstd writes first.
    if stored.head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        import pyarrow

        return pyarrow.CompressedInputStream(pyarrow.PythonFile(stored, "r"), "zstd")
    return stored


def whole_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """The same text, in pieces that end where a line does."""
    held: list[str] = []
    length = 0
    for block in blocks:
        # A CR at the very end may be half of a CRLF.
        end = block.rfind("\n") + 1 or block.rfind("\r", 0, -1) + 1
        if end:
            yield "".join([*held, block[:end]])
            held, length = [], 0
        held.append(block[end:])
        length += len(block) - end
        if length > MAX_RECORD_CHARACTERS:
            raise record_too_large(name)
    if length:
        yield "".join(held)


def lines_of(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Each line without its end. Only LF, CRLF and CR end one: U+2028 and the like are text."""
    return chain.from_iterable(map(split_lines, whole_lines(blocks, name)))


def split_lines(piece: str) -> list[str]:
    if "\r" in piece:
        piece = piece.replace("\r\n", "\n").replace("\r", "\n")
    lines = piece.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def record_too_large(name: str) -> TokcoreError:
    return TokcoreError(
        f"{name} holds a document of over {MAX_RECORD_CHARACTERS // 10**6} million characters, "
        "which is the limit: split it."
    )
