"""From a few answers to a mode, or to not building at all."""

from dataclasses import dataclass
from typing import Literal

from tokcore.formats.build_record import Mode

Goal = Literal["smoke test", "fine-tune", "new model"]
Writing = Literal["chinese", "spaced", "mixed"]


@dataclass(frozen=True)
class Advice:
    mode: Mode | None
    """None where nothing should be built."""
    reason: str


def advise(goal: Goal, writing: Writing, exact_text: bool, whole_words: bool = False) -> Advice:
    """`exact_text`: the model has to write any text back, with its case and spacing."""
    if goal == "smoke test":
        return Advice(
            None,
            "Do not build one. A smoke test needs only an existing small vocabulary and its "
            "config, such as GPT2-Chinese's vocab_small.txt and model_config_test.json. "
            "Check that pair under Check against a model, below.",
        )
    if goal == "fine-tune":
        return Advice(
            None,
            "Do not build one. A trained model knows only its own ids, so keep its tokenizer, "
            "and add any terms that it lacks on the Edit page.",
        )
    if exact_text:
        return Advice(
            "bpe",
            "Choose BPE on bytes. It has no unknown token, and decoding restores the exact text.",
        )
    if writing == "chinese" and whole_words:
        return Advice(
            "word",
            "Choose Word. Text takes about 40% fewer tokens than by character. You need a large "
            "corpus and a size of 50,000 or more, because every missing word becomes [UNK].",
        )
    if writing == "chinese":
        return Advice(
            "char",
            "Choose Character. A few thousand characters cover nearly all Chinese text, so the "
            "model stays small and sees each token often.",
        )
    if writing == "spaced":
        return Advice(
            "wordpiece",
            "Choose WordPiece. Common words stay whole and rare ones are split, as in BERT.",
        )
    return Advice(
        "unigram",
        "Choose Unigram. It needs no spaces or segmenter, so it treats every script alike.",
    )
