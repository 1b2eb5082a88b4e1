"""Whether a tokenizer trained on the text would beat the existing ones on text it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from tokcore.analysis.needs import Needs
from tokcore.analysis.phrases import rule_names
from tokcore.analysis.report import CustomTokenizer, CustomTrial
from tokcore.catalog import title
from tokcore.report import Progress, part_of
from tokcore.tokenizer import Tokenizer
from tokcore.util.wording import rough_percent

FEWEST_CHARACTERS = 20_000
HELD_OUT_SHARE = 0.2
SIZES = (500, 1_000, 2_000, 4_000, 8_000, 16_000, 32_000, 64_000)
WORTHWHILE_SAVING = 0.05
NEAR_BEST = 0.02
"""A smaller vocabulary is preferred while it takes at most this much more than the best."""


def untrained(text: str, needs: Needs) -> CustomTokenizer:
    if len(text) < FEWEST_CHARACTERS:
        custom = _too_little(f"This text has {len(text):,}")
    else:
        summary = "A custom tokenizer has not been tested. Train one to see whether it would help."
        custom = CustomTokenizer(status="not run", summary=summary)
    if needs.use_case == "training":
        return custom
    summary = "A custom tokenizer helps only if you train the model. To test one, set the use case "
    return custom.model_copy(update={"summary": f"{summary}to training."})


@dataclass(frozen=True)
class Trained:
    training_characters: int
    distinct_characters: int
    held_out: list[str]
    tokens: dict[tuple[bool, bool, int], int]
    """Held-out tokens by (split_digits, join_spaces, size). Empty with too little text."""


def train_candidates(text: str, progress: Progress | None = None) -> Trained:
    """Train byte-level BPE under each set of rules on part of the text, and count the rest."""
    from tokcore.documents.holdout import hold_out
    from tokcore.train import Recipe, train_sizes

    training, held_out = hold_out([text], HELD_OUT_SHARE)
    distinct = sum(map(len, {*training, *held_out}))
    every_rule = list(product((False, True), (True, False)))
    tokens: dict[tuple[bool, bool, int], int] = {}
    smaller: dict[int, tuple[bool, bool, list[Tokenizer]]] = {}
    for done, rules in enumerate(every_rule if distinct >= FEWEST_CHARACTERS else ()):
        start, end = done / len(every_rule), (done + 1) / len(every_rule)
        tell = part_of(progress, start, end, rule_names(*rules))
        recipe = Recipe(mode="bpe", split_digits=rules[0], join_spaces=rules[1])
        *rest, largest = train_sizes(training, recipe, SIZES, tell)
        tokens[*rules, largest.vocab_size] = count = len(largest.encode_batch(held_out).ids)
        # Sizes past what the text can fill come back as the same tokenizer.
        rest = [each for each in rest if each.vocab_size < largest.vocab_size]
        smaller.setdefault(count, (*rules, rest))
    if smaller:
        # Rules are compared at their largest size, and only the best are measured at each.
        digits, spaces, rest = smaller[min(smaller)]
        for each in rest:
            tokens[digits, spaces, each.vocab_size] = len(each.encode_batch(held_out).ids)
    if progress:
        progress(1.0, "measuring")
    return Trained(sum(map(len, training)), distinct, held_out, tokens)


def judge_custom(trained: Trained, rivals: Sequence[Tokenizer], width: int) -> CustomTokenizer:
    """Compare the candidates with the best of `rivals` on the same held-out text."""
    if not trained.tokens or not trained.held_out:
        distinct = trained.distinct_characters
        return _too_little(f"Without its repeated passages, this text has {distinct:,}")
    trials = [
        CustomTrial(
            split_digits=digits,
            join_spaces=spaces,
            size=size,
            tokens=tokens,
            embedding_parameters=size * width,
        )
        for (digits, spaces, size), tokens in trained.tokens.items()
    ]
    fewest = min(trials, key=lambda trial: trial.tokens)
    trials.sort(key=lambda trial: (trial.rules != fewest.rules, trial.rules, trial.size))
    same_rules = [trial for trial in trials if trial.rules == fewest.rules]
    best = next(trial for trial in same_rules if trial.tokens <= fewest.tokens * (1 + NEAR_BEST))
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
        summary=f"Testing a custom tokenizer needs at least {FEWEST_CHARACTERS:,} characters, "
        f"and a million for a reliable answer. {found}.",
    )


def _verdict(best: CustomTrial, baseline: str | None, saving: float | None) -> str:
    entries = f"a vocabulary of {best.size:,}"
    if baseline is None or saving is None:
        return f"A custom tokenizer with {entries} would help: the others all lose or change text."
    direction = "fewer" if saving >= 0 else "more"
    change = f"{rough_percent(abs(saving))} {direction} tokens than {title(baseline)}"
    if saving >= WORTHWHILE_SAVING:
        return (
            f"A custom tokenizer would help, if you train the model too: with {entries} "
            f"it needs {change} on held-out text."
        )
    return (
        f"A custom tokenizer trained on this much text would not help: at best, with "
        f"{entries}, it needs {change} on held-out text."
    )


def _rules(best: CustomTrial, trials: Sequence[CustomTrial]) -> str:
    def otherwise(split_digits: bool, join_spaces: bool) -> str:
        other = min(trial.tokens for trial in trials if trial.rules == (split_digits, join_spaces))
        change = other / min(trial.tokens for trial in trials) - 1
        return f"needs {rough_percent(change)} more tokens" if change else "makes no difference"

    digits = ["keeping up to three digits together", "splitting numbers into single digits"]
    spaces = ["keeping each space separate", "joining spaces to the next word"]
    split, join = best.rules
    return (
        f"The best rules are {digits[split]} and {spaces[join]}. "
        f"{digits[not split].capitalize()} {otherwise(not split, join)}, and "
        f"{spaces[not join]} {otherwise(split, not join)}."
    )
