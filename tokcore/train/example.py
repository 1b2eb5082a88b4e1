"""Chinese-like text of any length, for trying the modes where there is no corpus."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from tokcore.tokenizer.chinese_splitting import HAN_RUN

_WORDS_A_CLAUSE, _CLAUSES_A_SENTENCE = 6, 3


def drawn_sentences(count: int, word_list: Literal["small", "large"] = "small") -> Iterator[str]:
    """Real words, drawn at random as often as wordfreq finds them in use. Always the same."""
    import wordfreq

    frequencies = wordfreq.get_frequency_dict("zh", word_list)
    words = np.array(list(filter(HAN_RUN.fullmatch, frequencies)), dtype=object)
    weights = np.array([frequencies[word] for word in words])
    shape = (count, _CLAUSES_A_SENTENCE, _WORDS_A_CLAUSE)
    for sentence in np.random.default_rng(0).choice(words, shape, p=weights / weights.sum()):
        yield "，".join(map("".join, sentence.tolist())) + "。"
