"""BPE training that starts from words already split into tokens."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping

from tokcore.algorithms.bpe import Pair

# No code point from here up is white space or a surrogate.
_FIRST_LETTER = 0x10000
_REPEATS_IN_A_LINE = 1000


def learn_merges(
    words: Mapping[tuple[str, ...], int], count: int, join: Callable[[str, str], str]
) -> list[Pair]:
    """Up to `count` merges, most frequent first, of pairs that occur at least twice.

    The trainer can only start from characters, so each token stands in as one character.
    """
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    pieces = sorted({piece for word in words for piece in word})
    letter_of = {piece: chr(_FIRST_LETTER + index) for index, piece in enumerate(pieces)}

    def lines() -> Iterator[str]:
        for word, repeats in words.items():
            letters = "".join(map(letter_of.__getitem__, word)) + " "
            for done in range(0, repeats, _REPEATS_IN_A_LINE):
                yield letters * min(_REPEATS_IN_A_LINE, repeats - done)

    engine = Tokenizer(models.BPE())
    engine.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    size = len(pieces) + count
    engine.train_from_iterator(
        lines(), trainers.BpeTrainer(vocab_size=size, min_frequency=2, show_progress=False)
    )
    spelling_of = {letter: piece for piece, letter in letter_of.items()}
    merges = []
    for left, right in json.loads(engine.to_str())["model"]["merges"]:
        merges.append((spelling_of[left], spelling_of[right]))
        spelling_of[left + right] = join(*merges[-1])
    return merges
