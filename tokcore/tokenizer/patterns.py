"""Published patterns by which byte-level BPE cuts text into words before it merges."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from tokcore.errors import TokcoreError
from tokcore.tokenizer.pipeline import Json, Pipeline, steps

_SAMPLE = 20_000
_STRAY_SHARE = 0.0005

CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
LEAD = r"[^\r\n\p{L}\p{N}]"
SIGNS = r" ?[^\s\p{L}\p{N}]+"
SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_GPT2_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+"


def by_letters(digits: str, spaces: str = SPACES, letter: str = r"\p{L}") -> str:
    """A pattern like GPT-4's, in which a word is a run of letters."""
    return rf"{CONTRACTION}|{LEAD}?{letter}+|{digits}|{SIGNS}[\r\n]*|{spaces}"


def by_case(
    ending: str, digits: str, upper: str = _UPPER, lower: str = _LOWER, after_signs: str = r"\r\n/"
) -> str:
    """A pattern like GPT-4o's, in which a capital after a small letter starts a new word."""
    words = rf"{LEAD}?{upper}*{lower}+{ending}|{LEAD}?{upper}+{lower}*{ending}"
    return rf"{words}|{digits}|{SIGNS}[{after_signs}]*|{SPACES}"


def letter_or_mark_except(excluded: str) -> str:
    """Written as a negated class, since regex engines differ in their syntax for intersections."""
    return rf"[^{excluded}\p{{N}}\p{{P}}\p{{S}}\p{{Z}}\p{{C}}]"


def _kimi(upper: str, lower: str) -> str:
    return r"[\p{Han}]+|" + by_case(f"{CONTRACTION}?", r"\p{N}{1,3}", upper, lower, r"\r\n")


# Written without possessive quantifiers, which tiktoken's and tokenizers' engines read differently.
PATTERNS = {
    "gpt2": rf"{_GPT2_WORDS}| ?\p{{N}}+|{SIGNS}|\s+(?!\S)|\s+",
    # Each digit cut off, and then GPT-2's pattern, as one expression.
    "smollm": rf"{_GPT2_WORDS}|\p{{N}}|{SIGNS}|\s+(?![^\s\p{{N}}])|\s+",
    "cl100k_base": by_letters(r"\p{N}{1,3}", rf"\s+\z|{SPACES}"),
    "o200k_base": by_case(f"{CONTRACTION}?", r"\p{N}{1,3}"),
    "llama3": by_letters(r"\p{N}{1,3}"),
    "qwen2": by_letters(r"\p{N}"),
    "qwen35": rf"{CONTRACTION}|{LEAD}?[\p{{L}}\p{{M}}]+|\p{{N}}"
    rf"| ?[^\s\p{{L}}\p{{M}}\p{{N}}]+[\r\n]*|{SPACES}",
    "tekken": by_case("", r"\p{N}"),
    "kimi": _kimi(
        letter_or_mark_except(r"\p{Han}\p{Ll}"), letter_or_mark_except(r"\p{Han}\p{Lu}\p{Lt}")
    ),
}
_ALIASES = {
    "r50k_base": "gpt2",
    "p50k_base": "gpt2",
    "llama4": "o200k_base",
    "gpt-oss": "o200k_base",
    "o200k_harmony": "o200k_base",
    "glm4": "llama3",
    "qwen": "qwen2",
    "qwen3": "qwen2",
    "kimi-k2": "kimi",
    "kimi_k2": "kimi",
}

LLAMA_CPP_PATTERNS = {
    "gpt-4o": by_case(
        f"{CONTRACTION}?", r"\p{N}{1,3}", letter_or_mark_except("a-z"), letter_or_mark_except("A-Z")
    ),
    "tekken": by_case("", r"\p{N}", letter_or_mark_except("a-z"), letter_or_mark_except("A-Z")),
}
"""llama.cpp's versions of two patterns. They see case in ASCII letters only."""

DEEPSEEK_V3_STEPS = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+"""
    "|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+| ?[\\p{P}\\p{S}]+[\r\n]*"
    "|\\s*[\r\n]+|\\s+(?!\\S)|\\s+",
)
"""Applied one after another, and spelt as in DeepSeek's tokenizer.json."""

THREES_FROM_THE_RIGHT = r"\p{N}{1,3}(?=(?:\p{N}{3})*(?!\p{N}))"
"""Groups digits as in 1,234,567. It takes quadratic time in the length of a number."""

