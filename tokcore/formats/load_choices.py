"""Settings that the files do not specify: given by the user, inferred, or asked for."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from tokcore.tokenizer import Choice, LoadOptions
from tokcore.tokenizer.patterns import PATTERNS

_CAPITALS_SHARE = 0.1
_MARKER = re.compile(r"\[[^\[\]]+\]|<[^<>]+>")


def pattern_choice(
    options: LoadOptions,
    shown: tuple[str, str] | None,
    unknown: str = "the file does not say how text is cut into words",
) -> Choice:
    """`shown` is the inferred pattern's name, and the evidence for it."""
    names = tuple(PATTERNS)
    pattern, reason = (options.pattern, "you chose it") if options.pattern else shown or ("", "")
    if pattern:
        return Choice("pattern", pattern, f"Split pattern: {pattern}, since {reason}.", names)
    question = f"Choose a split pattern, since {unknown}."
    return Choice("pattern", None, question, names)


def lowercase_choice(options: LoadOptions, configured: object, tokens: Collection[str]) -> Choice:
    if options.lowercase is not None:
        lowercase, reason = options.lowercase, "you chose that"
    elif isinstance(configured, bool):
        lowercase, reason = configured, "the config says so"
    elif cased := [t for t in tokens if t.lower() != t.upper() and not _MARKER.fullmatch(t)]:
        lowercase = sum(token != token.lower() for token in cased) < _CAPITALS_SHARE * len(cased)
        reason = f"the vocabulary has {'almost no capitals' if lowercase else 'capitals'}"
    else:
        # Cased letters are unknown either way; but lower-casing also takes kana and Hangul apart.
        lowercase = unicodedata.is_normalized("NFD", "".join(tokens))
        reason = f"no token has case, and {'none' if lowercase else 'some'} would lose a mark"
    done = "Text is lower-cased" if lowercase else "Text keeps its case"
    return Choice("lowercase", lowercase, f"{done}, since {reason}.", (True, False))


def refusal_of(choices: Sequence[Choice]) -> str | None:
    return next((choice.reason for choice in choices if choice.value is None), None)
