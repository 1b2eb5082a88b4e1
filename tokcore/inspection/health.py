"""Runs the health checks. For an edit, it tells inherited faults from new ones."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter

from tokcore.errors import TokcoreError, refusing
from tokcore.inspection import checks
from tokcore.inspection.checks import CheckResult, Status
from tokcore.report import Frozen, Progress
from tokcore.tokenizer import Tokenizer

Check = Callable[[Tokenizer], CheckResult]

CANNOT_SPLIT = "It cannot split text yet."
_EXAMPLES = 8
_OF_FILES = (
    ("encodes", "Encoding", checks.encodes),
    ("missing_bytes", "Missing bytes", checks.missing_bytes),
    ("duplicate_ids", "Duplicate ids", checks.duplicate_ids),
    ("id_gaps", "Gaps in the ids", checks.id_gaps),
    ("dangling_merges", "Broken merges", checks.dangling_merges),
    ("stale_ids", "Special-token ids", checks.stale_ids),
    ("unreachable", "Unreachable tokens", checks.unreachable),
    ("stored_limits", "Truncation and padding", checks.stored_limits),
)


class HealthCheck(Frozen):
    name: str
    title: str
    status: Status
    summary: str
    count: int
    """How many faults were found."""
    examples: list[str]
    """New faults come before inherited ones."""
    value: float | None = None
    """For a check that measures."""
    inherited: int | None = None
    """How many of the faults the base has too. Null without a base, or if the check passes."""
    failure_is_inherited: bool = False
    """The check fails, but only on faults that the base has too."""

    @property
    def has_faults(self) -> bool:
        return self.status in ("warning", "failed")

    @property
    def has_new_faults(self) -> bool:
        """Without a base, every fault counts as new."""
        return self.has_faults and (self.inherited or 0) < self.count


def check_files(
    tokenizer: Tokenizer, progress: Progress | None = None, base: Tokenizer | None = None
) -> list[HealthCheck]:
    """The checks that need no text."""
    results = []
    for done, (name, title, check) in enumerate(_OF_FILES):
        if progress:
            progress(done / len(_OF_FILES), title)
        results.append(_run(name, title, check, tokenizer, base))
    return results


def check_on_text(
    tokenizer: Tokenizer, text: str, base: Tokenizer | None = None
) -> list[HealthCheck]:
    round_trips, renyi = (partial(check, text=text) for check in (checks.round_trips, checks.renyi))
    # First, because after a decoding the whole model would be built for it.
    efficiency = _run("renyi_efficiency", "Rényi efficiency", renyi, tokenizer, base)
    return [_run("round_trips", "Round trips", round_trips, tokenizer, base), efficiency]


def _run(
    name: str, title: str, check: Check, tokenizer: Tokenizer, base: Tokenizer | None
) -> HealthCheck:
    found = _find(check, tokenizer)
    faults, inherited, excused = list(found.faults), None, False
    is_fault = found.status in ("warning", "failed")
    if base and is_fault:
        old = set(_keys(_find(check, base)))
        is_old = [key in old for key in _keys(found)]
        faults = [
            fault for _, fault in sorted(zip(is_old, faults, strict=False), key=itemgetter(0))
        ]
        inherited = sum(is_old)
        excused = found.status == "failed" and old.union(found.harmless).issuperset(_keys(found))
    return HealthCheck(
        name=name,
        title=title,
        status=found.status,
        summary=found.summary,
        count=max(len(faults), int(is_fault)),
        examples=faults[:_EXAMPLES],
        value=found.value,
        inherited=inherited,
        failure_is_inherited=excused,
    )


def _find(check: Check, tokenizer: Tokenizer) -> CheckResult:
    try:
        with refusing("The files are too damaged for this check"):
            return check(tokenizer)
    except TokcoreError as error:
        # The tokenizer's notes already say why it cannot split.
        return CheckResult("skipped", str(error) if tokenizer.can_split else CANNOT_SPLIT)


def _keys(found: CheckResult) -> Sequence[str]:
    """A check that fails as a whole has one fault."""
    return found.keys or found.faults or [found.status]
