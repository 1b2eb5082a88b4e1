"""Which language each letter of a text is in, one script and one sentence at a time."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from tokcore.analysis.language_guess import identify
from tokcore.analysis.report import UNDETERMINED
from tokcore.analysis.text_arrays import EMOJI, Places, TextArrays, among
from tokcore.util.masks import Mask

_SENTENCE_ENDS = tuple(map(ord, "\n.!?。！？।؟။។።"))
_MOST_SENTENCES = 1000
_CONVINCING_RUN = 10
_PROBES = 128
_GOLDEN_RATIO = 0.618034
_POOLED_CHARACTERS = 2000
_CLOSE_RELATIVES = (("bs", "hr", "sr"), ("id", "ms"))


@dataclass(frozen=True)
class Languages:
    codes: list[str]
    labels: NDArray[np.int16]
    """For each character, its language's index in `codes`, or -1 if it is not a letter of prose."""

    def mask(self, code: str) -> Mask:
        return np.equal(self.labels, self.codes.index(code))

    def sizes(self) -> dict[str, int]:
        """Letters in each language, most first."""
        counts = np.bincount(self.labels + 1, minlength=len(self.codes) + 1)[1:].tolist()
        return dict((+Counter(dict(zip(self.codes, counts, strict=True)))).most_common())


def find_languages(anatomy: TextArrays, prose: Mask) -> Languages:
    """`prose` marks the letters to be identified."""
    labels = np.full(len(prose), -1, dtype=np.int16)
    indices: dict[str, int] = {}
    ends = np.flatnonzero(among(anatomy.points, _SENTENCE_ENDS))
    for script in np.flatnonzero(anatomy.group_sizes[:EMOJI]):
        words, places = anatomy.only(prose & (anatomy.groups == script))
        cuts = _cuts(places, ends)
        sentences = [words[start:end] for start, end in pairwise(cuts.tolist())]
        codes = _sentence_languages(sentences, script == anatomy.group_sizes[:EMOJI].argmax())
        numbers = np.array([indices.setdefault(code, len(indices)) for code in codes], np.int16)
        own = prose[places] & (anatomy.groups[places] == script)
        labels[places[own]] = np.repeat(numbers, np.diff(cuts))[own]
    return Languages(list(indices), labels)


def _cuts(places: Places, sentence_ends: Places) -> Places:
    cuts = np.unique(np.append(np.searchsorted(places, sentence_ends, "right"), 0))
    cuts = cuts[cuts < len(places)]
    return np.append(cuts[:: len(cuts) // _MOST_SENTENCES + 1], len(places))


def _sentence_languages(sentences: list[str], is_main_script: bool) -> list[str]:
    if is_main_script and (only := _only_language(sentences)):
        return [only] * len(sentences)
    codes = [
        identify(sentence) if is_main_script or not _is_names(sentence) else UNDETERMINED
        for sentence in sentences
    ]
    codes = _with_relatives_pooled(codes, sentences)
    weights: Counter[str] = Counter()
    for code, sentence in zip(codes, sentences, strict=True):
        weights[code] += len(sentence)
    # Sentences that are too short alone may be identified together.
    pairs = zip(codes, sentences, strict=True)
    rest = identify(
        " ".join(sentence for code, sentence in pairs if code == UNDETERMINED),
        limit=_POOLED_CHARACTERS,
    )
    if not is_main_script and rest != "en":
        # Scattered through another script they are mostly names, which tell nothing.
        rest = UNDETERMINED
    rest_is_new = rest != UNDETERMINED and rest not in weights
    weights[rest] += weights.pop(UNDETERMINED, 0)
    main = max(weights, key=weights.__getitem__)
    if main == UNDETERMINED and is_main_script:
        return _only_long_runs(codes)
    settled = [main]
    for code, sentence in zip(codes, sentences, strict=True):
        if code not in (main, UNDETERMINED):
            # A lone sentence is easily taken for a close relative of the language around it.
            code = identify(sentence, likely=main)
        if code == UNDETERMINED:
            code = rest if main in (rest, UNDETERMINED) and rest_is_new else settled[-1]
        settled.append(code)
    return settled[1:]


def _with_relatives_pooled(codes: list[str], sentences: list[str]) -> list[str]:
    """One sentence seldom tells these languages apart, so their sentences decide together."""
    for relatives in _CLOSE_RELATIVES:
        if len(set(codes).intersection(relatives)) > 1:
            own = (text for text, code in zip(sentences, codes, strict=True) if code in relatives)
            if (pooled := identify(" ".join(own), limit=_POOLED_CHARACTERS)) in relatives:
                codes = [pooled if code in relatives else code for code in codes]
    return codes


def _only_language(sentences: list[str]) -> str | None:
    """The language of a long text, if a sample finds no other. That saves most of the time."""
    if len(sentences) < 2 * _PROBES:
        return None
    # An even stride could miss every second line of a bilingual text.
    places = np.arange(_PROBES) * _GOLDEN_RATIO % 1 * len(sentences)
    sample = [sentences[place] for place in places.astype(int)]
    codes = list(map(identify, sample))
    main, times = Counter(codes).most_common(1)[0]
    others = (text for text, code in zip(sample, codes, strict=True) if code != main)
    agree = all(identify(text, likely=main) in (main, UNDETERMINED) for text in others)
    return main if main != UNDETERMINED and times > 0.75 * _PROBES and agree else None


def _only_long_runs(codes: list[str]) -> list[str]:
    """In text of an unknown language, scattered guesses are errors; only long runs are kept."""
    real = {code for code, run in groupby(codes) if len(list(run)) >= _CONVINCING_RUN}
    return [code if code in real else UNDETERMINED for code in codes]


def _is_names(sentence: str) -> bool:
    words = sentence.split()
    return 2 * sum(word[0].isupper() for word in words) > len(words)
