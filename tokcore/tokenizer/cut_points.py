"""Where a long text can be cut so that its parts give the same ids as the whole.

Parts are encoded on all cores and in little memory, and a doubtful character sends only its own
part to the reference.
"""

import re
import string
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from tokcore.tokenizer.engine import Batch
from tokcore.tokenizer.lowercasing import ACCENT_STEP
from tokcore.tokenizer.patterns import DEEPSEEK_V3_STEPS, is_published, split_patterns
from tokcore.tokenizer.pipeline import Json, Pipeline, steps

Finder = re.Pattern[str] | None
"""Matches the first character after a cut."""

PART_CHARACTERS = 4000

_LETTER = r"[^\W\d_]"
_SPACE_BETWEEN_LETTERS = rf" (?<={_LETTER} )(?={_LETTER})"
_LINE_START = rf"(?<=\S\n){_LETTER}"
_LINE_END = r"\n(?<=[^\s▁]\n)"
_CHINESE_PAUSE = r"[，。](?<=[\u3041-\u3096\u4e00-\u9fa5].)"
_SPACE = re.compile(r"[ \n]")
_SPACE_OR_CHINESE = re.compile(r"[ \n\u4e00-\u9fff]")

PUBLISHED_CUTS = re.compile(f"{_SPACE_BETWEEN_LETTERS}|{_LINE_START}|{_CHINESE_PAUSE}")
"""Every published pattern ends a word at these."""

_BY_CHARACTER = {"Lowercase", "NFC", "NFD", "NFKC", "NFKD", "Nmt", "StripAccents"}
_DROPPING_SPACES = {"BertPreTokenizer", "Whitespace", "WhitespaceSplit"}
_BY_CLASS = {"Digits", "Punctuation"}


def cut_finder(pipeline: Pipeline, spellings: Sequence[str]) -> Finder:
    """None for a pipeline that is not known to allow cuts."""
    ordinary = pipeline.ordinary_added_tokens
    contents = "\0".join(token["content"] for token in ordinary)
    if any(map(_reaches_over_a_space, ordinary)):
        return None
    strips = any(token.get("lstrip") or token.get("rstrip") for token in ordinary)
    is_plain = not strips and not re.search("[，。]", contents)
    patterns = split_patterns(pipeline) if pipeline.spells_text else ()
    if patterns == DEEPSEEK_V3_STEPS or (len(patterns) == 1 and is_published(patterns[0])):
        return PUBLISHED_CUTS if is_plain else re.compile(_SPACE_BETWEEN_LETTERS)
    if pipeline.only_marks_spaces and pipeline.input_steps[0].get("type") == "Replace":
        return _cuts_in_no_token(pipeline, spellings) if is_plain else None
    return _cuts_of_pre_tokenizer(pipeline)


def _reaches_over_a_space(token: Json) -> bool:
    """Whether an added token could take in the space after a word."""
    ends_in_a_sign = token["content"][-1] in string.punctuation
    inner_space = re.search(r"\S\s|\s\S", token["content"])
    return bool(inner_space or (token.get("rstrip") and not ends_in_a_sign))


def _cuts_in_no_token(pipeline: Pipeline, spellings: Sequence[str]) -> Finder:
    """Without a pre-tokenizer, as in Gemma: no merge joins two characters that no token holds."""
    joined = "\t".join(spellings).replace("▁", " ")
    # A word looked up whole, or a run of unknown characters, would reach over a cut.
    if pipeline.model.get("ignore_merges") or not {"▁", "\n", "，", "。"}.issubset(spellings):
        return None
    candidates = (rf" (?<={_LETTER} )", _LINE_END, _CHINESE_PAUSE)
    safe = [each for each in candidates if not re.search(each, joined)]
    return re.compile("|".join(safe)) if safe else None


def _cuts_of_pre_tokenizer(pipeline: Pipeline) -> Finder:
    normalizers, pre_tokenizers = steps(pipeline.normalizer), steps(pipeline.pre_tokenizer)
    kinds = {step.get("type") for step in normalizers if step != ACCENT_STEP}
    while pre_tokenizers and pre_tokenizers[0].get("type") in _BY_CLASS:
        pre_tokenizers = pre_tokenizers[1:]
    if not pre_tokenizers or any(s.get("prepend_scheme") == "first" for s in pre_tokenizers[1:]):
        return None
    drops_spaces = pre_tokenizers[0].get("type") in _DROPPING_SPACES
    if drops_spaces and kinds <= _BY_CHARACTER | {"BertNormalizer"}:
        spaces_chinese = any(step.get("handle_chinese_chars") for step in normalizers)
        all_special = not pipeline.ordinary_added_tokens
        return _SPACE_OR_CHINESE if spaces_chinese and all_special else _SPACE
    if (drops_spaces or _cuts_before_spaces(pre_tokenizers[0])) and all(map(_local, normalizers)):
        return re.compile(_SPACE_BETWEEN_LETTERS)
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


def cut(text: str, finder: Finder) -> list[str]:
    offsets = [0]
    position = PART_CHARACTERS
    while finder and (found := finder.search(text, position)):
        offset = found.start()
        # A few letters normalise to a space, which would join the one that is cut at.
        safe = found[0] != " " or unicodedata.is_normalized("NFKC", text[offset - 1 : offset + 2])
        offsets += [offset] * safe
        position = offset + (PART_CHARACTERS if safe else 1)
    return [text[start:end] for start, end in pairwise([*offsets, len(text)])]


def encode_in_parts(
    texts: Sequence[str], finder: Callable[[], Finder], encode: Callable[[Sequence[str]], Batch]
) -> Batch:
    """`finder` is called only if a text is long."""
    if max(map(len, texts), default=0) <= PART_CHARACTERS:
        return encode(texts)
    parts: list[str] = []
    firsts, cuts = [], finder()
    for text in texts:
        firsts.append(len(parts))
        parts += cut(text, cuts) if len(text) > PART_CHARACTERS else (text,)
    batch = encode(parts)
    return Batch(batch.ids, np.add.reduceat(batch.lengths, firsts))