_PUBLISHED = {
    *PATTERNS.values(),
    # Mistral Large 4's.
    by_case("", rf"{THREES_FROM_THE_RIGHT}|\p{{N}}{{1,2}}"),
    *LLAMA_CPP_PATTERNS.values(),
    # Kimi's, as Moonshot spells it.
    _kimi(*(rf"{letters[:-1]}&&[^\p{{Han}}]]" for letters in (_UPPER, _LOWER))),
}
# Parts of patterns, each with the spelling that `PATTERNS` uses.
_RESPELT = {
    r"\p{N}{1}": r"\p{N}",
    r"'(?i:[sdmt]|ll|ve|re)": CONTRACTION,
    r"'(?:[sdmt]|ll|ve|re)": r"'s|'t|'re|'ve|'m|'ll|'d",
    "\r": r"\r",
    "\n": r"\n",
}


def resolve_pattern(name_or_pattern: str) -> str:
    name = _ALIASES.get(name_or_pattern.lower(), name_or_pattern.lower())
    if name not in PATTERNS and regex.fullmatch(r"[\w-]*", name):
        raise TokcoreError(
            f"{name_or_pattern!r} is not a known pattern; "
            f"use one of {', '.join(PATTERNS)}, or a regular expression."
        )
    return PATTERNS.get(name, name_or_pattern)


def fitting_patterns(tokens: Sequence[bytes]) -> list[str]:
    """The patterns that could have made these tokens: no token spans one of a pattern's cuts."""
    sample = [token.decode(errors="replace") for token in tokens[:: len(tokens) // _SAMPLE + 1]]
    texts = [text for text in sample if "\ufffd" not in text]
    # A few are steps on the way to a contraction, such as `'l`, and are cut when alone.
    texts = [text for text in texts if "'" not in text]
    whole = {name: regex.compile(pattern).fullmatch for name, pattern in PATTERNS.items()}
    return [
        name
        for name in PATTERNS
        if sum(not whole[name](text) for text in texts) <= len(texts) * _STRAY_SHARE
    ]


def is_published(pattern: str) -> bool:
    """Whether it is a known pattern that covers any text and splits between a word and a space."""
    return pattern in _PUBLISHED


def byte_level_step(*, use_regex: bool) -> Json:
    return {
        "type": "ByteLevel",
        "add_prefix_space": False,
        "trim_offsets": True,
        "use_regex": use_regex,
    }


def split_step(pattern: str, behavior: str = "Isolated") -> Json:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": behavior, "invert": False}


def byte_level_pre_tokenizer(pattern: str) -> Json:
    if pattern == PATTERNS["gpt2"]:
        return byte_level_step(use_regex=True)
    cuts = [split_step(pattern), byte_level_step(use_regex=False)]
    return {"type": "Sequence", "pretokenizers": cuts}


def with_usual_splits(pipeline: Pipeline) -> Pipeline:
    """The same pipeline, with each published pattern's step written as `split_step` writes it."""
    cuts = steps(pipeline.pre_tokenizer)
    if (usual := list(map(_usual_split, cuts))) == cuts:
        return pipeline
    return replace(pipeline, pre_tokenizer={"type": "Sequence", "pretokenizers": usual})


def _usual_split(step: Json) -> Json:
    if step.get("type") != "Split" or "Regex" not in step["pattern"]:
        return step
    pattern = step["pattern"]["Regex"]
    for spelling, usual in _RESPELT.items():
        pattern = pattern.replace(spelling, usual)
    if not is_published(pattern):
        return step
    # These patterns match all of any text, so removing what they do not match removes nothing.
    keeps_matches = step["behavior"] == "Isolated" or (
        step["behavior"] == "Removed" and step.get("invert")
    )
    return split_step(pattern) if keeps_matches else step


def split_patterns(pipeline: Pipeline) -> tuple[str, ...]:
    """The patterns that do all of a byte-level pipeline's pre-tokenizing; else none."""
    *cuts, last = steps(pipeline.pre_tokenizer) or [{}]
    if last.get("type") != "ByteLevel":
        return ()
    if last.get("use_regex", True):
        if cuts == [{"type": "Digits", "individual_digits": True}]:
            return (PATTERNS["smollm"],)
        return () if cuts else (PATTERNS["gpt2"],)
    patterns = tuple(step.get("pattern", {}).get("Regex", "") for step in cuts)
    return patterns if cuts == list(map(split_step, patterns)) else ()
