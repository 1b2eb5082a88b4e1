"""One sentence, split in each language."""

from collections.abc import Sequence
from itertools import pairwise

from tokcore.errors import TokcoreError
from tokcore.languages.parallel import ParallelText
from tokcore.languages.report import SentenceSplit
from tokcore.tokenizer import Tokenizer


def split_sentence(
    tokenizers: Sequence[Tokenizer], text: ParallelText, number: int
) -> tuple[SentenceSplit, ...]:
    if not 1 <= number <= len(text):
        raise TokcoreError(f"Choose a sentence of {text.name} from 1 to {len(text):,}.")
    return tuple(
        _split(tokenizer, language, text.name_of(language), lines[number - 1])
        for tokenizer in tokenizers
        for language, lines in text.sentences.items()
    )


def _split(tokenizer: Tokenizer, language: str, name: str, sentence: str) -> SentenceSplit:
    split = tokenizer.split(sentence)
    ends = split.ends[:-1][split.ends[:-1] <= split.starts[1:]].tolist()
    cuts = sorted({0, *ends, len(sentence)})
    return SentenceSplit(
        language=language,
        name=name,
        tokenizer=tokenizer.name,
        tokens=len(split),
        pieces=tuple(sentence[start:end] for start, end in pairwise(cuts)),
        lossy=split.loss.lossy,
    )
