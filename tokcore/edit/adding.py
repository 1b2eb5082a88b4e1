"""New tokens and merges that the user names."""

from __future__ import annotations

from collections.abc import Iterator

from tokcore.edit.draft import Draft
from tokcore.edit.reports import Change, quoted
from tokcore.edit.steps import AddMerges, AddTokens
from tokcore.edit.token_builder import LONGEST_TOKEN, TokenBuilder
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.util.text import code_points
from tokcore.util.unicode import unspaced_of
from tokcore.util.wording import counted


def add_tokens(version: Version, step: AddTokens) -> tuple[Draft, Change]:
    builder = TokenBuilder(version)
    wanted: dict[str, str] = {}
    refused: dict[str, str] = {}
    changed: list[str] = []
    present: list[str] = []
    for token, typed in _spellings(version, step):
        spelling = typed
        try:
            if token not in builder.added_tokens and not builder.emits(spelling):
                spelling = builder.admit(spelling, token)
        except TokcoreError as error:
            refused[token] = str(error)
            continue
        if token in builder.added_tokens or builder.emits(spelling):
            present.append(token)
        else:
            wanted[spelling] = token
            changed += [token] * (spelling != typed)
    # A short token may be a piece of a longer one, which then needs fewer of its own.
    for spelling in sorted(wanted, key=len):
        if not builder.build(spelling):
            refused[wanted[spelling]] = (
                f"{quoted([wanted[spelling]])} cannot be added: with any score that lets it win, "
                "an existing token would never be emitted again."
            )
    others = f" Nor can {quoted([*refused][1:], 20)}." if len(refused) > 1 else ""
    warnings = [reason + others for reason in [*refused.values()][:1]]
    if refused and not step.skip_refused:
        raise TokcoreError(warnings[0])

    notes, asked = [], set(wanted.values())
    changed = list(dict.fromkeys(changed))
    present = [token for token in dict.fromkeys(present) if token not in asked]
    if changed:
        notes.append(f"Added as the normalizer rewrites them: {quoted(changed)}.")
    if present:
        notes.append(f"Already in the vocabulary: {quoted(present)}.")
    spaced = any(spelling.startswith(version.converter.space) for spelling in wanted)
    if not spaced and any(token.isalpha() and token.isascii() for token in wanted.values()):
        notes.append(
            "No new token starts with a space, so none is the whole of a word that follows one. "
            "Add them as whole words for that."
        )
    draft, change = builder.finish(f"Add {quoted(step.tokens)}", wanted, notes)
    return draft, change.model_copy(update={"warnings": tuple(warnings)})


def _spellings(version: Version, step: AddTokens) -> Iterator[tuple[str, str]]:
    """Each token as given, with each spelling that it stands for."""
    converter = version.converter
    for token in step.tokens:
        spelling = converter.readings(token, step.form)[0]
        if not (step.as_words and token.strip()) or version.draft.unmarked(spelling)[0]:
            yield token, spelling
            continue
        word = (converter.text(spelling) or token).strip(" ")
        yield token, converter.spell(" " + word)
        unspaced = unspaced_of(code_points(word[:1])).any()
        if unspaced and converter.space and version.draft.model_type != "WordLevel":
            yield token, converter.spell(word)


def add_merges(version: Version, step: AddMerges) -> tuple[Draft, Change]:
    version.require_merges()
    builder, draft = TokenBuilder(version), version.draft
    model, results, present = builder.model, [], 0
    for merge in step.merges:
        left, right = map(builder.known_part, merge)
        if not right.startswith(draft.prefix):
            raise TokcoreError(f"The second part of a merge starts with {draft.prefix!r} here.")
        if (left, right) in model.ranks:
            present += 1
            continue
        joined = draft.join(left, right)
        # A part of a character cannot be tried on the pre-tokenizer.
        checkable = version.converter.text(joined) is not None or len(joined) > LONGEST_TOKEN
        if joined not in model and checkable:
            builder.admit(joined, joined, normalise=False)
        results.append(model.add_merge(left, right))
    idle = [result for result in results if model.split(result) != [result]]
    for result in idle:
        builder.build(result)
    notes = [f"{counted(present, 'merge')} of these existed already."] if present else []
    if idle:
        notes.append(f"Earlier merges take other pairs in {quoted(idle)}, so more were added.")
    return builder.finish(f"Add {counted(len(step.merges), 'merge')}", results, notes)
