"""Finding the JSON in a text."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain

import orjson

from tokcore.analysis.report import Span
from tokcore.analysis.text_blocks import matches

JSON_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'

# A block starts a line, or follows the words or the tag that start it or follow another block.
# After an indent or a bullet, words in lower case are more likely to be code or YAML.
_MARGIN = r"[ \t]*+(?:(?:[-*+]|\d++[.)]) ++)?(?=[A-Z<*`\[{])"
_WORDS = r"""(?:[^\W\d]|[<#*`])[^\n\[{"]*+(?:(?<=[:>`])|(?<=[\w:.?*] ))"""
_LEAD = rf"(?:{_MARGIN})?(?:{_WORDS})?(?=[\[{{])"
_FIRST_LEAD, _LATER_LEAD = re.compile(_LEAD), re.compile(rf"\n{_LEAD}")
_NEXT_LEAD = re.compile(rf"[.,;]?[ \t]*+{_WORDS}(?=[\[{{])")
_ONE_LINE = re.compile(r"[^\n]*[\]}]")
_JSON_TOKENS = re.compile(rf"(?:[ \t\r\n0-9\[\]{{}},:.eE+-]++|{JSON_STRING}|true|false|null)*+")
_ENCLOSED = re.compile(r"[ \t]*+,[ \t]*+\r?\n|\s*+[)\]}]")
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


def json_spans(text: str) -> Iterator[Span]:
    """The whole text, or each block or line of it that is a JSON object or list."""
    bare = text.strip()
    if bare.startswith(("{", "[")) and _is_json(bare):
        start = len(text) - len(text.lstrip())
        yield start, start + len(bare)
    elif "{" in text or "[" in text:
        for start, end in _embedded_spans(text):
            # An indented item of a larger structure, such as a list in code, is not a payload.
            if not (text[start - 1 : start] in (" ", "\t") and _ENCLOSED.match(text, end)):
                yield start, end


def _embedded_spans(text: str) -> Iterator[Span]:
    # The decoder gets only a run of JSON tokens, and fails at most once in each: its errors take
    # time in proportion to their offset.
    run, run_start, run_end, done = "", 0, 0, 0
    for lead in filter(None, chain([_FIRST_LEAD.match(text)], matches(_LATER_LEAD, text))):
        if (start := lead.end()) < done:
            continue
        if (line := _ONE_LINE.match(text, start)) and _is_json(line[0]):
            done = line.end()
            yield start, done
            continue
        while True:
            if start >= run_end and (tokens := _JSON_TOKENS.match(text, start)):
                run, run_start, run_end = tokens[0], start, tokens.end()
            if not run:
                break
            try:
                done = run_start + _DECODER.raw_decode(run, start - run_start)[1]
            except (ValueError, RecursionError):
                run = ""
                break
            if _is_json(text[start:done]):
                yield start, done
            if not (following := _NEXT_LEAD.match(text, done)):
                break
            start = following.end()


def each_json(text: str, change: Callable[[str], str]) -> str:
    """The text with `change` applied to each of its JSON blocks."""
    parts, done = [], 0
    for start, end in json_spans(text):
        parts += [text[done:start], change(text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


def _is_json(text: str) -> bool:
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError:
        return False
    return True
