"""The bpe, wordpiece and unigram modes: files for each size, from the libraries' trainers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from tokcore.documents.holdout import passages
from tokcore.formats.built_vocabulary import mode_stages
from tokcore.report import Progress
from tokcore.tokenizer.pipeline import Pipeline
from tokcore.tokenizer.spelling import BYTE_ALPHABET
from tokcore.tokenizer.stages import word_splitter
from tokcore.train.frequency_ranks import PLAIN_HAN, by_frequency
from tokcore.train.recipe import END_OF_TEXT, UNIGRAM_MARKERS, UNKNOWN, Recipe
from tokcore.train.tokenizer_files import Files, bpe_files, bpe_stages, list_files, unigram_files
from tokcore.train.trainer_runs import learn_merges, learn_unigram
from tokcore.util.text import code_points
from tokcore.util.unicode import CODE_POINTS

# Each text is one thread's work, so a corpus that is one long file is cut up.
_LONGEST_TEXT = 10_000
# sentencepiece skips, without a word, any text of over 4,192 bytes.
_LONGEST_UNIGRAM_TEXT = 1000
# It also skips any text that holds its own stand-in for an unknown character.
_RESERVED = "▅\0"
# Or a long ruler of dashes would become a token that is too long to load.
_TOKEN_LIMIT = {"max_token_length": 1024}
_CHARACTERS_AT_ONCE = 2**22
_UNIGRAM_OPTIONS = {
    "character_coverage": 1.0,
    "hard_vocab_limit": False,
    # Its default rules would turn Chinese punctuation into ASCII and lose line breaks.
    "normalization_rule_name": "identity",
    "remove_extra_whitespaces": False,
    "pad_id": UNIGRAM_MARKERS.index("<pad>"),
    # Scores are summed by thread, so the file depends on this number.
    "num_threads": 16,
}


def bpe(
    texts: Sequence[str], recipe: Recipe, sizes: Sequence[int], progress: Progress | None
) -> list[Files]:
    pattern, specials = recipe.split_pattern, recipe.special_tokens
    # A corpus with a text on each line never shows a line break, though the model will need one.
    alphabet = sorted(BYTE_ALPHABET) if recipe.byte_level else _alphabet(texts, also=" \n")
    learnt, merges = learn_merges(
        bpe_stages(pattern, recipe.byte_level),
        list(passages(texts, _LONGEST_TEXT)),
        max(sizes),
        {"special_tokens": list(specials), "initial_alphabet": alphabet, **_TOKEN_LIMIT},
        progress,
        own_pattern=bool(recipe.pattern),
    )
    tokens = list(dict.fromkeys([*specials, *alphabet, *learnt]))
    unknown = None if recipe.byte_level else UNKNOWN
    return [
        bpe_files(
            tokens[:size], _merges_within(tokens[:size], merges), pattern, END_OF_TEXT, unknown
        )
        for size in sizes
    ]


def _merges_within(tokens: Sequence[str], merges: Sequence[list[str]]) -> Sequence[list[str]]:
    """Those that training makes before it stops at this size."""
    made = [left + right for left, right in merges]
    return merges[: made.index(tokens[-1]) + 1] if tokens[-1] in made else []


def wordpiece(
    texts: Sequence[str], recipe: Recipe, sizes: Sequence[int], progress: Progress | None
) -> list[Files]:
    stages = mode_stages("wordpiece", recipe.lowercase)
    # The trainer numbers the `##` characters in a random order, and breaks ties by those numbers.
    # Listed as special tokens, they keep our order, and the same corpus gives the same file.
    composed = [unicodedata.normalize("NFC", text) for text in texts] if recipe.lowercase else texts
    characters = _count_characters(composed)
    cut = word_splitter(Pipeline({}, **stages))
    seeds = [*recipe.special_tokens, *_wordpiece_alphabet(characters, cut)]
    chinese = sum(characters[each] for each in filter(PLAIN_HAN.match, characters))
    if chinese > characters.total() / 10:
        # A Chinese character never merges and is already among the seeds, so it only costs time.
        texts = [PLAIN_HAN.sub(" ", text) for text in texts]
    tokens, _ = learn_merges(
        stages,
        list(passages(texts, _LONGEST_TEXT)),
        max(sizes),
        {"special_tokens": seeds, "continuing_subword_prefix": "##", **_TOKEN_LIMIT},
        progress,
    )
    return [list_files(tokens[:size], "wordpiece", recipe.lowercase, "spaces") for size in sizes]


def _wordpiece_alphabet(characters: Counter[str], cut: Callable[[str], list[str]]) -> list[str]:
    """Each character as normalised, and its `##` form if it can follow another in a word."""
    counts: Counter[str] = Counter()
    for character, times in characters.items():
        for letter in character if PLAIN_HAN.match(character) else "".join(cut(character)):
            counts[letter] += times
    alphabet = []
    for letter in by_frequency(counts):
        follows = not PLAIN_HAN.match(letter) and len(cut(f"a{letter}")) == 1
        alphabet += [letter, f"##{letter}"] if follows else [letter]
    return alphabet


def unigram(
    texts: Sequence[str], recipe: Recipe, sizes: Sequence[int], progress: Progress | None
) -> list[Files]:
    alphabet = [each for each in _alphabet(texts, also="") if each not in " \n▁" + _RESERVED]
    whole = list(passages(texts, _LONGEST_UNIGRAM_TEXT))
    results = []
    for number, size in enumerate(sizes):
        # The trainer refuses a size that cannot hold every character, so it never sees the rarest.
        room = size - len(recipe.special_tokens) - len(" \n")
        split = re.compile(f"[{re.escape(''.join([*alphabet[room:], _RESERVED]))}]+").split
        # It strips line breaks from the end of a text, so they get one of their own.
        line_breaks = "\r\n " if "\r" in alphabet[:room] else "\n "
        parts = [*(part for text in whole for part in split(text) if part), line_breaks]
        model = learn_unigram(parts, size, _UNIGRAM_OPTIONS, progress, number / len(sizes))
        results.append(unigram_files(model, "<pad>"))
    return results


def _alphabet(texts: Sequence[str], also: str) -> list[str]:
    return by_frequency(_count_characters(texts) + Counter(also))


def _count_characters(texts: Sequence[str]) -> Counter[str]:
    counts = np.zeros(CODE_POINTS, dtype=np.int64)
    joined = "".join(texts)
    for start in range(0, len(joined), _CHARACTERS_AT_ONCE):
        found = np.bincount(code_points(joined[start : start + _CHARACTERS_AT_ONCE]))
        counts[: len(found)] += found
    points = np.flatnonzero(counts)
    return Counter(dict(zip(map(chr, points.tolist()), counts[points].tolist(), strict=True)))
