"""Published patterns by which byte-level BPE cuts text into words before it merges."""

from collections.abc import Sequence

import regex

from tokcore.errors import TokcoreError
from tokcore.tokenizer.pipeline import Json

_SAMPLE = 20_000
_STRAY_SHARE = 0.0005

_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_GPT2_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+"


def _by_letters(digits: str, spaces: str = _SPACES) -> str:
    return rf"{_CONTRACTION}|{_LEAD}?\p{{L}}+|{digits}|{_SIGNS}[\r\n]*|{spaces}"


def _by_case(ending: str, digits: str) -> str:
    words = rf"{_LEAD}?{_UPPER}*{_LOWER}+{ending}|{_LEAD}?{_UPPER}+{_LOWER}*{ending}"
    return rf"{words}|{digits}|{_SIGNS}[\r\n/]*|{_SPACES}"


# Written without possessive quantifiers, which tiktoken's and tokenizers' engines read differently.
PATTERNS = {
    "gpt2": rf"{_GPT2_WORDS}| ?\p{{N}}+|{_SIGNS}|\s+(?!\S)|\s+",
    # Each digit cut off, and then GPT-2's pattern, as one expression.
    "smollm": rf"{_GPT2_WORDS}|\p{{N}}|{_SIGNS}|\s+(?![^\s\p{{N}}])|\s+",
    "cl100k_base": _by_letters(r"\p{N}{1,3}", rf"\s+\z|{_SPACES}"),
    "o200k_base": _by_case(f"{_CONTRACTION}?", r"\p{N}{1,3}"),
    "llama3": _by_letters(r"\p{N}{1,3}"),
    "qwen2": _by_letters(r"\p{N}"),
    "tekken": _by_case("", r"\p{N}"),
}
_ALIASES = {"r50k_base": "gpt2", "p50k_base": "gpt2", "llama4": "o200k_base"}


def resolve_pattern(name_or_pattern: str) -> str:
    name = _ALIASES.get(name_or_pattern.lower(), name_or_pattern.lower())
    if name not in PATTERNS and regex.fullmatch(r"[\w-]*", name):
        raise TokcoreError(
            f"{name_or_pattern!r} is no known pattern; "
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
    return pattern in PATTERNS.values()


def byte_level_step(*, use_regex: bool) -> Json:
    return {
        "type": "ByteLevel",
        "add_prefix_space": False,
        "trim_offsets": True,
        "use_regex": use_regex,
    }


def byte_level_pre_tokenizer(pattern: str) -> Json:
    if pattern == PATTERNS["gpt2"]:
        return byte_level_step(use_regex=True)
    cut = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
    return {"type": "Sequence", "pretokenizers": [cut, byte_level_step(use_regex=False)]}
