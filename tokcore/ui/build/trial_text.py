"""A sentence to try a new vocabulary on, in the language that it suits best."""

from tokcore.languages.passage import passage, passage_languages
from tokcore.tokenizer import Tokenizer

CHINESE_TRIAL = "我们先为自己的语料建一个词表，再用它训练一个小模型。"


def trial_for(tokenizer: Tokenizer, current: str) -> str:
    """`current` if the user wrote it. Never text from the corpus, since a link holds the trial."""
    sentences = {code: passage(code)[0] for code in passage_languages()}
    if current != CHINESE_TRIAL and current not in sentences.values():
        return current

    def misfit(code: str) -> float:
        split = tokenizer.split(sentences[code])
        # Unknown words take few tokens, so lost text has to count against a language.
        return len(split) / max(1 - split.loss.share, 0.01) ** 3

    best = min(sentences, key=misfit)
    return CHINESE_TRIAL if best.startswith("zho") else sentences[best]
