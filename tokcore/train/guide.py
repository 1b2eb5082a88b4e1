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
            "Check the pair below.",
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
            "Choose bpe, on bytes. No text is ever unknown, and decoding gives it back exactly.",
        )
    if writing == "chinese" and whole_words:
        return Advice(
            "word",
            "Choose word. Texts get about 40% shorter than by character, but it takes a large "
            "corpus and a size of 50,000 or more, and every word left out becomes [UNK].",
        )
    if writing == "chinese":
        return Advice(
            "char",
            "Choose char. A few thousand characters cover nearly all Chinese text, so the model "
            "stays small and sees each token often.",
        )
    if writing == "spaced":
        return Advice(
            "wordpiece",
            "Choose wordpiece. Common words stay whole and rare ones are cut, as in BERT.",
        )
    return Advice(
        "unigram",
        "Choose unigram. It needs no spaces or segmenter, so it treats every script alike.",
    )
