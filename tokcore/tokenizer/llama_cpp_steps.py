"""The split steps of llama.cpp's pre-tokenizers, written for the regex engine of `tokenizers`.

Each gives the pieces that llama.cpp gives, also where llama.cpp only approximates a model's own
pattern. The source is `llm_tokenizer_bpe` in llama-vocab.cpp, with the splitters in unicode.cpp.
"""

from tokcore.tokenizer.patterns import (
    CONTRACTION,
    DEEPSEEK_V3_STEPS,
    LEAD,
    LLAMA_CPP_PATTERNS,
    PATTERNS,
    SIGNS,
    SPACES,
    THREES_FROM_THE_RIGHT,
    by_case,
    by_letters,
    letter_or_mark_except,
    split_step,
)
from tokcore.tokenizer.pipeline import Json

_GPT2, _QWEN2 = PATTERNS["gpt2"], PATTERNS["qwen2"]
_DIGIT, _DIGITS, _UP_TO_THREE, _THREE = r"\p{N}", r"\p{N}+", r"\p{N}{1,3}", "[0-9][0-9][0-9]"
_ASCII_THREES_FROM_THE_RIGHT = "[0-9]{3}(?=(?:[0-9]{3})*(?![0-9]))"
_LINES = r"[^\n]+|\n+"
_BLOOM = r" ?[^(\s|.,!?…。，、।۔،)]+"
# llama.cpp reads \p{Lu}, \p{Ll} and the like as \p{L}, so these words ignore case.
_CASELESS_WORDS = rf"{LEAD}?[\p{{L}}\p{{M}}]+{CONTRACTION}?"
_CHINESE_AND_KANA, _DEEPSEEK_V3_WORDS = DEEPSEEK_V3_STEPS[1:]
_HAN = "\u4e00-\u9fff\u3400-\u4dbf\U00020000-\U0002a6df\U0002a700-\U0002ebef\uf900-\ufaff"
_HAN += "\U0002f800-\U0002fa1f"
# In llama.cpp, a range never matches white space.
_DEEPSEEK_ASIAN = "[\u0800-\u9fa5\uac00-\ud7ff&&\\S]+"
_DEEPSEEK_PUNCTUATION = "\\s?[!-/:-~\uff01-\uff0f\uff1a-\uff5e\u2018-\u201f\u3001\u3002]+"
_DEEPSEEK_CASED = (
    "\\s?[A-Za-z\xb5\xc0-\xd6\xd8-\xf6\xf8-\u01ba\u01bc-\u01bf\u01c4-\u0293\u0295-\u02af"
    "\u0370-\u0373\u0376\u0377\u037b-\u037d\u037f\u0386\u0388-\u038a\u038c\u038e-\u03a1"
    "\u03a3-\u03f5\u03f7-\u0481\u048a-\u052f\u0531-\u0556\u10a0-\u10c5\u13a0-\u13f5\u13f8-\u13fd"
    "\u1c90-\u1cba\u1cbd-\u1cbf\u1d00-\u1d2b\u1d6b-\u1d77\u1d79-\u1d9a\u1e00-\u1f15\u1f18-\u1f1d"
    "\u1f20-\u1f45\u1f48-\u1f4d\u1f50-\u1f57\u1f59\u1f5b\u1f5d\u1f5f-\u1f7d\u1f80-\u1fb4"
    "\u1fb6-\u1fbc\u1fbe\u1fc2-\u1fc4\u1fc6-\u1fcc\u1fd0-\u1fd3\u1fd6-\u1fdb\u1fe0-\u1fec"
    "\u1ff2-\u1ff4\u1ff6-\u1ffc\u2102\u2107\u210a-\u2113\u2115\u2119-\u211d\u2124\u2126\u2128"
    "\u212a-\u212d\u212f-\u2134\u2139\u213c-\u213f\u2145-\u2149\u214e\u2183\u2184\u2c00-\u2c7b"
    "\u2c7e-\u2ce4\u2ceb-\u2cee\u2cf2\u2cf3\ua640-\ua66d\ua680-\ua69b\ua722-\ua76f\ua771-\ua787"
    "\ua78b-\ua78e\uab70-\uabbf\ufb00-\ufb06\ufb13-\ufb17\uff21-\uff3a\uff41-\uff5a"
    "\U00010400-\U0001044f\U000104b0-\U000104d3\U000104d8-\U000104fb\U00010c80-\U00010cb2"
    "\U00010cc0-\U00010cf2\U000118a0-\U000118df\U0001e900-\U0001e943]+"
)
_YOUTU_ASIAN = (
    "[\uac00-\ud7a3\u3131-\u318e]+"
    "|[\uff01\u2026\u201c\u201d\u2018\u2019\u2014\uff1a\uff1b\uff0c\u3001-\u303f\ufe30-\ufe4f]+"
    f"|[\u3105-\u312f]+|{_CHINESE_AND_KANA}"
)
_AFMOE_ASIAN = (
    "[\u3400-\u4dbf\u4e00-\ud7ff\ue000-\ufaff\u3040-\u30ff\uff65-\uff9f\u2f00-\u2fdf\u0e40-\u0eff"
    "\u1780-\u17ff\u1000-\u109f\u1100-\u11ff]+"
)
_HALVING_SPACES = "".join(rf"\s{{{2**power}}}(?!\S)|" for power in range(9, 1, -1))

