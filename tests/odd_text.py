"""Texts on which tokenizers and their imitations tend to differ."""

from hypothesis import strategies as st

_FRAGMENTS = [
    *[
        " ",
        "  ",
        "   ",
        "\t",
        "\n",
        "\r\n",
        "\r",
        "\x0b",
        "\x1c",
        "\x85",
        "\xa0",
        "\u2028",
        "\u3000",
    ],
    *[
        "\x00",
        "\x04",
        "\x7f",
        "\xad",
        "\u200b",
        "\u200c",
        "\u200d",
        "\ufeff",
        "\ufffd",
        "\U00040000",
    ],
    *[
        "'s",
        "'LL",
        "'ſ",
        "the",
        " the",
        "The",
        "HTTPServer",
        "ing",
        "##",
        "#",
        "▁",
        "Ġ",
        "...",
        "/",
    ],
    *["1", "2026", "1234567", "½", "٣", "é", "e\u0301", "\u0301", "İ", "ΟΔΟΣ", "ﬁ", "ｶﾞ", "ͺ"],
    *["山水", "한국어", "\u1112\u1161\u11ab", "नमस्ते", "مرحبا", "ภาษา", "👍", "👨‍👩‍👧", "🇩🇪", "❤️"],
]

odd_texts = st.lists(
    st.one_of(st.sampled_from(_FRAGMENTS), st.sampled_from(_FRAGMENTS), st.text(max_size=3)),
    max_size=14,
).map("".join)
