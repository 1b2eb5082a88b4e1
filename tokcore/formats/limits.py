"""Size limits for tokenizers. Each limit is checked before the work that it guards."""

from collections.abc import Iterable

from tokcore.errors import TokcoreError

MAX_FILE_BYTES = 200 * 2**20
MAX_UNZIPPED_BYTES = 500 * 2**20
MAX_FILES = 2000
MAX_TOKENS = 2_000_000
MAX_MERGES = 3 * MAX_TOKENS
MAX_ID = 10_000_000
MAX_TOKEN_CHARACTERS = 2048
"""Longer ones overflow the stack of `tokenizers`' trie, and make merges slow to list."""
MAX_ADDED_TOKENS = 200_000
MAX_JSON_PARTS = 16_000_000
"""Commas and opening brackets, which bound the memory that parsing takes."""


def check(name: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TokcoreError(f"{name} is over the limit of {limit:,} {what}.")


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES, what: str = "MB") -> None:
    check(name, -(-size >> 20), limit >> 20, what)


def check_tokens(name: str, tokens: Iterable[str | bytes], ids: Iterable[int] = ()) -> None:
    check(name, max(map(len, tokens), default=0), MAX_TOKEN_CHARACTERS, "characters in a token")
    check(name, max(ids, default=0), MAX_ID, "for an id")