# llama.cpp's own code for groups of digits leaves the first group joined to the text before it.
_GROUPED_DIGITS = split_step(THREES_FROM_THE_RIGHT, "MergedWithPrevious")

_STEPS: dict[str, list[str | Json]] = {
    "default": [r"[\p{P}$+<=>^~|]+", _GPT2, _DIGITS, _THREE],
    **{name: [PATTERNS[name]] for name in ("gpt2", "smollm", "llama3", "qwen2", "qwen35")},
    **{name: [pattern] for name, pattern in LLAMA_CPP_PATTERNS.items()},
    "afmoe": [_GROUPED_DIGITS, _AFMOE_ASIAN, _DEEPSEEK_V3_WORDS],
    "bailingmoe": [by_letters(_DIGIT, r"\s*[\r\n]|\s+(?!\S)|\s+")],
    "bloom": [_BLOOM],
    "chameleon": [
        "<sentinel:[0-9]+>",
        "IMGIMG[A-I]{1,4}Z",
        r"[\t\n]|    |  ",
        _DIGIT,
        r"[\p{P}!-/:-@\[-`{-~]",
        _GPT2,
    ],
    "deepseek-coder": [r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _DEEPSEEK_ASIAN, _DIGIT],
    "deepseek-llm": [
        r"[\r\n]",
        _DEEPSEEK_CASED,
        _DEEPSEEK_PUNCTUATION,
        r"(?<!\s)\s+\z",
        _DEEPSEEK_ASIAN,
        _DIGITS,
    ],
    "deepseek-v3": [*DEEPSEEK_V3_STEPS],
    "exaone-moe": [
        rf"{CONTRACTION}|{LEAD}?\p{{L}}(?:[\p{{L}}\p{{M}}]| (?=\p{{L}}))*|\p{{N}}"
        rf"|{SIGNS}[\r\n/]?|\s*[\r\n]|\s+(?!\S)|\s+"
    ],
    "falcon": [r"[\p{P}$+<=>^~|`]+", _GPT2, _THREE],
    "flint": [
        _UP_TO_THREE,
        _CHINESE_AND_KANA,
        rf"{_CASELESS_WORDS}| ?[\p{{P}}\p{{S}}]+[\r\n]*|{SPACES}",
    ],
    "jais-2": [by_letters(_UP_TO_THREE, rf"\s*[\r\n]+|{_HALVING_SPACES}\s{{1,2}}(?!\S)|\s")],
    "k2-horizon": [by_letters(_UP_TO_THREE, letter="[\\p{L}\\p{M}\u200c\u200d]")],
    "kimi-k2": [
        rf"[{_HAN}]+|{LEAD}?[^\P{{L}}{_HAN}]+{CONTRACTION}?|{_UP_TO_THREE}|{SIGNS}[\r\n]*|{SPACES}"
    ],
    "laguna": [_LINES, _QWEN2],
    "lines": [_LINES],
    "minicpm5": [_UP_TO_THREE, by_letters(_DIGITS)],
    "seed-coder": [rf"{CONTRACTION}|{LEAD}?\p{{L}}+|\p{{N}}|{SIGNS}|{SPACES}"],
    "soprano": [_DIGIT, r"\s+|[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+"],
    "spark2_5": [
        _UP_TO_THREE,
        _CHINESE_AND_KANA,
        _DEEPSEEK_V3_WORDS.replace("[\r\n]*|\\s*[\r\n]+", "|[\r\n]"),
        _DIGIT,
    ],
    "superbpe": [_DIGITS, split_step(_ASCII_THREES_FROM_THE_RIGHT, "MergedWithNext")],
    "tekken-num3": [
        by_case("", THREES_FROM_THE_RIGHT, *map(letter_or_mark_except, ("a-z", "A-Z")))
    ],
    "tiny_aya": [_GROUPED_DIGITS, rf"{_CASELESS_WORDS}|{_UP_TO_THREE}|{SIGNS}[\r\n/]*|{SPACES}"],
    "ufakzeka": [_QWEN2.removeprefix(f"{CONTRACTION}|")],
    "viking": [_BLOOM, _DIGIT],
    "whitespace": [r"\S+"],
    "youtu": [_YOUTU_ASIAN, rf"{_CASELESS_WORDS}|{_DIGIT}|{SIGNS}[\r\n/]*|{SPACES}"],
    "zonos3": [r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)"],
}

SPLIT_STEPS = {
    name: [split_step(step) if isinstance(step, str) else step for step in listed]
    for name, listed in _STEPS.items()
}

STRIPPED_MARKS = "[\\p{M}\u1161-\u11ff]"
"""To strip accents, llama.cpp drops every mark and keeps only a Hangul syllable's first letter."""

SAFE_PATTERNS = {STRIPPED_MARKS} | {
    pattern
    for listed in SPLIT_STEPS.values()
    for pattern in (step["pattern"]["Regex"] for step in listed)
    if "{3})*" not in pattern
}
"""Those that need no isolation. Grouping digits from the right takes quadratic time."""
