"""Numbers and lists as they read in a sentence."""

from collections.abc import Iterable

from tokcore.analysis.report import UNDETERMINED, Profile
from tokcore.util.wording import listed
from tokcore.vocabulary.group_titles import SCRIPT_TITLES

NAMED_SHARE = 0.01
"""A smaller part of a text is not worth a mention."""


def changes(normalisation: Iterable[str]) -> str:
    return listed("some characters" if kind == "other" else kind for kind in normalisation)


def script_name(name: str) -> str:
    """The everyday name of a script in a profile, where kana count as CJK."""
    return "Chinese or Japanese" if name == "CJK" else SCRIPT_TITLES.get(name.upper(), name)


def named_scripts(profile: Profile) -> dict[str, float]:
    return {script_name(name): share for name, share in profile.scripts.items()}


def rule_names(split_digits: bool, join_spaces: bool) -> str:
    digits = "single digits" if split_digits else "digits in threes"
    return f"{digits}, {'spaces joined' if join_spaces else 'spaces apart'}"


def named_shares(profile: Profile) -> dict[str, float]:
    """The composition with the other languages by name, largest first."""
    shares = dict(profile.composition)
    others = [each for each in profile.languages if each.code not in ("en", UNDETERMINED)]
    named = [each for each in others[:6] if each.share >= NAMED_SHARE]
    shares["other languages"] = sum(each.share for each in others[len(named) :])
    shares["unidentified language"] = shares.pop("undetermined")
    shares["punctuation and symbols"] = shares.pop("special characters")
    shares |= {each.name: each.share for each in named}
    return largest_first(shares)


def largest_first(shares: dict[str, float]) -> dict[str, float]:
    return {name: shares[name] for name in sorted(shares, key=lambda n: -shares[n]) if shares[name]}
