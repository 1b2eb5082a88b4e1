"""Adding merges that the user names."""

from __future__ import annotations

from tokcore.edit.affected_words import with_affected_words
from tokcore.edit.draft import Draft
from tokcore.edit.reports import Change, quoted
from tokcore.edit.steps import AddMerges
from tokcore.edit.token_builder import LONGEST_TOKEN, TokenBuilder
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.util.wording import counted


def add_merges(version: Version, step: AddMerges) -> tuple[Draft, Change]:
    version.require_merges()
    builder, draft = TokenBuilder(version), version.draft
    model, results, present = builder.model, [], 0
    for merge in step.merges:
        left, right = map(builder.known_part, merge)
        if not right.startswith(draft.prefix):
            raise TokcoreError(
                f"In this vocabulary, a merge's second part must start with {draft.prefix!r}."
            )
        if (left, right) in model.ranks:
            present += 1
            continue
        joined = draft.join(left, right)
        # A part of a character cannot be tried on the pre-tokenizer.
        checkable = version.converter.text(joined) is not None or len(joined) > LONGEST_TOKEN
        if joined not in model and checkable:
            builder.admit(joined, version.converter.shown(joined), normalise=False)
        results.append(model.add_merge(left, right))
    idle = [joined for joined in results if model.split(joined) != [joined]]
    for joined in idle:
        builder.build(joined)
    notes = [f"Already in the tokenizer: {counted(present, 'merge')}."] if present else []
    if idle:
        names = quoted(list(map(version.converter.shown, idle)))
        notes.append(f"Existing merges split {names} differently, so extra merges were added.")
    result, change = builder.finish(f"Add {counted(len(step.merges), 'merge')}", results, notes)
    return result, with_affected_words(change, builder.model, version.converter)
