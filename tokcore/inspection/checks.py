"""The health checks, one function each."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Literal, NamedTuple

import numpy as np

from tokcore.errors import TokcoreError
from tokcore.inspection.reachability import unreachable_tokens
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.settings import settings_of
from tokcore.util.wording import counted
from tokcore.vocabulary import integrity
from tokcore.vocabulary.entropy import renyi_efficiency
from tokcore.vocabulary.probe_texts import EVERYDAY
from tokcore.vocabulary.quoting import (
    hex_bytes,
    legible,
    legible_merge,
    legible_token,
    quoted,
    spelt_out,
)
from tokcore.vocabulary.subsets import SubsetEncoding

Status = Literal["ok", "warning", "failed", "skipped"]

_ROUND_TRIP_LINES = 2_000
_QUOTED_CHARACTERS = 40


class CheckResult(NamedTuple):
    status: Status
    summary: str
    faults: Sequence[str] = ()
    value: float | None = None
    keys: Sequence[str] = ()
    """For faults that name an id: what identifies each one after the ids have moved."""
    harmless: Sequence[str] = ()
    """Faults that would only be a warning on their own."""


def encodes(tokenizer: Tokenizer) -> CheckResult:
    if integrity.lacks_unk_token(tokenizer):
        unknown = str(tokenizer.pipeline.unk_token)
        return CheckResult("failed", "Its unknown token is not in the vocabulary.", [unknown])
    try:
        SubsetEncoding(tokenizer, EVERYDAY)
    except TokcoreError as error:
        if not tokenizer.can_split:
            raise
        return CheckResult("failed", str(error))
    return CheckResult("ok", "It encodes text in many scripts without an error.")


def missing_bytes(tokenizer: Tokenizer) -> CheckResult:
    if not (tokenizer.pipeline.byte_level or tokenizer.pipeline.byte_fallback):
        return CheckResult(
            "skipped", "It has no byte tokens, so any character that it lacks is lost."
        )
    missing = integrity.missing_bytes(tokenizer)
    if not missing:
        return CheckResult("ok", "All 256 bytes have a token.")
    needed = [byte for byte in missing if byte not in integrity.NEVER_IN_UTF8]
    summary = (
        f"It lacks {counted(len(missing), 'byte')}; "
        f"{len(needed) or 'none'} of them can occur in text."
    )
    faults = hex_bytes([*needed, *sorted(set(missing) - set(needed))])
    harmless = faults[len(needed) :]
    return CheckResult("failed" if needed else "warning", summary, faults, harmless=harmless)


def duplicate_ids(tokenizer: Tokenizer) -> CheckResult:
    ids, spellings = tokenizer.vocabulary.ids, tokenizer.vocabulary.spellings
    rows = np.flatnonzero(np.diff(ids) == 0).tolist()
    shown = partial(legible_token, tokenizer)
    faults = [
        f"{ids[row]} is both {shown(spellings[row])} and {shown(spellings[row + 1])}"
        for row in rows
    ]
    if faults:
        return CheckResult(
            "failed", f"Two tokens share an id, in {counted(len(faults), 'case')}.", faults
        )
    return CheckResult("ok", "Each id has one token.")


def id_gaps(tokenizer: Tokenizer) -> CheckResult:
    ids = np.append(-1, tokenizer.vocabulary.ids)
    gaps = [(int(ids[n]) + 1, int(ids[n + 1]) - 1) for n in np.flatnonzero(np.diff(ids) > 1)]
    if not gaps:
        return CheckResult("ok", f"The ids run from 0 to {ids[-1]:,}.")
    unused = counted(sum(last - first + 1 for first, last in gaps), "id")
    faults = [str(first) if first == last else f"{first} to {last}" for first, last in gaps]
    return CheckResult(
        "warning", f"It skips {unused}, so a model needs {ids[-1] + 1:,} embedding rows.", faults
    )


def dangling_merges(tokenizer: Tokenizer) -> CheckResult:
    if tokenizer.pipeline.model_type != "BPE":
        return CheckResult("skipped", "It has no merges.")
    if faults := [legible_merge(tokenizer, each) for each in integrity.dangling_merges(tokenizer)]:
        summary = f"It has {counted(len(faults), 'merge')} whose part or result is not a token."
        return CheckResult("failed", summary, faults)
    return CheckResult("ok", "Every merge joins two tokens into a third.")


def stale_ids(tokenizer: Tokenizer) -> CheckResult:
    if faults := integrity.stale_post_processor(tokenizer):
        return CheckResult(
            "failed", "A special token is added to texts under the wrong id.", faults
        )
    return CheckResult("ok", "Special tokens are added to texts under the right ids.")


def stored_limits(tokenizer: Tokenizer) -> CheckResult:
    settings, dropout = settings_of(tokenizer.pipeline), tokenizer.pipeline.model.get("dropout")
    faults = list(map(str, settings["truncation"] + settings["padding"]))
    faults += [f"dropout={dropout}"] if dropout else []
    if faults:
        return CheckResult(
            "warning",
            "The tokenizers library applies these stored settings; tokcore does not.",
            faults,
        )
    return CheckResult("ok", "The file does not truncate or pad texts.")


def unreachable(tokenizer: Tokenizer) -> CheckResult:
    causes, vocabulary = unreachable_tokens(tokenizer), tokenizer.vocabulary
    if not causes:
        return CheckResult("ok", "Every token can be produced, as far as the probes show.")
    tally = "; ".join(f"{cause} ({n:,})" for cause, n in Counter(causes.values()).most_common())
    # One of each cause comes first, so that the examples show them all.
    firsts = {cause: row for row, cause in reversed(causes.items())}
    rows = dict.fromkeys([*sorted(firsts.values()), *causes])
    spellings, byte_level = vocabulary.spellings, tokenizer.pipeline.byte_level
    faults = [
        f"{spelt_out(legible(spellings[row], byte_level))} (id {vocabulary.ids[row]})"
        + f": {causes[row]}" * (len(firsts) > 1)
        for row in rows
    ]
    summary = f"{counted(len(causes), 'token')} can never be produced: {tally}."
    return CheckResult("warning", summary, faults, keys=[spellings[row] for row in rows])


def round_trips(tokenizer: Tokenizer, text: str) -> CheckResult:
    lines = [
        line for line in text.split("\n", _ROUND_TRIP_LINES)[:_ROUND_TRIP_LINES] if line.strip()
    ]
    texts = list(dict.fromkeys([*lines, *EVERYDAY]))
    decoded = (tokenizer.decode(ids.tolist()) for ids in SubsetEncoding(tokenizer, texts).batch)
    faults = [_change(*pair) for pair in zip(texts, decoded, strict=True) if pair[0] != pair[1]]
    if faults:
        return CheckResult(
            "warning",
            f"{len(faults):,} of {len(texts):,} texts change when encoded and decoded.",
            faults,
        )
    return CheckResult("ok", f"All {len(texts):,} texts are unchanged when encoded and decoded.")


def _change(text: str, decoded: str) -> str:
    """Both texts, from just before their first difference."""
    agreeing = sum(1 for _ in takewhile(bool, map(str.__eq__, text, decoded)))
    start = max(agreeing - _QUOTED_CHARACTERS // 2, 0)
    end = start + _QUOTED_CHARACTERS
    return " → ".join(
        quoted("…" * bool(start) + spelt_out(each[start:end]) + "…" * (len(each) > end))
        for each in (text, decoded)
    )


def renyi(tokenizer: Tokenizer, text: str) -> CheckResult:
    counts = (
        np.bincount(SubsetEncoding(tokenizer, [text]).batch.ids) if text else np.empty(0, np.int64)
    )
    if (value := renyi_efficiency(counts, tokenizer.vocab_size)) is None:
        return CheckResult("skipped", "It needs a sample text.")
    tokens = counted(int(counts.sum()), "token")
    summary = f"{value:.3f} on {tokens}. It would be 1 if all tokens were used equally often."
    return CheckResult("ok", summary, value=value)
