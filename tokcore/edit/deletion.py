"""Deleting tokens, together with the tokens that can no longer be built without them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from itertools import chain

import numpy as np

from tokcore.edit import steps
from tokcore.edit.draft import Draft
from tokcore.edit.merge_graph import stranded_by
from tokcore.edit.reports import Change, quoted
from tokcore.edit.substring_search import SubstringIndex
from tokcore.edit.version import Version
from tokcore.errors import TokcoreError
from tokcore.tokenizer.spelling import read_spellings
from tokcore.util.masks import Mask
from tokcore.util.pattern_search import matching
from tokcore.util.wording import counted, listed
from tokcore.util.worker import Worker
from tokcore.vocabulary.group_titles import script_title
from tokcore.vocabulary.presets import select_preset
from tokcore.vocabulary.token_labels import SPACE

PATTERN_SECONDS = 10


def delete_tokens(version: Version, step: steps.DeleteTokens) -> tuple[Draft, Change]:
    chosen = version.mask_of(version.require(step.tokens, step.form))
    return remove(version, f"Delete {quoted(step.tokens)}", chosen)


def delete_containing(version: Version, step: steps.DeleteContaining) -> tuple[Draft, Change]:
    draft = version.draft
    index = SubstringIndex(_searchable(version, draft.spellings))
    found = []
    for token in step.tokens:
        needles = _needles(version, token, step.form)
        if not (rows := next(filter(None, (list(index.containing(n)) for n in needles)), None)):
            raise TokcoreError(f"No token contains {quoted([token])}.")
        found.append(rows)
    chosen = draft.mask(list(chain.from_iterable(found)))
    return remove(version, f"Delete tokens that contain {quoted(step.tokens)}", chosen)


def _needles(version: Version, token: str, form: steps.Form) -> list[str]:
    """The substrings that `token` may mean, the likeliest first."""
    converter = version.converter
    labelled = converter.label_readings(token) if form in ("auto", "label") else []
    [plain, *_] = converter.readings(token, "auto" if form == "label" else form)
    needles = _searchable(version, [*labelled, plain] if form == "label" else [plain, *labelled])
    if form != "stored" and not token.startswith((" ", SPACE)) and not converter.space:
        # Where word starts are implied, bare text may stand anywhere in a token.
        needles = [needle.removeprefix(" ") for needle in needles]
    return list(filter(None, needles))


def _searchable(version: Version, spellings: Sequence[str]) -> Sequence[str]:
    """Spellings without marks such as `##`, which are not part of the text."""
    if version.converter.space:
        return spellings
    return [key.decode("latin-1") for key in read_spellings(spellings, version.draft.pipeline)[1]]


def delete_scripts(version: Version, step: steps.DeleteScripts) -> tuple[Draft, Change]:
    chosen = version.draft.mask([])
    for script in step.scripts:
        of_script = select_preset(version.tokenizer, f"script:{script.removeprefix('script:')}")
        if not of_script.any():
            raise TokcoreError(f"The vocabulary has no token in the script {script_title(script)}.")
        chosen |= version.aligned(of_script)
    return remove(version, f"Delete tokens in {listed(map(script_title, step.scripts))}", chosen)


def delete_pattern(version: Version, step: steps.DeletePattern) -> tuple[Draft, Change]:
    draft = version.draft
    texts = draft.spellings
    if not step.stored:
        token_bytes = read_spellings(texts, draft.pipeline)[0]
        texts = [data.decode(errors="replace").strip(" ") or data.decode() for data in token_bytes]
    # A pattern can take any time and memory, even to compile.
    with closing(Worker()) as worker:
        task = f"The pattern {quoted([step.pattern])}"
        chosen = draft.mask(
            worker.call(task, matching, step.pattern, texts, seconds=PATTERN_SECONDS)
        )
    if not chosen.any():
        where = "stored spelling" if step.stored else "text (without a leading space, Ġ, ▁ or ##)"
        raise TokcoreError(f"No token's {where} matches {step.pattern}")
    return remove(version, f"Delete tokens that match {step.pattern}", chosen)


def remove(
    version: Version, action: str, chosen: Mask, merges: Mask | None = None
) -> tuple[Draft, Change]:
    """Delete the chosen tokens, except structural ones, and keep only these merges."""
    draft, structural = version.draft, version.structural
    allowed = np.ones(len(draft.merges), bool) if merges is None else merges
    gone = chosen & ~structural
    stranded = stranded_by(draft, gone, allowed, version.converter.is_word) & ~structural
    result, change = drop(version, action, gone | stranded, allowed)
    return result, change.model_copy(
        update={
            "stranded": tuple(draft.select(stranded)),
            "kept_structural": tuple(draft.select(chosen & structural)),
        }
    )


def drop(
    version: Version, action: str, gone: Mask, merges: Mask | None = None
) -> tuple[Draft, Change]:
    """Delete tokens that are known to strand no others."""
    draft = version.draft
    if gone.all():
        raise TokcoreError("That would delete every token.")
    result = draft.keeping(~gone, merges)
    warnings = []
    characters = draft.select(gone & version.single_characters)
    if characters and not draft.falls_back_to_bytes:
        fate = "is dropped" if draft.unknown_row is None else "becomes the unknown token"
        warnings.append(
            f"This removes {counted(len(characters), 'single character')} "
            f"({quoted(list(map(version.converter.shown, characters)))}). In a text, each {fate}."
        )
    if added := draft.select(gone & (draft.source_ids < 0)):
        shown = [version.converter.text(t) or version.converter.shown(t) for t in reversed(added)]
        warnings.append(
            f"This removes {counted(len(added), 'token')} that an earlier step added "
            f"({quoted(shown)})."
        )
    return result, Change(
        action=action,
        size_before=len(draft),
        size_after=len(result),
        removed=tuple(draft.select(gone)),
        merges_removed=len(draft.merges) - len(result.merges),
        warnings=tuple(warnings),
    )
