"""Where a long text can be cut so that its parts give the same ids as the whole.

`tokenizers` encodes parts on all cores, and in a small share of the memory.
"""

import re
import unicodedata
from itertools import pairwise

from tokcore.tokenizer.patterns import is_published
from tokcore.tokenizer.pipeline import Json, Pipeline, steps

PART_CHARACTERS = 4000

_SPACE_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d_]) (?=[^\W\d_])")
_SPACE = re.compile(r"[ \n]")
_SPACE_OR_CHINESE = re.compile(r"[ \n\u4e00-\u9fff]")

_BY_CHARACTER = {"Lowercase", "NFC", "NFD", "NFKC", "NFKD", "Nmt", "StripAccents"}
_DROPPING_SPACES = {"BertPreTokenizer", "Whitespace", "WhitespaceSplit"}
_BY_CLASS = {"Digits", "Punctuation"}


def cut_finder(pipeline: Pipeline) -> re.Pattern[str] | None:
    """Finds the places, for pipelines that are known to allow it."""
    for token in pipeline.added_tokens:
        reaches_over = token.get("rstrip") or re.search(r"\S\s|\s\S", token["content"])
        if reaches_over and not token.get("special"):
            return None
    normalizers, pre_tokenizers = steps(pipeline.normalizer), steps(pipeline.pre_tokenizer)
    kinds = {step.get("type") for step in normalizers}
    while pre_tokenizers and pre_tokenizers[0].get("type") in _BY_CLASS:
        pre_tokenizers = pre_tokenizers[1:]
    if not pre_tokenizers or any(s.get("prepend_scheme") == "first" for s in pre_tokenizers[1:]):
        return None
    drops_spaces = pre_tokenizers[0].get("type") in _DROPPING_SPACES
    if drops_spaces and kinds <= _BY_CHARACTER | {"BertNormalizer"}:
        spaces_chinese = any(step.get("handle_chinese_chars") for step in normalizers)
        all_special = all(token.get("special") for token in pipeline.added_tokens)
        return _SPACE_OR_CHINESE if spaces_chinese and all_special else _SPACE
    if (drops_spaces or _cuts_before_spaces(pre_tokenizers[0])) and all(map(_local, normalizers)):
        return _SPACE_BETWEEN_LETTERS
    return None


def _local(normalizer: Json) -> bool:
    if normalizer.get("type") == "Replace":
        return bool(normalizer["pattern"] == {"Regex": " {2,}"})
    return normalizer.get("type") in _BY_CHARACTER | {"Precompiled"}


def _cuts_before_spaces(step: Json) -> bool:
    match step.get("type"):
        case "ByteLevel":
            return bool(step.get("use_regex", True))
        case "Metaspace":
            return bool(step.get("split", True))
        case "Split":
            return step["behavior"] == "Isolated" and is_published(step["pattern"].get("Regex", ""))
    return False


def cut(text: str, finder: re.Pattern[str] | None) -> list[tuple[int, str]]:
    """The text's parts, each with the place where it starts."""
    places = [0]
    position = PART_CHARACTERS
    while finder and (found := finder.search(text, position)):
        place = found.start()
        # A few letters normalise to a space, which would join the one that is cut at.
        safe = unicodedata.is_normalized("NFKC", text[place - 1 : place + 2])
        places += [place] * safe
        position = place + (PART_CHARACTERS if safe else 1)
    return [(start, text[start:end]) for start, end in pairwise([*places, len(text)])]
