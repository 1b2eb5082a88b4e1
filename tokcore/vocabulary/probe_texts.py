"""Short test texts that reveal how a tokenizer behaves."""

from collections.abc import Iterable, Iterator
from itertools import islice

from tokcore.tokenizer import Tokenizer
from tokcore.vocabulary.categories import Rows
from tokcore.vocabulary.token_text import bytes_at

EVERYDAY = (
    *("Hello World", "iPhone", "don't", "WE'LL", "café", "Straße", "cafe\u0301"),
    *("1234567", "3.14", "a1b2", "x=-1;", "e.g., (this)", "a/b\n/c", "snake_case", "wait...!?"),
    *("two  spaces", " leading", "trailing ", "tab\there", "one\ntwo", "one\r\n\r\ntwo"),
    *(
        "    indented",
        "no\xa0break",
        "ﬁ ½ ｆｕｌｌ",
        "“quoted” — text",
        "zero\u200bwidth",
        "bell\x07",
    ),
    *("Привет", "中文分词", "コーヒー", "한국어", "नमस्ते", "مرحبا", "ภาษาไทย", "🙂", "𓀀"),
)

_LEADS = (
    b"",
    b"\xc3",
    b"\xd0",
    b"\xe4",
    b"\xe4\xb8",
    b"\xe1",
    b"\xf0",
    b"\xf0\x9f",
    b"\xf0\x9f\x98",
)
_TAILS = tuple(filler * count for count in range(4) for filler in (b"\xa0", b"\x80"))


def texts_of(tokenizer: Tokenizer, rows: Rows) -> list[str]:
    """A text for each of these tokens, where there is one."""
    return completed(bytes_at(tokenizer, rows.tolist()))


def completed(tokens: Iterable[bytes]) -> list[str]:
    return [text for data in tokens for text in islice(completions(data), 1)]


def completions(token_bytes: bytes) -> Iterator[str]:
    """Texts that hold these bytes, with bytes added to complete a partial character."""
    for lead in _LEADS:
        for tail in _TAILS[1:]:
            try:
                yield (lead + token_bytes + tail).decode()
            except UnicodeDecodeError:
                continue
