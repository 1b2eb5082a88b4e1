"""The language premium: how many more tokens a text takes than it would in English."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from tokcore.analysis.examples import Waste, tokens_over
from tokcore.analysis.language_detection import Languages
from tokcore.analysis.language_guess import name_of
from tokcore.analysis.phrases import NAMED_SHARE
from tokcore.analysis.report import UNDETERMINED, Premium, Profile
from tokcore.analysis.text_arrays import EMOJI, Places, TextArrays
from tokcore.languages import estimate_premium
from tokcore.languages.passage import passage
from tokcore.tokenizer import CountedText, Split, TokenCounter
from tokcore.util.lazy import lazy
from tokcore.util.masks import runs

FLAGGED_FROM = 2.0

_MOST_LANGUAGES = 8


class TaxMeter:
    def __init__(self, anatomy: TextArrays, profile: Profile, languages: Languages) -> None:
        self._anatomy, self._languages = anatomy, languages
        foreign = [each for each in profile.languages if each.code not in ("en", UNDETERMINED)]
        codes = [each.code for each in foreign[:_MOST_LANGUAGES] if each.share >= NAMED_SHARE]
        self._codes = {name_of(code): code for code in codes}
        named = [each for each in profile.languages if each.share >= NAMED_SHARE]
        self._has_one_language = len(named) == 1 and profile.domain == "general"
        self._words = {name_of(code): runs(languages.mask(code)) for code in codes}

    def estimate(self, tokenizer: TokenCounter, split: CountedText) -> list[Premium]:
        """For each language of the text, from the built-in passage."""
        # Without offsets, tokens can be given to a language only if it is the text's one.
        if not self._codes or not (isinstance(split, Split) or self._has_one_language):
            return []
        premiums = []
        labels = self._labels_of(split) if isinstance(split, Split) else None
        for name, code in self._codes.items():
            label = self._languages.codes.index(code)
            tokens = len(split) if labels is None else int(np.count_nonzero(labels == label))
            premium = None if split.loss.lossy else estimate_premium(tokenizer, code)
            # The passage's Serbian is in Cyrillic, and says nothing of Serbian in Latin letters.
            if premium and self._script_of(name) != _passage_script(code):
                premium = None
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

    def measure(self, split: CountedText, english: CountedText) -> list[Premium]:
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
        words = [self._words.get(each.language) for each in flagged]
        starts, ends = np.concatenate(
            [runs(self._anatomy.letters) if each is None else each for each in words]
        ).T
        extra: Places = np.maximum(tokens_over(split, starts, ends) - 1, 0)
        detail = " ".join(map(_sentence, flagged))
        waste = Waste("multilingual tax", detail, starts, ends, extra, flagged[0].estimated)
        return waste, sum(each.excess for each in flagged)

    def _labels_of(self, split: Split) -> NDArray[np.int16]:
        """Each token's language. One without any, such as a comma, takes its line's.

        The passage's premiums are of whole sentences, so they are applied to whole sentences.
        """
        starts, by_line = self._lines
        own = self._languages.labels[split.ends - 1]
        told = np.array([*(code != UNDETERMINED for code in self._languages.codes), False])
        return np.where(told[own], own, by_line[starts.searchsorted(split.starts, "right") - 1])

    @lazy
    def _lines(self) -> tuple[Places, NDArray[np.int16]]:
        """Where each line starts, and the language that holds over half of it, else -1."""
        anatomy, languages = self._anatomy, self._languages
        # Blank lines go with the line before them.
        starts = np.unique(np.append(0, anatomy.next_visible[anatomy.line_breaks].astype(np.int64)))
        starts = starts[starts < len(anatomy.text)]
        sizes = np.add.reduceat(anatomy.visible, starts, dtype=np.int32)
        labels = np.full(len(starts), -1, dtype=np.int16)
        for code in self._codes.values():
            letters = np.add.reduceat(languages.mask(code), starts, dtype=np.int32)
            labels[2 * letters > sizes] = languages.codes.index(code)
        return starts, labels

    def _script_of(self, name: str) -> int:
        return int(np.bincount(self._anatomy.groups[self._words[name][:, 0]]).argmax())


@cache
def _passage_script(code: str) -> int:
    return int(TextArrays(" ".join(passage(code))).group_sizes[:EMOJI].argmax())


def _sentence(premium: Premium) -> str:
    if premium.estimated:
        times = f"an estimated {premium.premium:.1f}×"
        return f"{premium.language} needs {times} as many tokens as English."
    return (
        f"{premium.language} needs {premium.premium:.1f}× as many tokens as its English version: "
        f"{premium.tokens:,} against {premium.english_tokens:,}."
    )
