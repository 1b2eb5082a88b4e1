"""Adding tokens that the user names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from tokcore.edit.affected_words import with_affected_words
from tokcore.edit.draft import Draft
from tokcore.edit.merge_choice import MergeChoice, least_disruptive_pair, leftmost_pair
from tokcore.edit.reports import Change, LeftOut, quoted
from tokcore.edit.steps import AddTokens
from tokcore.edit.token_builder import LONGEST_TOKEN, TokenBuilder
from tokcore.edit.version import Version
from tokcore.edit.word_forms import forms_of
from tokcore.errors import TokcoreError
from tokcore.util.text import code_points
from tokcore.util.unicode import unspaced_of


def add_tokens(version: Version, step: AddTokens) -> tuple[Draft, Change]:
    builder = TokenBuilder(version)
    wanted: dict[str, str] = {}
    reasons: dict[str, str] = {}
    rewritten: list[str] = []
    present: list[str] = []
    given_words = {t: w for t in step.tokens if (w := _as_word(version, step, t)) is not None}
    spellings = list(_spellings(version, step, given_words))
    builder.model.prepare(s for _, s in spellings if _may_need_splitting(builder, step, s))
    for token, typed in spellings:
        spelling = typed
        try:
            if token not in builder.added_tokens and not builder.emits(spelling):
                spelling = builder.admit(spelling, token)
        except TokcoreError as error:
            reasons[token] = str(error)
            continue
        if token in builder.added_tokens or builder.emits(spelling):
            present.append(token)
        else:
            wanted[spelling] = token
            rewritten += [token] * (spelling != typed)
    failed = _build(builder, version, step, list(wanted))
    for spelling in failed:
        reasons[wanted[spelling]] = (
            f"{quoted([wanted[spelling]])} cannot be added: any score high enough for it to be "
            "used would make an existing token unreachable."
        )
    # A word is added if any of its forms is; `word_forms` says which.
    built = wanted.keys() - failed
    accepted = {*present, *(wanted[spelling] for spelling in built)} if step.as_words else set()
    left_out = [LeftOut(token=t, reason=why) for t, why in reasons.items() if t not in accepted]
    warnings = [_first_reason(left_out)] if left_out else []
    if left_out and not step.skip_refused:
        hint = " To add the rest, use “Skip those that cannot be added” (--skip-refused)."
        raise TokcoreError(warnings[0] + hint * bool(built))

    notes = list(_notes(version, wanted, rewritten, present))
    draft, change = builder.finish(f"Add {quoted(step.tokens)}", wanted, notes)
    given = accepted - builder.added_tokens
    words = [word for token, word in given_words.items() if token in given]
    forms = (forms_of(word, builder.model, version.converter) for word in words)
    change = change.model_copy(
        update={
            "warnings": tuple(warnings),
            "left_out": tuple(left_out),
            "word_forms": tuple(forms),
        }
    )
    return draft, with_affected_words(change, builder.model, version.converter)


def _may_need_splitting(builder: TokenBuilder, step: AddTokens, spelling: str) -> bool:
    looked_up = step.as_words and builder.model.draft.takes_whole_words and step.revision > 1
    return len(spelling) <= LONGEST_TOKEN and (spelling in builder.model or not looked_up)


def _build(
    builder: TokenBuilder, version: Version, step: AddTokens, spellings: list[str]
) -> list[str]:
    """Add the spellings to the model. Returns those that could not be added."""
    # A short token may be a piece of a longer one, which then needs fewer of its own.
    spellings = sorted(spellings, key=len)
    choose: MergeChoice = leftmost_pair
    if step.revision > 1 and version.draft.model_type == "BPE":
        for spelling in spellings:
            if _needs_no_merges(version, step, spelling):
                builder.model.add_token(spelling)
        unbuilt = [spelling for spelling in spellings if spelling not in builder.model.new_tokens]
        if unbuilt:
            builder.model.prepare(spellings)
            choose = least_disruptive_pair(builder.model, spellings)
        spellings = unbuilt
    return [spelling for spelling in spellings if not builder.build(spelling, choose)]


def _needs_no_merges(version: Version, step: AddTokens, spelling: str) -> bool:
    """With `ignore_merges`, a whole word is looked up. Unspaced scripts have no such words."""
    converter = version.converter
    text = converter.text(spelling) or ""
    return (
        version.draft.takes_whole_words
        and (step.as_words or text.startswith(" "))
        and not any(map(_is_unspaced, text))
        and converter.is_word(spelling)
    )


def _first_reason(left_out: list[LeftOut]) -> str:
    message = left_out[0].reason
    if others := [each.token for each in left_out[1:]]:
        message += f" {quoted(others, 20)} cannot be added either."
    return message


def _notes(
    version: Version, wanted: dict[str, str], rewritten: list[str], present: list[str]
) -> Iterator[str]:
    asked = set(wanted.values())
    if rewritten:
        yield f"Added in their normalised form: {quoted(list(dict.fromkeys(rewritten)))}."
    if present := [token for token in dict.fromkeys(present) if token not in asked]:
        yield f"Already in the vocabulary: {quoted(present)}."
    spaced = any(spelling.startswith(version.converter.space) for spelling in wanted)
    if not spaced and any(token.isalpha() and token.isascii() for token in asked):
        yield (
            "No new token starts with a space, so none matches a whole word after a space. To "
            "cover that, add them as whole words."
        )


def _as_word(version: Version, step: AddTokens, token: str) -> str | None:
    """The word in plain text. None for white space, and for a continuation such as `##ing`."""
    if not (step.as_words and token.strip()):
        return None
    spelling = version.converter.readings(token, step.form)[0]
    if version.draft.unmarked(spelling)[0]:
        return None
    return (version.converter.text(spelling) or token).strip(" ")


@lru_cache(maxsize=4096)
def _is_unspaced(character: str) -> bool:
    return bool(unspaced_of(code_points(character)).any())


def _spellings(
    version: Version, step: AddTokens, words: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """Each token as given, with each spelling that it stands for."""
    converter = version.converter
    for token in step.tokens:
        if (word := words.get(token)) is None:
            yield token, converter.readings(token, step.form)[0]
            continue
        yield token, converter.spell(" " + word)
        if _is_unspaced(word[:1]) and converter.space and version.draft.model_type != "WordLevel":
            yield token, converter.spell(word)
