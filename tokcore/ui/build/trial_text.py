"""A sentence to try a new vocabulary on, in the language that it suits best."""

from tokcore.languages.passage import passage, passage_languages
from tokcore.tokenizer import Tokenizer

CHINESE_TRIAL = "我们先为自己的语料建一个词表，再用它训练一个小模型。"


def trial_for(tokenizer: Tokenizer, current: str) -> str:
    """`current` if the user wrote it. Never text from the corpus, since a link holds the trial."""
    passages = {code: passage(code) for code in passage_languages()}
    if current not in (CHINESE_TRIAL, *(sentences[0] for sentences in passages.values())):
        return current

    def misfit(code: str) -> float:
        split = tokenizer.split(" ".join(passages[code]))
        # Unknown words take few tokens, so lost text has to count against a language.
        return len(split) / max(1 - split.loss.share, 0.01) ** 3

    best = min(passages, key=misfit)
    return CHINESE_TRIAL if best.startswith("zho") else passages[best][0]
