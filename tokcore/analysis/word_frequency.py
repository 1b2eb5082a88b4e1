"""How common a text's words are in their language, by `wordfreq`'s published lists."""

from collections import Counter
from functools import lru_cache

from tokcore.analysis.report import WordShares
from tokcore.analysis.text_blocks import blocks

COMMON_ZIPF = 3.5
"""About three times in a million words."""
KEYNESS = 30
"""An uncommon word belongs to the domain if it recurs this many times more than is usual."""

_LIST_CODES = {"no": "nb", "tl": "fil", "bs": "sh", "hr": "sh", "sr": "sh"}
# These lists hold morphemes, which only MeCab can cut a text into.
_NEED_MECAB = ("ja", "ko")
_UNLISTED_ZIPF = 3.0
_LONGEST_CHINESE = 30_000
_EXAMPLES = 5


def word_shares(words: str, code: str, name: str) -> WordShares | None:
    """`words` is the text's words in one language, with spaces between. None if it has no list."""
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    listed = _LIST_CODES.get(code, code)
    if listed in _NEED_MECAB or listed not in wordfreq.available_languages("small"):
        return None
    counts: Counter[str] = Counter()
    written: Counter[str] = Counter()
    for block in blocks(_cut_chinese(words) if code == "zh" else words, " "):
        written.update(block.split())
    # As the list spells them. Its annotation asks for a Language; its docs pass a code.
    spelled = preprocess_text("\n".join(written), _speller(code))  # type: ignore[arg-type]
    as_written: dict[str, str] = {}
    for form, (word, count) in zip(spelled.split("\n"), written.items(), strict=True):
        counts[form] += count
        as_written.setdefault(form, word)
    zipfs, total = _zipfs(listed), counts.total()
    domain: Counter[str] = Counter()
    rare: Counter[str] = Counter()
    for word, count in counts.items():
        zipf = zipfs.get(word) or _with_apostrophe(word, zipfs)
        if zipf < COMMON_ZIPF:
            expected = total * 10 ** (zipf - 9)
            (domain if count >= max(2, KEYNESS * expected) else rare)[word] = count
    return WordShares(
        language=name,
        common=(total - domain.total() - rare.total()) / total,
        domain_specific=domain.total() / total,
        rare=rare.total() / total,
        domain_examples=[as_written[word][:40] for word, _ in domain.most_common(_EXAMPLES)],
        rare_examples=[as_written[word][:40] for word, _ in rare.most_common(_EXAMPLES)],
    )


def _speller(code: str) -> str:
    # Serbian's rules turn Cyrillic into the Latin of the list that it shares.
    return code if code == "sr" else _LIST_CODES.get(code, code)


def _with_apostrophe(word: str, zipfs: dict[str, float]) -> float:
    """The English list holds "don't" whole; the French one holds "l'homme" in parts."""
    plain = word.replace("’", "'")
    return zipfs.get(plain) or zipfs.get(max(plain.split("'"), key=len), _UNLISTED_ZIPF)


@lru_cache(maxsize=8)
def _zipfs(code: str) -> dict[str, float]:
    import wordfreq

    bands = wordfreq.get_frequency_list(code, "small")
    return {word: 9 - centibels / 100 for centibels, band in enumerate(bands) for word in band}


def _cut_chinese(words: str) -> str:
    import rjieba

    phrases = words.split()
    sample = " ".join(phrases[:: len(words) // _LONGEST_CHINESE + 1])
    return " ".join(rjieba.cut(sample))
