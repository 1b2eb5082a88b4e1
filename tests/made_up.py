"""Texts and tokenizers that tests make for themselves, so that they need no download."""

import random
import string
from functools import cache

import tokenizers
import wordfreq

_ENDINGS = {"zh": "。", "ja": "。", "hi": "।"}


@cache
def sentences(language, count=997):
    """Real words drawn by their frequency: a language's letters and statistics, without sense."""
    frequencies = wordfreq.get_frequency_dict(language, "small")
    words = [word for word in frequencies if word.isascii() == (language in ("en", "de"))]
    chance = random.Random(0)
    drawn = chance.choices(words, [frequencies[word] for word in words], k=count * 24)
    space, comma = ("", "，") if language in ("zh", "ja") else (" ", ", ")
    clauses = [space.join(drawn[start : start + 8]) for start in range(0, len(drawn), 8)]
    ending = _ENDINGS.get(language, ".")
    return [comma.join(clauses[n : n + 3]).capitalize() + ending for n in range(0, count * 3, 3)]


def save_english_bert(folder):
    """An uncased WordPiece tokenizer.json of common English words and ASCII characters."""
    characters = string.ascii_lowercase + string.digits
    tokens = [
        *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"),
        *characters + string.punctuation,
        *(f"##{each}" for each in characters),
        *filter(str.isalpha, wordfreq.top_n_list("en", 5000, ascii_only=True)),
    ]
    ids = {token: n for n, token in enumerate(dict.fromkeys(tokens))}
    tokenizers.BertWordPieceTokenizer(ids).save(str(folder / "tokenizer.json"))
    return folder
