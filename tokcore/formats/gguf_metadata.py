"""The metadata at the start of a GGUF file.

Not `gguf.GGUFReader`: it needs the whole file on disk, weights and all, and takes seconds.
"""

import io
import struct
from typing import IO, Any

from tokcore.errors import TokcoreError, refusing
from tokcore.formats import limits

_STRING, _ARRAY = 8, 9
_NUMBERS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_MAX_ENTRIES = 10_000
_MAX_VALUES = 3 * limits.MAX_TOKENS + limits.MAX_MERGES
_READ_AHEAD_BYTES = 2**20


class _Header(bytes):
    """Bytes that are known to end with the metadata, so that they need not be scanned again."""


def read_header(name: str, stream: IO[bytes]) -> bytes:
    """A file's bytes up to the end of its metadata; all of a small file that is not GGUF."""
    parser = _Parser(name, stream)
    parser.fill(4)
    if parser.data.startswith(b"GGUF"):
        parser.metadata()
        return _Header(parser.data[: parser.position])
    return bytes(parser.data)


def header_of(name: str, data: bytes) -> bytes:
    return data if isinstance(data, _Header) else read_header(name, io.BytesIO(data))


def lacks_tokens(header: bytes) -> bool:
    return b"tokenizer.ggml.tokens" not in header


def read_metadata(name: str, data: bytes) -> dict[str, Any]:
    return _Parser(name, io.BytesIO(data)).metadata()


class _Parser:
    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self._name, self._stream = name, stream
        self._order = "<"
        self._values = 0
        self.data = bytearray()
        self.position = 0

    def metadata(self) -> dict[str, Any]:
        with refusing(f"{self._name} is a damaged GGUF file"):
            self._take(4)
            version = self._take(4)
            self._order = ">" if version[0] == 0 else "<"
            if struct.unpack(f"{self._order}I", version)[0] not in (2, 3):
                raise TokcoreError(
                    f"{self._name} has an unsupported GGUF version; only 2 and 3 can be read."
                )
            _tensors, entries = self._numbers("Q", 2)
            limits.check(self._name, entries, _MAX_ENTRIES, "metadata entries")
            keys = (self._strings(1)[0] for _ in range(entries))
            return {key: self._value(key, *self._numbers("I")) for key in keys}

    def fill(self, size: int) -> None:
        limits.check_size(self._name, size, what="MB of metadata")
        while len(self.data) < size and (
            more := self._stream.read(max(size - len(self.data), _READ_AHEAD_BYTES))
        ):
            self.data += more

    def _take(self, size: int) -> bytearray:
        start, self.position = self.position, self.position + size
        if self.position > len(self.data):
            self.fill(self.position)
            if self.position > len(self.data):
                raise TokcoreError(f"{self._name} is cut off; get the file again.")
        return self.data[start : self.position]

    def _numbers(self, code: str, count: int = 1) -> tuple[Any, ...]:
        layout = f"{self._order}{count}{code}"
        return struct.unpack(layout, self._take(struct.calcsize(layout)))

    def _strings(self, count: int) -> list[str]:
        take, size = self._take, struct.Struct(f"{self._order}Q").unpack
        return [take(size(take(8))[0]).decode("utf-8", "replace") for _ in range(count)]

    def _value(self, key: str, kind: int) -> Any:
        if kind == _STRING:
            return self._strings(1)[0]
        if kind != _ARRAY:
            return self._numbers(_NUMBERS[kind])[0]
        (kind,), (count,) = self._numbers("I"), self._numbers("Q")
        self._values += count
        limit = (limits.MAX_MERGES, "merges") if "merges" in key else (limits.MAX_TOKENS, "tokens")
        limits.check(self._name, count, *limit)
        limits.check(self._name, self._values, _MAX_VALUES, "metadata values")
        if kind in _NUMBERS:
            return list(self._numbers(_NUMBERS[kind], count))
        if kind == _STRING:
            return self._strings(count)
        return [self._value(key, kind) for _ in range(count)]
