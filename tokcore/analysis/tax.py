"""The multilingual tax: what a text pays for not being in English."""

import numpy as np

from tokcore.analysis.anatomy import Anatomy, Places, runs
from tokcore.analysis.examples import Waste, tokens_over
from tokcore.analysis.identify import Languages, name_of
from tokcore.analysis.sections import UNDETERMINED, Premium, Profile
from tokcore.analysis.wording import NAMED_SHARE
from tokcore.languages import estimate_premium
from tokcore.tokenizer import Split, Tokenizer

FLAGGED_FROM = 2.0

_MOST_LANGUAGES = 8


class TaxMeter:
    def __init__(self, anatomy: Anatomy, profile: Profile, languages: Languages) -> None:
        self._anatomy = anatomy
        foreign = [each for each in profile.languages if each.code not in ("en", UNDETERMINED)]
        codes = [each.code for each in foreign[:_MOST_LANGUAGES] if each.share >= NAMED_SHARE]
        self._codes = {name_of(code): code for code in codes}
        self._words = {name_of(code): runs(languages.mask(code)) for code in codes}

    def estimate(self, tokenizer: Tokenizer, split: Split) -> list[Premium]:
        """For each language of the text, from the built-in passage."""
        premiums = []
        for name, code in self._codes.items():
            tokens = int(tokens_over(split, *self._words[name]).sum())
            premium = None if split.loss.lossy else estimate_premium(tokenizer, code)
            premiums.append(
                Premium(
                    language=name,
                    premium=premium,
                    estimated=True,
                    tokens=tokens,
                    english_tokens=round(tokens / premium) if premium else None,
                )
            )
        return premiums

    def measure(self, split: Split, english: Split) -> list[Premium]:
        """For the whole text, against its own English version."""
        comparable = len(split) and len(english) and not (split.loss.lossy or english.loss.lossy)
        measured = Premium(
            language=next(iter(self._codes), "This text"),
            premium=len(split) / len(english) if comparable else None,
            estimated=False,
            tokens=len(split),
            english_tokens=len(english),
            english_characters=len(english.text),
        )
        return [measured]

    def waste(self, split: Split, premiums: list[Premium]) -> tuple[Waste, int] | None:
        """The words of the languages that are flagged, and the tokens that they take in excess."""
        flagged = [each for each in premiums if (each.premium or 0) >= FLAGGED_FROM]
        if not flagged:
            return None
        words = [self._words.get(each.language) or runs(self._anatomy.letters) for each in flagged]
        starts, ends = map(np.concatenate, zip(*words, strict=True))
        extra: Places = np.maximum(tokens_over(split, starts, ends) - 1, 0)
        detail = " ".join(map(_sentence, flagged))
        waste = Waste("multilingual tax", detail, starts, ends, extra, flagged[0].estimated)
        return waste, sum(each.tokens - (each.english_tokens or 0) for each in flagged)


def _sentence(premium: Premium) -> str:
    if premium.estimated:
        return (
            f"{premium.language} takes an estimated {premium.premium:.1f}× the tokens of English."
        )
    return (
        f"{premium.language} takes {premium.premium:.1f}× the tokens of its English version: "
        f"{premium.tokens:,} against {premium.english_tokens:,}."
    )
