"""A text's JSON as YAML or CSV, where that parses back to the same data.

The YAML is written here because PyYAML's writer is twenty times slower, rounds long numbers, and
leaves strings such as `1e3` unquoted, which YAML 1.2 reads as numbers.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from tokcore.analysis.json_blocks import json_spans
from tokcore.analysis.report import Span

_LITERALS = {None: "null", True: "true", False: "false"}
_LONGEST_KEY = 120
"""YAML allows 1,024 characters before a colon, and escapes make a key longer."""
_PLAIN_START = re.compile(r"[^\W_]|_[a-zA-Z]|[/$(]")
_YAML_TYPED = re.compile(r"y|n|yes|no|on|off|true|false|null|[0-9][0-9a-fxotz_.,:+ -]*", re.I)
_YAML_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_CSV_TYPED = re.compile(
    r"\s*(?:true|false|null|[-+]?(?:nan|inf(?:inity)?|(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?))\s*",
    re.IGNORECASE,
)
_NOT_CODE_AFTER = re.compile(r"\.?(?:[ \t]*+(?:\r?\n|</|\Z)|[,;]? \w)")
_JSON_FENCE = re.compile(r"(?<=```)json(?=\s*\Z)", re.IGNORECASE)
_TABLE_START, _TABLE_END = "<csv>\n", "\n</csv>"
_json_string = json.JSONEncoder(ensure_ascii=False).encode


class _Number(str):
    """A number as it was written, so that no digit is lost."""

    __slots__ = ()


class _NotTheSameError(Exception):
    """The data would read back as something else."""


def as_yaml(text: str) -> str:
    return _converted(text, "yaml", lambda data: "\n".join(_yaml_lines(data, "")))


def as_csv(text: str) -> str:
    """Lists of flat records with the same keys.

    A cell that is a number, `true`, `false` or `null` is that value; any other is a string. A list
    inside other JSON stands between `<csv>` and `</csv>`, and the JSON around it is minified.
    """
    return _converted(text, "csv", _with_tables)


def _converted(text: str, name: str, write: Callable[[Any], str]) -> str:
    parts, done = [], 0
    for spans in _adjacent_spans(text):
        start, end = spans[0][0], spans[-1][1]
        with suppress(_NotTheSameError, RecursionError):
            values = [_DECODER.decode(text[first:last]) for first, last in spans]
            written = write(values if len(values) > 1 else values[0])
            is_mixed = name == "csv" and _TABLE_START in written
            before = _JSON_FENCE.sub("" if is_mixed else name, text[done:start]).rstrip(" \t")
            # Both formats need lines of their own.
            if (before or done) and not before.endswith("\n"):
                before += "\n"
            if done and name == "yaml" and not before.strip():
                before += "---\n"
            parts += [before, written, "\n" * (text[end : end + 1] not in "\r\n")]
            done = end
    return "".join([*parts, text[done:]])


def _adjacent_spans(text: str) -> list[list[Span]]:
    """Objects with only white space between them, as in JSON Lines, are one list."""
    groups: list[list[Span]] = []
    for start, end in json_spans(text) if "{" in text else ():
        # Without an object, it may be a footnote's [1].
        if not _NOT_CODE_AFTER.match(text, end) or text.find("{", start, end) < 0:
            continue
        first, last = groups[-1][-1] if groups else (start, start)
        if groups and text[first] == text[start] == "{" and not text[last:start].strip():
            groups[-1].append((start, end))
        else:
            groups.append([(start, end)])
    return groups


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise _NotTheSameError
    return fields


_DECODER = json.JSONDecoder(
    parse_int=_Number, parse_float=_Number, object_pairs_hook=_without_repeated_keys
)


def _yaml_lines(data: Any, indent: str) -> Iterator[str]:
    if not data:
        raise _NotTheSameError
    if isinstance(data, dict):
        for key, value in data.items():
            if len(key) > _LONGEST_KEY:
                raise _NotTheSameError
            if value and isinstance(value, dict | list):
                yield f"{indent}{_yaml_string(key)}:"
                yield from _yaml_lines(value, indent + "  " * isinstance(value, dict))
            else:
                yield f"{indent}{_yaml_string(key)}: {_yaml_scalar(value)}"
        return
    for value in data:
        if value and isinstance(value, dict | list):
            lines = _yaml_lines(value, indent + "  ")
            yield f"{indent}- {next(lines)[len(indent) + 2 :]}"
            yield from lines
        else:
            yield f"{indent}- {_yaml_scalar(value)}"


def _yaml_scalar(value: Any) -> str:
    if isinstance(value, _Number):
        mantissa, _, exponent = value.lower().partition("e")
        if not exponent:
            return value
        # YAML 1.1 needs the point and the exponent's sign.
        return f"{mantissa}{'.0' * ('.' not in mantissa)}e{'+' * exponent[0].isdigit()}{exponent}"
    if isinstance(value, str):
        return _yaml_string(value)
    return str(value) if isinstance(value, dict | list) else _LITERALS[value]


def _yaml_string(text: str) -> str:
    is_plain = _PLAIN_START.match(text) and text.isprintable() and not _YAML_TYPED.fullmatch(text)
    if is_plain and not (": " in text or " #" in text or text.endswith((":", " "))):
        return text
    quoted = _json_string(text)
    return _YAML_UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _with_tables(data: Any) -> str:
    with suppress(_NotTheSameError):
        return _csv(data)
    # A JSON string cannot hold the tag's line break.
    if _TABLE_START not in (written := _json_around_tables(data)):
        raise _NotTheSameError
    return written


def _json_around_tables(data: Any) -> str:
    if isinstance(data, dict):
        fields = (f"{_json_string(key)}:{_json_around_tables(each)}" for key, each in data.items())
        return f"{{{','.join(fields)}}}"
    if isinstance(data, list):
        with suppress(_NotTheSameError):
            if _TABLE_END not in f"\n{(table := _csv(data))}":
                return _TABLE_START + table + _TABLE_END
        return f"[{','.join(map(_json_around_tables, data))}]"
    if isinstance(data, _Number):
        return data
    return _json_string(data) if isinstance(data, str) else _LITERALS[data]


def _csv(records: Any) -> str:
    if not (isinstance(records, list) and len(records) > 1 and isinstance(records[0], dict)):
        raise _NotTheSameError
    keys = records[0].keys()
    if not keys or not all(isinstance(each, dict) and each.keys() == keys for each in records):
        raise _NotTheSameError
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(map(_csv_text, keys))
    writer.writerows([_csv_cell(each[key]) for key in keys] for each in records)
    return table.getvalue()[:-1]


def _csv_cell(value: Any) -> str:
    if isinstance(value, _Number):
        return value
    if isinstance(value, dict | list) or (isinstance(value, str) and _CSV_TYPED.fullmatch(value)):
        raise _NotTheSameError
    return _csv_text(value) if isinstance(value, str) else _LITERALS[value]


def _csv_text(text: str) -> str:
    # Readers differ on these, and Python's writer does not quote a lone CR in every version.
    if "\r" in text or "\0" in text:
        raise _NotTheSameError
    return text
