"""The normalizer of a lower-cased build: BERT's, except that a script keeps its own marks."""

from tokcore.tokenizer.pipeline import Json

# The accents that Latin and Greek share, except U+0338, which turns = into ≠. After a Cyrillic
# letter they form a different letter, such as й. Variation selectors only choose a glyph.
ACCENTS = "(?<![\u0400-\u052f])[\u0300-\u0337\u0339-\u036f]|[\ufe00-\ufe0f]"

ACCENT_STEP: Json = {"type": "Replace", "pattern": {"Regex": ACCENTS}, "content": ""}


def keeping_marks(bert: Json) -> Json:
    """BERT's own stripping also drops Indic vowel signs, Thai tones and kana's voicing marks."""
    if not bert["lowercase"]:
        return bert
    steps = [bert | {"strip_accents": False}, {"type": "NFD"}, ACCENT_STEP, {"type": "NFC"}]
    return {"type": "Sequence", "normalizers": steps}
