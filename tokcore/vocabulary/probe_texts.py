"""Short texts that bring out what a tokenizer does."""

from collections.abc import Iterator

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


def completions(token_bytes: bytes) -> Iterator[str]:
    """Texts that hold these bytes, with what a cut character lacks put around them."""
    for lead in _LEADS:
        for tail in _TAILS[1:]:
            try:
                yield (lead + token_bytes + tail).decode()
            except UnicodeDecodeError:
                continue
