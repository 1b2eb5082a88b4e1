"""Which language each letter of a text is in, by CLD2, one script and one sentence at a time."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
import pycld2
from numpy.typing import NDArray

from tokcore.analysis.report import UNDETERMINED
from tokcore.analysis.text_arrays import EMOJI, Places, TextArrays, among
from tokcore.languages.names import language_name
from tokcore.util.masks import Mask

FEWEST_CHARACTERS = 20
"""Below this, a guess is wrong too often to be given. A CJK or Hangul character counts as three."""

_SENTENCE_ENDS = tuple(map(ord, "\n.!?。！？।؟။។።"))
_MOST_SENTENCES = 1000
_CONVINCING_RUN = 10
_DENSE = re.compile("[\u3040-\ud7af]")
# CLD2's Scots, Klingon and Pig Latin are nearly always names or broken English.
_NO_ANSWERS = ("un", "xxx", "sco", "tlh", "zzp")
_CURRENT_CODES = {"iw": "he", "jw": "jv"}
_CLD2_NAMES = {code: name.replace("_", " ").title() for name, code in pycld2.LANGUAGES}
# CLD2 calls all text in the Myanmar script Burmese, which does not use Shan's own letters.
_SHAN_LETTERS = re.compile("[\u1075-\u108a]")


@dataclass(frozen=True)
class Languages:
    codes: list[str]
    labels: NDArray[np.int16]
    """For each character, its language's index in `codes`, or -1 if it is no letter of prose."""

    def mask(self, code: str) -> Mask:
        return np.equal(self.labels, self.codes.index(code))

    def sizes(self) -> dict[str, int]:
        """Letters in each language, most first."""
        counts = np.bincount(self.labels + 1, minlength=len(self.codes) + 1)[1:].tolist()
        return dict((+Counter(dict(zip(self.codes, counts, strict=True)))).most_common())


def name_of(code: str) -> str:
    if code == UNDETERMINED:
        return "undetermined"
    name = language_name(code)
    return _CLD2_NAMES.get(code, code) if name == code else name


def identify(text: str, likely: str = UNDETERMINED) -> str:
    """The language of some words. `likely` settles a close call."""
    text = unicodedata.normalize("NFC", text)
    if (
        len(text) < FEWEST_CHARACTERS
        and len(text) + 2 * len(_DENSE.findall(text)) < FEWEST_CHARACTERS
    ):
        return UNDETERMINED
    hint = {"hintLanguage": likely} if likely in _CLD2_NAMES else {}
    reliable, _, ((_, code, *_), *_) = pycld2.detect(text, isPlainText=True, **hint)
    if not reliable or code in _NO_ANSWERS or code.startswith("xx-"):
        return UNDETERMINED
    if code == "my" and len(_SHAN_LETTERS.findall(text)) > len(text) / 20:
        return "shn"
    return str(code)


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
    return Languages([_CURRENT_CODES.get(code, code) for code in indices], labels)


def _cuts(places: Places, sentence_ends: Places) -> Places:
    cuts = np.unique(np.append(np.searchsorted(places, sentence_ends, "right"), 0))
    cuts = cuts[cuts < len(places)]
    return np.append(cuts[:: len(cuts) // _MOST_SENTENCES + 1], len(places))


def _sentence_languages(sentences: list[str], is_main_script: bool) -> list[str]:
    codes = [
        identify(sentence) if is_main_script or not _is_names(sentence) else UNDETERMINED
        for sentence in sentences
    ]
    weights: Counter[str] = Counter()
    for code, sentence in zip(codes, sentences, strict=True):
        weights[code] += len(sentence)
    # Sentences that are too short alone may tell together.
    pairs = zip(codes, sentences, strict=True)
    rest = identify(" ".join(sentence for code, sentence in pairs if code == UNDETERMINED))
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


def _only_long_runs(codes: list[str]) -> list[str]:
    """Amid a language that CLD2 lacks, scattered answers are its relatives; a long run is real."""
    real = {code for code, run in groupby(codes) if len(list(run)) >= _CONVINCING_RUN}
    return [code if code in real else UNDETERMINED for code in codes]


def _is_names(sentence: str) -> bool:
    words = sentence.split()
    return 2 * sum(word[0].isupper() for word in words) > len(words)
