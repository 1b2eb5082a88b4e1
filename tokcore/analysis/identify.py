"""Which language each letter of a text is in, by CLD2, one script and one sentence at a time."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pycld2
from numpy.typing import NDArray

from tokcore.analysis.anatomy import EMOJI, Anatomy, Mask, Places, among
from tokcore.analysis.sections import UNDETERMINED
from tokcore.languages.names import language_name

FEWEST_BYTES = 20
"""Below this much text in a script, a guess is wrong too often to be given."""

_SENTENCE_ENDS = tuple(map(ord, "\n.!?。！？।؟။។።"))
_MOST_SENTENCES = 2000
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
    if len(text) < FEWEST_BYTES and len(text.encode()) < FEWEST_BYTES:
        return UNDETERMINED
    hint = {"hintLanguage": likely} if likely in _CLD2_NAMES else {}
    reliable, _, ((_, code, *_), *_) = pycld2.detect(text, isPlainText=True, **hint)
    if not reliable or code in ("un", "xxx") or code.startswith("xx-"):
        return UNDETERMINED
    if code == "my" and len(_SHAN_LETTERS.findall(text)) > len(text) / 20:
        return "shn"
    return str(code)


def find_languages(anatomy: Anatomy, prose: Mask) -> Languages:
    """`prose` marks the letters to be identified."""
    labels = np.full(len(prose), -1, dtype=np.int16)
    indices: dict[str, int] = {}
    ends = np.flatnonzero(among(anatomy.points, _SENTENCE_ENDS))
    for script in np.flatnonzero(anatomy.group_sizes[:EMOJI]):
        words, places = anatomy.only(prose & (anatomy.groups == script))
        cuts = _cuts(places, ends)
        codes = _sentence_languages([words[start:end] for start, end in pairwise(cuts.tolist())])
        numbers = np.array([indices.setdefault(code, len(indices)) for code in codes], np.int16)
        own = prose[places] & (anatomy.groups[places] == script)
        labels[places[own]] = np.repeat(numbers, np.diff(cuts))[own]
    return Languages([_CURRENT_CODES.get(code, code) for code in indices], labels)


def _cuts(places: Places, sentence_ends: Places) -> Places:
    cuts = np.unique(np.append(np.searchsorted(places, sentence_ends, "right"), 0))
    cuts = cuts[cuts < len(places)]
    return np.append(cuts[:: len(cuts) // _MOST_SENTENCES + 1], len(places))


def _sentence_languages(sentences: list[str]) -> list[str]:
    codes = [identify(sentence) for sentence in sentences]
    weights: Counter[str] = Counter()
    for code, sentence in zip(codes, sentences, strict=True):
        weights[code] += len(sentence)
    unplaced = " ".join(s for code, s in zip(codes, sentences, strict=True) if code == UNDETERMINED)
    # Sentences that are too short alone may tell together.
    rest = identify(unplaced)
    weights[rest] += weights.pop(UNDETERMINED, 0)
    main = max(weights, key=weights.__getitem__)
    rest = main if rest == UNDETERMINED else identify(unplaced, main)

    def settled(code: str, sentence: str) -> str:
        # A lone sentence is easily taken for a close relative of the language around it.
        second = code if code in (main, UNDETERMINED) else identify(sentence, main)
        return rest if second == UNDETERMINED else second

    return list(map(settled, codes, sentences))
