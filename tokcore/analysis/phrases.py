"""Numbers and lists as they read in a sentence."""

from collections.abc import Iterable

from tokcore.analysis.report import UNDETERMINED, Profile
from tokcore.util.wording import listed

NAMED_SHARE = 0.01
"""A smaller part of a text is not worth a mention."""


def changes(normalisation: Iterable[str]) -> str:
    return listed("some characters" if kind == "other" else kind for kind in normalisation)


def rule_names(split_digits: bool, join_spaces: bool) -> str:
    digits = "single digits" if split_digits else "digits in threes"
    return f"{digits}, {'spaces joined' if join_spaces else 'spaces apart'}"


def named_shares(profile: Profile) -> dict[str, float]:
    """The composition with the other languages by name, largest first."""
    shares = dict(profile.composition)
    others = [each for each in profile.languages if each.code not in ("en", UNDETERMINED)]
    named = [each for each in others[:6] if each.share >= NAMED_SHARE]
    shares["other languages"] = sum(each.share for each in others[len(named) :])
    shares |= {each.name: each.share for each in named}
    return largest_first(shares)


def largest_first(shares: dict[str, float]) -> dict[str, float]:
    return {name: shares[name] for name in sorted(shares, key=lambda n: -shares[n]) if shares[name]}
