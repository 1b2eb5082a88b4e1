"""Whether a tokenizer trained on the text would beat the existing ones on text it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from tokcore.analysis.sections import CustomTokenizer, Trial
from tokcore.analysis.wording import percent, rule_names
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer

FEWEST_CHARACTERS = 20_000
HELD_OUT_SHARE = 0.2
SIZES = (500, 1_000, 2_000, 4_000, 8_000, 16_000, 32_000, 64_000)
WORTHWHILE_SAVING = 0.05
NEAR_BEST = 0.02
"""A smaller vocabulary is preferred while it takes at most this much more than the best."""


def untrained(text: str) -> CustomTokenizer:
    if len(text) < FEWEST_CHARACTERS:
        return _too_little(f"this one has {len(text):,}")
    return CustomTokenizer(
        status="not run",
        summary="Whether a custom tokenizer would help is not measured until you ask for training.",
    )


@dataclass(frozen=True)
class Trained:
    training_characters: int
    distinct_characters: int
    held_out: list[str]
    tokens: dict[tuple[bool, bool, int], int]
    """Held-out tokens by (split_digits, join_spaces, size). Empty with too little text."""


def train_candidates(text: str, progress: Progress | None = None) -> Trained:
    """Train byte-level BPE under each set of rules on part of the text, and count the rest."""
    from tokcore.train import Recipe, hold_out, train_sizes
    from tokcore.train.fit import share_of

    training, held_out = hold_out([text], HELD_OUT_SHARE)
    distinct = sum(map(len, {*training, *held_out}))
    rules = list(product((False, True), (True, False)))
    tokens = {}
    for done, (digits, spaces) in enumerate(rules if distinct >= FEWEST_CHARACTERS else ()):
        start, end = done / len(rules), (done + 1) / len(rules)
        tell = share_of(progress, start, end, rule_names(digits, spaces))
        recipe = Recipe(mode="bpe", split_digits=digits, join_spaces=spaces)
        # Sizes past what the text can fill come back as the same tokenizer.
        trained = {each.vocab_size: each for each in train_sizes(training, recipe, SIZES, tell)}
        for size, tokenizer in trained.items():
            if tell:
                tell(1.0, "measuring")
            tokens[digits, spaces, size] = len(tokenizer.encode_batch(held_out).ids)
    return Trained(sum(map(len, training)), distinct, held_out, tokens)


def judge_custom(trained: Trained, rivals: Sequence[Tokenizer], width: int) -> CustomTokenizer:
    """Compare the candidates with the best of `rivals` on the same held-out text."""
    if not trained.tokens or not trained.held_out:
        distinct = trained.distinct_characters
        return _too_little(f"without its repeated passages this one has {distinct:,}")
    trials = [
        Trial(
            split_digits=digits,
            join_spaces=spaces,
            size=size,
            tokens=tokens,
            embedding_parameters=size * width,
        )
        for (digits, spaces, size), tokens in trained.tokens.items()
    ]
    fewest = min(trial.tokens for trial in trials)
    near = [trial for trial in trials if trial.tokens <= fewest * (1 + NEAR_BEST)]
    best = min(near, key=lambda trial: (trial.size, trial.tokens))
    counts = {rival.name: len(rival.encode_batch(trained.held_out).ids) for rival in rivals}
    baseline = min(counts, key=counts.__getitem__, default=None)
    saving = 1 - best.tokens / counts[baseline] if baseline and counts[baseline] else None
    return CustomTokenizer(
        status="helps" if saving is None or saving >= WORTHWHILE_SAVING else "does not help",
        summary=f"{_verdict(best, baseline, saving)} {_rules(best, trials)}",
        training_characters=trained.training_characters,
        held_out_characters=sum(map(len, trained.held_out)),
        baseline=baseline,
        baseline_tokens=counts.get(baseline or ""),
        best=best,
        saving=saving,
        trials=tuple(trials),
    )


def _too_little(found: str) -> CustomTokenizer:
    return CustomTokenizer(
        status="too little text",
        summary="To train a custom tokenizer and test it on unseen text takes at least "
        f"{FEWEST_CHARACTERS:,} characters, and a million for a firm answer; {found}.",
    )


def _verdict(best: Trial, baseline: str | None, saving: float | None) -> str:
    entries = f"{best.size:,} entries"
    if saving is None:
        return f"A custom tokenizer would help: one of {entries} keeps the text, as none here does."
    change = f"{percent(abs(saving))} {'fewer' if saving >= 0 else 'more'} tokens than {baseline}"
    if saving >= WORTHWHILE_SAVING:
        return (
            f"A custom tokenizer would help, if you train the model too: with {entries} "
            f"it takes {change} on held-out text."
        )
    return (
        f"A custom tokenizer trained on this much text would not help: at its best size, "
        f"{entries}, it takes {change} on held-out text."
    )


def _rules(best: Trial, trials: Sequence[Trial]) -> str:
    def otherwise(split_digits: bool, join_spaces: bool) -> str:
        same = [t for t in trials if (t.split_digits, t.join_spaces) == (split_digits, join_spaces)]
        change = min(same, key=lambda trial: abs(trial.size - best.size)).tokens / best.tokens - 1
        if not change:
            return "makes no difference"
        return f"takes {percent(abs(change))} {'more' if change > 0 else 'fewer'} tokens"

    digits = ["keep up to three digits together", "split numbers into single digits"]
    spaces = ["keep each space apart", "let spaces join the next word and each other"]
    return (
        f"The best rules {digits[best.split_digits]} (the other way "
        f"{otherwise(not best.split_digits, best.join_spaces)}) and {spaces[best.join_spaces]} "
        f"(the other way {otherwise(best.split_digits, not best.join_spaces)})."
    )
