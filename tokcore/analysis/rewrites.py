"""Changes to a text that keep its meaning, each encoded to measure its saving."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import gcd
from operator import methodcaller

import orjson

from tokcore.analysis.json_blocks import JSON_STRING, each_json
from tokcore.analysis.payload_formats import as_csv, as_yaml
from tokcore.analysis.report import Rewrite, Saving
from tokcore.analysis.text_blocks import blocks
from tokcore.tokenizer import CountedText, Markers, TokenCounter
from tokcore.util.cancellation import CancellableThreads

LONGEST_ITEMISED = 100_000
"""A longer text is encoded once with all the rewrites, and not once for each."""
LEAST_CHANGE = 0.002
"""Such a text is not encoded again if the rewrites shorten it by less than this share."""

_JSON_PARTS = re.compile(rf'{JSON_STRING}|[^\s"]++')
_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")
_INDENT = re.compile(r"\n( +)(?=\S)")
_YAML_LINE = re.compile(r"\n ++(?:- |[\w.-]++:(?: |\r?$))", re.MULTILINE)
_INNER_SPACES = re.compile(r"  (?<=\S  ) *+(?=\S)")
_QUOTED_OR_SPACES = re.compile(
    rf"""("(?<!\\")(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|{_INNER_SPACES.pattern}"""
)
_BLANK_LINES = re.compile(r"(\r?\n\r?\n)(?:\r?\n)+")


def minify_json(text: str) -> str:
    """The whole text, or each block or line of it that is JSON. Values stay as they are written."""
    return each_json(text, lambda json: "".join(map(_without_layout, blocks(json))))


def _without_layout(lines: str) -> str:
    return "".join(_JSON_PARTS.findall(lines))


def unescape_json(text: str) -> str:
    def letters(match: re.Match[str]) -> str:
        return match[0] if match[0] == "\\\\" else str(orjson.loads(f'"{match[0]}"'))

    return each_json(text, lambda json: _ESCAPES.sub(letters, json)) if "\\u" in text else text


def indent_with_tabs(text: str) -> str:
    parts = _INDENT.split(text)
    widths = list(map(len, parts[1::2]))
    # A few lines that are aligned to a bracket do not change the step.
    step = 4 if sum(width % 4 == 0 for width in widths) >= 0.9 * len(widths) else gcd(*widths)
    # YAML does not allow tabs.
    if step < 2 or 2 * len(_YAML_LINE.findall(text)) >= len(widths):
        return text
    tabbed = {width: "\n" + "\t" * (width // step) + " " * (width % step) for width in set(widths)}
    parts[1::2] = map(tabbed.__getitem__, widths)
    return "".join(parts)


def trim_spaces(text: str) -> str:
    """At the ends of lines, between words outside quotes, and blank lines past the first."""
    for end in ("\r\n", "\n"):
        if f" {end}" in text or f"\t{end}" in text:
            text = end.join(map(methodcaller("rstrip", " \t"), text.split(end)))
    if "\n\n\n" in text or "\n\r\n\r" in text:
        text = _BLANK_LINES.sub(r"\1", text)
    return "".join(map(_single_spaced, blocks(text))).rstrip(" \t")


def _single_spaced(lines: str) -> str:
    if not _INNER_SPACES.search(lines):
        return lines
    squeeze = partial(_QUOTED_OR_SPACES.sub, lambda match: match[1] or " ")
    return "\n".join([squeeze(x) if "  " in x.lstrip(" ") else x for x in lines.split("\n")])


REWRITES: dict[str, Callable[[str], str]] = {
    "end lines with LF": lambda text: text.replace("\r\n", "\n"),
    "minify JSON": minify_json,
    "write JSON's \\u escapes as characters": unescape_json,
    "indent with tabs": indent_with_tabs,
    "trim spare spaces and blank lines": trim_spaces,
    "normalise to NFC": lambda text: "".join(unicodedata.normalize("NFC", b) for b in blocks(text)),
}
FORMATS: dict[str, Callable[[str], str]] = {
    "write JSON as YAML": as_yaml,
    "write JSON as CSV": as_csv,
}
"""Alternatives to JSON. They are measured alone, since other rewrites could change their data."""


def rewritten(text: str, steps: Sequence[str]) -> str:
    """The text after the steps of a `Rewrite`."""
    for step in steps:
        text = (REWRITES | FORMATS)[step](text)
    return text


def try_rewrites(
    text: str, tokenizers: Sequence[TokenCounter], splits: Sequence[CountedText], markers: Markers
) -> list[Rewrite]:
    """Those that save a token under a tokenizer that keeps the text, the best first."""

    def encoded(steps: list[str], changed: str) -> Rewrite:
        def saving(tokenizer: TokenCounter, split: CountedText) -> Saving:
            return measured_saving(tokenizer, [changed], markers, len(split), split.loss.lossy)

        with CancellableThreads(None if is_long else 1) as pool:
            return Rewrite(steps=steps, savings=list(pool.map(saving, tokenizers, splits)))

    is_long = len(text) > LONGEST_ITEMISED
    found: list[Rewrite] = []
    steps, together = [], text
    for step, rewrite in REWRITES.items():
        if not is_long:
            alone = rewrite(text)
            if alone == text or not _helps(result := encoded([step], alone)):
                continue
            found.append(result)
        if (changed := rewrite(together)) != together:
            steps.append(step)
            together = changed
    if len(together) < len(text) * (1 - LEAST_CHANGE) if is_long else len(steps) > 1:
        found.append(encoded(steps, together))
    for step, convert in FORMATS.items():
        if (changed := convert(text)) != text:
            found.append(encoded([step], changed))
    return best_first(found)


def measured_saving(
    tokenizer: TokenCounter, changed: Sequence[str], markers: Markers, before: int, lossy: bool
) -> Saving:
    """`before` and `lossy` describe the texts as they were."""
    tokens, loss = tokenizer.count_with_loss(changed, markers)
    return Saving(
        tokenizer=tokenizer.name,
        tokens=tokens,
        saved=before - tokens,
        share=(before - tokens) / max(before, 1),
        lossy=lossy or loss.lossy,
    )


def best_first(rewrites: Iterable[Rewrite]) -> list[Rewrite]:
    """Without those that save nothing."""
    return sorted(filter(_helps, rewrites), key=lambda rewrite: -sum(_real_savings(rewrite)))


def _real_savings(rewrite: Rewrite) -> list[int]:
    return [saving.saved for saving in rewrite.savings if not saving.lossy]


def _helps(rewrite: Rewrite) -> bool:
    return max(_real_savings(rewrite), default=0) > 0
