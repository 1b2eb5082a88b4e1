"""Changes to a text that keep its meaning, each encoded to find what it really saves."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from math import gcd

import orjson

from tokcore.analysis.sections import Rewrite, Saving
from tokcore.tokenizer import Markers, Split, Tokenizer

LONGEST_ITEMISED = 100_000
"""A longer text is encoded once with all the rewrites, and not once for each."""

_JSON_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_JSON_PARTS = re.compile(rf'{_JSON_STRING}|[^\s"]++')
_JSON_BLOCK = re.compile(
    r"^[\[{](?:[^\n]*+\n[ \t][^\n]*+(?:\n[ \t][^\n]*+)*+\n[\]}]|[^\n]*[\]}])", re.M
)
_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")
_INDENT = re.compile(r"\n( +)(?=\S)")
_INNER_SPACES = re.compile(r"  (?<=\S  ) *+(?=\S)")
_BLANK_LINES = re.compile(r"(\r?\n\r?\n)(?:\r?\n)+")


def minify_json(text: str) -> str:
    """The whole text, or each block or line of it that is JSON. Values stay as they are written."""
    return _each_json(text, lambda json: "".join(_JSON_PARTS.findall(json)))


def unescape_json(text: str) -> str:
    def letters(match: re.Match[str]) -> str:
        return match[0] if match[0] == "\\\\" else str(orjson.loads(f'"{match[0]}"'))

    return _each_json(text, lambda json: _ESCAPES.sub(letters, json)) if "\\u" in text else text


def indent_with_tabs(text: str) -> str:
    widths = list(map(len, _INDENT.findall(text)))
    # A few lines that are aligned to a bracket do not change the step.
    step = 4 if sum(width % 4 == 0 for width in widths) >= 0.9 * len(widths) else gcd(*widths)
    if step < 2:
        return text
    return _INDENT.sub(lambda m: "\n" + "\t" * (len(m[1]) // step) + " " * (len(m[1]) % step), text)


def trim_spaces(text: str) -> str:
    """At the ends of lines, between words, and blank lines past the first."""
    if " \n" in text or " \r" in text or "\t\n" in text or text.endswith(" "):
        text = "\n".join(
            line[:-1].rstrip(" \t") + "\r" if line.endswith("\r") else line.rstrip(" \t")
            for line in text.split("\n")
        )
    if "\n\n\n" in text or "\n\r\n\r" in text:
        text = _BLANK_LINES.sub(r"\1", text)
    return _INNER_SPACES.sub(" ", text)


REWRITES: dict[str, Callable[[str], str]] = {
    "end lines with LF": lambda text: text.replace("\r\n", "\n"),
    "minify JSON": minify_json,
    "write JSON's \\u escapes as characters": unescape_json,
    "indent with tabs": indent_with_tabs,
    "trim spare spaces and blank lines": trim_spaces,
    "normalise to NFC": lambda text: unicodedata.normalize("NFC", text),
}


def rewritten(text: str, steps: Sequence[str]) -> str:
    """The text after the steps of a `Rewrite`."""
    for step in steps:
        text = REWRITES[step](text)
    return text


def try_rewrites(
    text: str, tokenizers: Sequence[Tokenizer], splits: Sequence[Split], markers: Markers
) -> list[Rewrite]:
    """Those that save a token under a tokenizer that keeps the text, the best first."""

    def encoded(steps: list[str], changed: str) -> Rewrite:
        savings = []
        for tokenizer, split in zip(tokenizers, splits, strict=True):
            tokens = len(tokenizer.encode_batch([changed], markers).ids)
            saved = len(split) - tokens
            share = saved / max(len(split), 1)
            savings.append(
                Saving(tokenizer=tokenizer.name, tokens=tokens, saved=saved, share=share)
            )
        return Rewrite(steps=steps, savings=savings)

    def best_saving(rewrite: Rewrite) -> int:
        pairs = zip(rewrite.savings, splits, strict=True)
        return max((saving.saved for saving, split in pairs if not split.loss.lossy), default=0)

    found, steps, together = [], [], text
    for step, rewrite in REWRITES.items():
        if len(text) <= LONGEST_ITEMISED:
            alone = rewrite(text)
            if alone == text or best_saving(result := encoded([step], alone)) <= 0:
                continue
            found.append(result)
        if (changed := rewrite(together)) != together:
            steps, together = [*steps, step], changed
    if len(steps) > 1 or (steps and not found):
        found.append(encoded(steps, together))
    return sorted((each for each in found if best_saving(each) > 0), key=best_saving, reverse=True)


def _each_json(text: str, change: Callable[[str], str]) -> str:
    if text.lstrip().startswith(("{", "[")) and _is_json(text):
        return change(text)
    if "{" not in text and "[" not in text:
        return text
    return _JSON_BLOCK.sub(lambda match: change(match[0]) if _is_json(match[0]) else match[0], text)


def _is_json(text: str) -> bool:
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError:
        return False
    return True
