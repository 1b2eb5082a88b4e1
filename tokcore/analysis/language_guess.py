"""The language of one sentence, or none if the evidence is weak."""

import re
import unicodedata

import numpy as np

from tokcore.analysis.language_model import language_model
from tokcore.analysis.report import UNDETERMINED
from tokcore.languages.names import language_name
from tokcore.util.cancellation import check_cancelled

FEWEST_CHARACTERS = 20
"""Below this, a guess is wrong too often to be given. A CJK or Hangul character counts as three."""

_SENTENCE_CHARACTERS = 200
_LEAST_PROBABILITY = 0.5
_LEAST_FIT = 3.0
"""Minimum lead over the median language, in nats per n-gram. Unknown languages score less."""
_LEAST_ENGLISH_FIT = 2.0
"""Lower, since every language's training text has some English in it."""
_CLOSE_CALL = 0.1
"""The expected language wins if it has at least this share of the best one's probability."""
_DENSE = re.compile("[\u3040-\ud7af]")

# These answers are nearly always a creole or a neighbour that the model lacks.
_NO_ANSWERS = ("zxx", "ext", "gcf", "gcr", "guw", "pcm", "uzs", "bcl")
_USUAL_CODES = {
    "ary": "ar",
    "arz": "ar",
    "hbo": "he",
    "wuu": "zh",
    "yue": "zh",
    "gug": "gn",
    "kik": "ki",
    "sdh": "ckb",
    "dz": "bo",
}
_MORE_NAMES = {"gom": "Konkani", "grc": "Ancient Greek"}

# Languages that the model misses: by their own script, or by what their neighbour never uses.
_BY_SCRIPT = re.compile(
    "(?P<syr>[\u0710-\u074f])|(?P<dv>[\u0780-\u07b1])|(?P<chr>[\u13a0-\u13f5])"
    "|(?P<iu>[\u1401-\u167f])|(?P<sat>[\u1c5a-\u1c7d])|(?P<tzm>[\u2d30-\u2d67])"
)
_EKAVIAN = re.compile(
    r"\b(?:pre|posle|gde|ovde|dve|deo|vreme|uvek|mest[oau]|dec[ae]|čovek|primer|sledeć\w+"
    r"|mesec\w*|nedelj\w+|uspe\w+|predsedni\w+)\b"
)
"""Serbian's forms of common words, which have `je` or `ije` in Bosnian and Croatian."""
_NEIGHBOURS = {
    "bs": ("sr", _EKAVIAN, 1 / 700),
    "hr": ("sr", _EKAVIAN, 1 / 700),
    "my": ("shn", re.compile("[\u1075-\u108a]"), 1 / 20),
    "am": ("ti", re.compile("[ኣቐ-ቝኸ-ዅ]"), 1 / 70),
    "he": ("yi", re.compile(r"[װױײ]|\b(?:און|פון|איז|דער|מיט)\b"), 1 / 250),
    "ur": ("ks", re.compile("[ٲٳۄؠٕٚٛ]"), 1 / 70),
    "bo": ("dz", re.compile("ཨིན|ཚུ(?![\u0f40-\u0fbc])|འབད|སྦེ"), 1 / 250),
    "ps": ("sd", re.compile("[ٻڀٺٽٿڃڄڇڌڍڊڏڙڦڪڱڳڻ]"), 1 / 50),
    "tl": ("ceb", re.compile(r"\bug\b|\busa ka\b"), 1 / 250),
}
"""For each guess: a similar language, its telltale signs, and their minimum rate per character."""


def name_of(code: str) -> str:
    if code == UNDETERMINED:
        return "undetermined"
    return _MORE_NAMES.get(code) or language_name(code)


def identify(text: str, likely: str = UNDETERMINED, limit: int = _SENTENCE_CHARACTERS) -> str:
    """From the first `limit` characters of some words. `likely` settles a close call."""
    check_cancelled()
    text = unicodedata.normalize("NFC", text[:limit]).strip()
    if len(text) + 2 * len(_DENSE.findall(text[:FEWEST_CHARACTERS])) < FEWEST_CHARACTERS:
        return UNDETERMINED
    if script := _BY_SCRIPT.match(text):
        return str(script.lastgroup)
    model, data = language_model(), (text.lower() if text.isupper() else text).encode()
    scores, weight = model.score(data)
    best = scores.max()
    least_fit = _LEAST_ENGLISH_FIT if model.codes[scores.argmax()] == "en" else _LEAST_FIT
    if not weight or best - np.sort(scores)[len(scores) // 2] < least_fit * weight:
        return UNDETERMINED
    # The temperature with which py3langid calibrates its probabilities.
    odds = np.exp((scores - best) / len(data) ** 0.5)
    shares: dict[str, float] = {}
    for column in np.flatnonzero(odds > 0.01):
        code = str(model.codes[column])
        code = _USUAL_CODES.get(code, code)
        shares[code] = shares.get(code, 0) + float(odds[column])
    code = max(shares, key=shares.__getitem__)
    if code in _NEIGHBOURS:
        other, signs, least = _NEIGHBOURS[code]
        if len(signs.findall(text)) > least * len(text):
            return other
        if other == likely:
            return UNDETERMINED
    if shares.get(likely, 0) >= _CLOSE_CALL * shares[code]:
        return likely
    is_sure = shares[code] >= _LEAST_PROBABILITY * odds.sum() and code not in _NO_ANSWERS
    return code if is_sure else UNDETERMINED
