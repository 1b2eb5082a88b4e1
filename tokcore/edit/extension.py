"""New tokens from a corpus, by continuing BPE training from the current vocabulary."""

from __future__ import annotations

from collections import Counter
from functools import cache
from itertools import chain, compress, pairwise

from tokcore.algorithms.bpe import Pair
from tokcore.edit.draft import Draft
from tokcore.edit.mutable_model import MutableModel
from tokcore.edit.pair_training import learn_merges
from tokcore.edit.reports import Change
from tokcore.edit.stage_limits import character_limits, word_limits
from tokcore.edit.steps import Extend, Revision, checked
from tokcore.edit.token_builder import LONGEST_TOKEN, TokenBuilder
from tokcore.edit.version import Version
from tokcore.edit.word_counts import count_words
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.util.wording import counted, listed
from tokcore.vocabulary.structural import pipeline_tokens
from tokcore.vocabulary.token_rules import RULE_DESCRIPTIONS, TokenRules

Splits = Counter[tuple[str, ...]]
"""How often each sequence of tokens occurs as a word."""

_LONGEST_WORD = 1000
"""Longer words are skipped, since splitting one takes quadratic time."""


def learn(
    version: Version, texts: list[str], count: int, progress: Progress | None, revision: Revision
) -> Extend:
    """The step that adds up to `count` tokens for these texts."""
    with checked():
        step = Extend(count=count, merges=())
    draft = version.draft
    if draft.model_type == "WordLevel":
        raise TokcoreError("A word-level vocabulary has no pieces to merge; add words to it.")
    model, words = MutableModel(draft), count_words(version, texts, progress)
    splits: Splits = Counter()
    missing: Counter[str] = Counter()
    known, longest = model.scores, draft.longest_word or _LONGEST_WORD
    in_pieces = [word for word in words if word not in known and len(word) <= longest]
    model.prepare(in_pieces)
    for word in in_pieces:
        splits[tuple(model.split(word))] += words[word]
    if unknown := set(chain.from_iterable(splits)).difference(known):
        for split, repeats in splits.items():
            missing.update({p: repeats * split.count(p) for p in split if p in unknown})
    characters = tuple(piece for piece, seen in missing.most_common(count) if seen > 1)
    rules = _base_rules(version.base) if revision > 1 else TokenRules()
    splits = _cut_by_rules(splits, rules, draft)
    merges = _merges_within(rules.longest, splits, step.merges_wanted, draft)
    limits = character_limits(draft.pipeline, texts) or word_limits(splits, words.total())
    if not (merges or characters):
        causes = " ".join(limit.explanation for limit in limits) or "Give more text."
        raise TokcoreError(
            "There is nothing to learn: no pair of tokens that could be merged occurs twice in the "
            f"corpus. {causes}"
        )
    learned = {"characters": characters, "merges": tuple(merges)}
    return step.model_copy(update=learned | {"rules": rules.rules, "limits": tuple(limits)})


def _text(spelling: str, draft: Draft) -> str:
    return draft.unmarked(spelling)[1].replace(draft.pipeline.space_mark or " ", " ")


def _base_rules(base: Draft) -> TokenRules:
    """Empty for a byte-level vocabulary, whose rules are its pre-tokenizer's pattern."""
    if base.pipeline.byte_level:
        return TokenRules()
    reserved = pipeline_tokens(base.pipeline)
    return TokenRules.of([_text(s, base) for s in base.spellings if s not in reserved])


def _cut_by_rules(splits: Splits, rules: TokenRules, draft: Draft) -> Splits:
    """Cut each word between two tokens that the rules do not let merge."""
    if not rules.rules:
        return splits
    text = cache(lambda piece: _text(piece, draft))
    pairs = list({pair for split in splits for pair in pairwise(split)})
    seams = [text(left)[-1] + text(right)[0] for left, right in pairs]
    forbidden = set(compress(pairs, rules.forbidden(seams)))
    parts: Splits = Counter()
    for split, repeats in splits.items():
        cuts = [at for at, pair in enumerate(pairwise(split), 1) if pair in forbidden]
        for start, end in pairwise([0, *cuts, len(split)]):
            parts[split[start:end]] += repeats
    return parts


def _merges_within(longest: int | None, splits: Splits, count: int, draft: Draft) -> list[Pair]:
    """The first `count` merges whose result has at most `longest` characters."""
    asked = count
    while True:
        merges = learn_merges(splits, asked, draft.join)
        fitting = [m for m in merges if not longest or len(_text(draft.join(*m), draft)) <= longest]
        if len(fitting) >= count or len(merges) < asked:
            return fitting[:count]
        asked *= 3


def extend(version: Version, step: Extend) -> tuple[Draft, Change]:
    builder = TokenBuilder(version)
    model = builder.model
    add_learned(builder, version, step)
    notes, ran_out = [], len(model.new_tokens) < step.count
    if ran_out:
        gave = f"The corpus gave only {counted(len(model.new_tokens), 'token')}"
        notes.append(f"{gave}: no other pair inside a word occurs twice in it.")
    if step.rules:
        rules = listed(RULE_DESCRIPTIONS[rule] for rule in step.rules)
        notes.append(f"New tokens follow the vocabulary's own rules: {rules}.")
    action = f"Extend by {counted(step.count, 'token')} from a corpus"
    result, change = builder.finish(action, model.new_tokens, notes)
    warnings = (each.explanation for each in step.limits if ran_out or each.applies_at_any_size)
    return result, change.model_copy(update={"warnings": tuple(warnings)})


def add_learned(builder: TokenBuilder, version: Version, step: Extend) -> None:
    """Add the step's tokens in order, until the builder has `step.count` new ones."""
    model, draft = builder.model, version.draft
    learned = [*step.characters, *(draft.join(*merge) for merge in step.merges)]
    spellings = [s for s in learned if 0 < len(s) <= LONGEST_TOKEN and s not in model.new_tokens]
    model.prepare(spellings)
    for spelling in spellings:
        if len(model.new_tokens) >= step.count:
            break
        needs = 1
        if draft.model_type == "BPE":
            pieces = model.split(spelling)
            needs = len(pieces) - 1 + len({piece for piece in pieces if piece not in model})
        if len(model.new_tokens) + needs <= step.count and _can_occur(version, spelling):
            builder.build(spelling, alone=False)


def _can_occur(version: Version, spelling: str) -> bool:
    """A recipe may have been learned with another pre-tokenizer, or written by hand."""
    converter = version.converter
    return converter.text(spelling) is None or converter.passes(spelling)
