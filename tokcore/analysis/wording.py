"""Numbers and lists as they read in a sentence."""

from collections.abc import Iterable

from tokcore.analysis.sections import UNDETERMINED, Profile

NAMED_SHARE = 0.01
"""A smaller part of a text is not worth a mention."""


def percent(share: float) -> str:
    """Never 0% or 100% for a share that is neither."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    near_an_end = 0 < abs(share) < 0.0995 or 0.99 < share < 1
    return f"{share:.1%}" if near_an_end else f"{share:,.0%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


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
