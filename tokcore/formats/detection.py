"""Detects a tokenizer file's format from its content."""

import re
from dataclasses import dataclass, field
from enum import Enum
from pathlib import PurePosixPath
from typing import Any

import orjson
import webencodings

from tokcore.errors import TokcoreError
from tokcore.formats import limits
from tokcore.util.garbage_collector import collector_paused
from tokcore.util.lazy import lazy
from tokcore.util.text import decode_text

UNKNOWN_TOKENS = ("[UNK]", "<unk>", "<UNK>", "[unk]")

_HEAD_BYTES = 2**16
_RANK_LINE = re.compile(r"[A-Za-z0-9+/]+={0,2}[ \t]+\d+\s*")
_PIECE_AND_SCORE = re.compile(r"\S+\t-?\d[\d.e+-]*\s*")
_MERGE_LINE = re.compile(r"[^ ]+ [^ ]+ *")
_TRAILING_BLANKS = re.compile(r"(?<=[^ \t\n])[ \t]++(?=\n|\Z)")
_FIRST_PIECE = re.compile(rb"\n[^\n]\n|\n\n\n.{1,3}\x15", re.DOTALL)


class Form(Enum):
    """The file formats, in order of preference."""

    SPEC = "tokenizer.json"
    TEKKEN = "tekken.json"
    PIECES = "SentencePiece model"
    RANKS = "rank file"
    VOCAB_JSON = "vocab.json"
    VOCAB_TXT = "vocab.txt"
    GGUF = "GGUF file"
    MERGES = "merges file"
    CONFIG = "config"


@dataclass(frozen=True)
class File:
    path: str
    data: bytes = field(repr=False)
    encoding: str | None = None

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def folder(self) -> str:
        """Empty, or with a trailing slash."""
        return self.path.removesuffix(self.name)

    @property
    def text(self) -> str:
        return decode_text(self.data, self.name, self.encoding)

    def lines(self, limit: int, what: str) -> list[str]:
        """Only a line feed ends a line, since tokens hold every other separator."""
        limits.check(self.name, self.data.count(b"\n"), 2 * limit, f"lines ({limit:,} {what})")
        text = self.text
        text = text.replace("\r\n" if "\n" in text else "\r", "\n")
        if " \n" in text or "\t\n" in text:
            text = _TRAILING_BLANKS.sub("", text)
        text = text.rstrip("\n")
        limits.check(self.name, text.count("\n") + 1, limit, what)
        return text.split("\n")

    @lazy
    def json(self) -> Any:
        if len(self.data) > limits.MAX_JSON_PARTS:
            parts = sum(map(self.data.count, (b",", b"[", b"{")))
            limits.check(self.name, parts, limits.MAX_JSON_PARTS, "JSON values")
        try:
            # Decoded text would take up to four times the memory.
            plain = self.data[:1] == b"{" and not self.encoding
            with collector_paused():
                return orjson.loads(self.data if plain else self.text)
        except orjson.JSONDecodeError as error:
            ended = self.text.rstrip().endswith("}") and "end of data" not in error.msg
            cause = f"is not valid JSON at line {error.lineno}" if ended else "is cut off"
            raise TokcoreError(f"{self.name} {cause}; get the file again.") from None

    def form(self) -> Form:
        """The file's format. Raises an error with the reason if it is not a tokenizer file."""
        if self.data.startswith(b"GGUF"):
            return Form.GGUF
        if _FIRST_PIECE.match(self.data) and b"\x15" in self.data[:300]:
            return Form.PIECES
        head = webencodings.decode(self.data[:_HEAD_BYTES], "utf-8")[0].lstrip()
        if not head:
            raise TokcoreError(f"{self.name} is empty.")
        if head.startswith("version https://git-lfs"):
            raise TokcoreError(
                f"{self.name} is a Git LFS pointer, not the file itself; "
                "run `git lfs pull` or download the file."
            )
        if re.match(r"(<!--.*?-->\s*)?<(!doctype html|html[ >])", head[:2000], re.I | re.S):
            raise TokcoreError(
                f"{self.name} is a saved web page, not a tokenizer; download the raw file."
            )
        if re.match(r'\{\s*("|\}|$)', head):
            return self._json_form()
        return self._text_form([line for line in re.split(r"[\r\n]+", head)[:200] if line])

    def _json_form(self) -> Form:
        found = self.json
        if isinstance(found.get("model"), dict) and "vocab" in found["model"]:
            return Form.SPEC
        if isinstance(found.get("config"), dict) and isinstance(found.get("vocab"), list):
            return Form.TEKKEN
        ids = list(found.values())
        numbered = len(ids) > 2 and all(type(each) is int for each in ids)
        return Form.VOCAB_JSON if numbered and "vocab_size" not in found else Form.CONFIG

    def _text_form(self, lines: list[str]) -> Form:
        whole = lines[:-1] or lines
        if all(map(_RANK_LINE.fullmatch, whole[:20])):
            return Form.RANKS
        if all(map(_PIECE_AND_SCORE.fullmatch, whole)):
            raise TokcoreError(
                f"{self.name} only lists a SentencePiece vocabulary; give its .model file."
            )
        if lines[0].startswith("#version") or all(map(_MERGE_LINE.fullmatch, lines)):
            return Form.MERGES
        if sum(" " in line.strip() for line in whole) * 10 <= len(whole):
            text = webencodings.decode(self.data, "utf-8")[0]
            if re.search(
                rf"(^|[\r\n])({'|'.join(map(re.escape, UNKNOWN_TOKENS))})[ \t]*(\r|\n|$)", text
            ):
                return Form.VOCAB_TXT
            if self.name.startswith("vocab"):
                raise TokcoreError(
                    f"{self.name} has no unknown token, such as [UNK]; is it cut off?"
                )
        raise TokcoreError(
            f"{self.name} is not a tokenizer: expected tokenizer.json, a SentencePiece model, "
            "a rank file, vocab.txt, vocab.json with its merges, tekken.json or GGUF."
        )
