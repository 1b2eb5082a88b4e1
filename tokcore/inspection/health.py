"""Whether one tokenizer is sound."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import Literal, NamedTuple

import numpy as np

from tokcore.errors import TokcoreError, refusing
from tokcore.inspection.reachability import unreachable_tokens
from tokcore.report import Frozen, Progress
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.settings import settings_of
from tokcore.util.wording import counted
from tokcore.vocabulary import integrity
from tokcore.vocabulary.entropy import renyi_efficiency
from tokcore.vocabulary.probe_texts import EVERYDAY
from tokcore.vocabulary.quoting import hex_bytes, quoted

Status = Literal["ok", "warning", "failed", "skipped"]

CANNOT_SPLIT = "It cannot split text yet."
_EXAMPLES = 8
_ROUND_TRIP_LINES = 2_000
_QUOTED_CHARACTERS = 40


class HealthCheck(Frozen):
    name: str
    title: str
    status: Status
    summary: str
    count: int
    """How many faults were found."""
    examples: list[str]
    value: float | None = None
    """For a check that measures."""


class _Finding(NamedTuple):
    status: Status
    summary: str
    faults: Sequence[str] = ()
    value: float | None = None


def check_files(tokenizer: Tokenizer, progress: Progress | None = None) -> list[HealthCheck]:
    """The checks that need no text."""
    checks = []
    for done, (name, title, find) in enumerate(_OF_FILES):
        if progress:
            progress(done / len(_OF_FILES), title)
        checks.append(_run(name, title, tokenizer, find))
    return checks


def check_on_text(tokenizer: Tokenizer, text: str) -> list[HealthCheck]:
    return [
        _run("round_trips", "Round trips", tokenizer, partial(_round_trips, text=text)),
        _run("renyi_efficiency", "Rényi efficiency", tokenizer, partial(_renyi, text=text)),
    ]


def _run(
    name: str, title: str, tokenizer: Tokenizer, find: Callable[[Tokenizer], _Finding]
) -> HealthCheck:
    try:
        with refusing("The files are too damaged for this check"):
            status, summary, faults, value = find(tokenizer)
    except TokcoreError as error:
        # The tokenizer's notes say why it cannot split, and once is enough.
        reason = str(error) if tokenizer.can_split else CANNOT_SPLIT
        status, summary, faults, value = _Finding("skipped", reason)
    examples = list(faults[:_EXAMPLES])
    return HealthCheck(
        name=name,
        title=title,
        status=status,
        summary=summary,
        count=len(faults),
        examples=examples,
        value=value,
    )


def _encodes(tokenizer: Tokenizer) -> _Finding:
    if integrity.lacks_unk_token(tokenizer):
        unknown = str(tokenizer.pipeline.unk_token)
        return _Finding("failed", "Its unknown token is not in the vocabulary.", [unknown])
    try:
        tokenizer.encode_batch(EVERYDAY)
    except TokcoreError as error:
        if not tokenizer.can_split:
            raise
        return _Finding("failed", str(error))
    return _Finding("ok", "It encodes text in many scripts without an error.")


def _missing_bytes(tokenizer: Tokenizer) -> _Finding:
    if not (tokenizer.pipeline.byte_level or tokenizer.pipeline.byte_fallback):
        return _Finding("skipped", "It does not use bytes, so a character that it lacks is lost.")
    missing = integrity.missing_bytes(tokenizer)
    if not missing:
        return _Finding("ok", "All 256 bytes have a token.")
    needed = [byte for byte in missing if byte not in integrity.NEVER_IN_UTF8]
    summary = (
        f"It lacks {counted(len(missing), 'byte')}; {len(needed) or 'none'} can occur in text."
    )
    faults = hex_bytes([*needed, *sorted(set(missing) - set(needed))])
    return _Finding("failed" if needed else "warning", summary, faults)


def _duplicate_ids(tokenizer: Tokenizer) -> _Finding:
    ids, spellings = tokenizer.vocabulary.ids, tokenizer.vocabulary.spellings
    rows = np.flatnonzero(np.diff(ids) == 0).tolist()
    faults = [f"{ids[row]} is both {spellings[row]} and {spellings[row + 1]}" for row in rows]
    if faults:
        return _Finding("failed", f"{counted(len(faults), 'id')} given twice.", faults)
    return _Finding("ok", "Each id has one token.")


def _id_gaps(tokenizer: Tokenizer) -> _Finding:
    ids = np.append(-1, tokenizer.vocabulary.ids)
    gaps = [(int(ids[n]) + 1, int(ids[n + 1]) - 1) for n in np.flatnonzero(np.diff(ids) > 1)]
    if not gaps:
        return _Finding("ok", f"The ids run from 0 to {ids[-1]:,}.")
    unused = counted(sum(last - first + 1 for first, last in gaps), "id")
    faults = [str(first) if first == last else f"{first} to {last}" for first, last in gaps]
    return _Finding("warning", f"{unused} unused; a model needs {ids[-1] + 1:,} rows.", faults)


def _dangling_merges(tokenizer: Tokenizer) -> _Finding:
    if tokenizer.pipeline.model_type != "BPE":
        return _Finding("skipped", "It has no merges.")
    if faults := [" + ".join(merge) for merge in integrity.dangling_merges(tokenizer)]:
        return _Finding("failed", f"{counted(len(faults), 'merge')} with a missing token.", faults)
    return _Finding("ok", "Every merge joins two tokens into a third.")


def _stale_ids(tokenizer: Tokenizer) -> _Finding:
    if faults := integrity.stale_post_processor(tokenizer):
        return _Finding("failed", "The post-processor or padding adds a wrong id.", faults)
    return _Finding("ok", "The post-processor and padding add no wrong id.")


def _stored_limits(tokenizer: Tokenizer) -> _Finding:
    settings, dropout = settings_of(tokenizer.pipeline), tokenizer.pipeline.model.get("dropout")
    faults = list(map(str, settings["truncation"] + settings["padding"]))
    faults += [f"dropout={dropout}"] if dropout else []
    if faults:
        return _Finding(
            "warning", "Stored in the file: off here, but tokenizers applies it.", faults
        )
    return _Finding("ok", "The file stores neither.")


def _unreachable(tokenizer: Tokenizer) -> _Finding:
    causes, vocabulary = unreachable_tokens(tokenizer), tokenizer.vocabulary
    if not causes:
        return _Finding("ok", "None was found.")
    tally = "; ".join(f"{cause} ({n:,})" for cause, n in Counter(causes.values()).most_common())
    # One of each cause comes first, so that the examples show them all.
    firsts = {cause: row for row, cause in reversed(causes.items())}
    rows = dict.fromkeys([*sorted(firsts.values()), *causes])
    faults = [
        f"{vocabulary.spellings[row]} (id {vocabulary.ids[row]})"
        + f": {causes[row]}" * (len(firsts) > 1)
        for row in rows
    ]
    return _Finding("warning", f"No text reaches {counted(len(causes), 'token')}: {tally}.", faults)


def _round_trips(tokenizer: Tokenizer, text: str) -> _Finding:
    lines = [
        line for line in text.split("\n", _ROUND_TRIP_LINES)[:_ROUND_TRIP_LINES] if line.strip()
    ]
    texts = list(dict.fromkeys([*lines, *EVERYDAY]))
    decoded = (tokenizer.decode(ids.tolist()) for ids in tokenizer.encode_batch(texts))
    faults = [_change(*pair) for pair in zip(texts, decoded, strict=True) if pair[0] != pair[1]]
    if faults:
        return _Finding(
            "warning", f"{len(faults):,} of {len(texts):,} texts come back changed.", faults
        )
    return _Finding("ok", f"All {len(texts):,} texts come back as they went in.")


def _change(text: str, decoded: str) -> str:
    """Both, from a little before they part."""
    agreeing = sum(1 for _ in takewhile(bool, map(str.__eq__, text, decoded)))
    start = max(agreeing - _QUOTED_CHARACTERS // 2, 0)
    end = start + _QUOTED_CHARACTERS
    return " → ".join(
        quoted("…" * bool(start) + each[start:end] + "…" * (len(each) > end))
        for each in (text, decoded)
    )


def _renyi(tokenizer: Tokenizer, text: str) -> _Finding:
    counts = np.bincount(tokenizer.encode_batch([text]).ids) if text else np.empty(0, np.int64)
    if (value := renyi_efficiency(counts, tokenizer.vocab_size)) is None:
        return _Finding("skipped", "It needs a text.")
    tokens = counted(int(counts.sum()), "token")
    summary = f"{value:.3f} on {tokens}, where 1 is even use of the whole vocabulary."
    return _Finding("ok", summary, value=value)


_OF_FILES = (
    ("encodes", "Encoding", _encodes),
    ("missing_bytes", "Missing bytes", _missing_bytes),
    ("duplicate_ids", "Duplicate ids", _duplicate_ids),
    ("id_gaps", "Gaps in the ids", _id_gaps),
    ("dangling_merges", "Dangling merges", _dangling_merges),
    ("stale_ids", "Stale ids", _stale_ids),
    ("unreachable", "Unreachable tokens", _unreachable),
    ("stored_limits", "Truncation and padding", _stored_limits),
)
