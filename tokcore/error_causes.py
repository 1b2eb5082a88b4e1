"""Describes an exception from Python or a library in words that a user can act on."""

import json
import re

_UNEXPECTED = "a value is missing or has the wrong type"
_DAMAGED = "the compressed data is damaged"
_BY_TYPE = {
    "MemoryError": "there is not enough memory",
    "RecursionError": "it is nested too deeply",
    "OverflowError": "a number is too large",
    "UnicodeDecodeError": "it contains bytes that are not valid text",
    "UnicodeEncodeError": "it contains a character that is not valid Unicode",
    "EOFError": "it ends too early",
    "StopIteration": "it ends too early",
    "struct.error": "it ends too early",
    "zlib.error": _DAMAGED,
    "LZMAError": _DAMAGED,
    "BadGzipFile": _DAMAGED,
    "TimeoutError": "there was no answer in time",
    "PanicException": "the tokenizer library crashed on it",
    "ValidationError": _UNEXPECTED,
    "TypeError": _UNEXPECTED,
    "AttributeError": _UNEXPECTED,
    "IndexError": _UNEXPECTED,
    "AssertionError": _UNEXPECTED,
    "ZeroDivisionError": _UNEXPECTED,
}
# What Python and NumPy say in a ValueError, and what the Rust libraries' JSON reader says.
_INTERNAL = re.compile(
    r"values to unpack|invalid literal|could not convert|\(\) (arg|iterable)|is not in list"
    r"|sequence element|array element|zero-size array|operands|untagged enum|invalid type: "
)
_JSON_PROBLEMS = {
    "Expecting value": "a value is missing or misspelt",
    "Expecting ','": "a comma or a closing bracket is missing",
    "Expecting ':'": "a colon is missing",
    "Expecting property name": "a name in double quotes is missing",
    "Unterminated string": "a closing quote is missing",
    "Invalid control character": "a string contains an unescaped line break or control character",
    "Invalid \\": "a string contains an invalid backslash escape",
    "Illegal trailing comma": "there is a comma before a closing bracket",
    "Extra data": "more text follows the end",
}


def cause_of(error: BaseException) -> str:
    """A clause, without a full stop. A library's own explanation is kept."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    if isinstance(error, json.JSONDecodeError):
        return f"{json_problem(error)} at line {error.lineno}, column {error.colno}"
    if isinstance(error, KeyError):
        return f"{error} is missing"
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"the package {error.name.partition('.')[0]} is not installed"
    for kind in type(error).__mro__:
        full_name = f"{kind.__module__}.{kind.__name__}"
        if known := _BY_TYPE.get(kind.__name__) or _BY_TYPE.get(full_name):
            return known
    message = str(error).strip().partition("\n")[0].rstrip(".")[:200]
    return _UNEXPECTED if _INTERNAL.search(message) else message or "the cause is unknown"


def json_problem(error: json.JSONDecodeError) -> str:
    known = (text for start, text in _JSON_PROBLEMS.items() if error.msg.startswith(start))
    return next(known, error.msg[:1].lower() + error.msg[1:])
