"""A request as people paste it: JSON or Python, with or without a code fence."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from tokcore.chat.readers.records import read_record
from tokcore.chat.readers.values import LONGEST_PYTHON, as_data
from tokcore.chat.request import Request
from tokcore.errors import TokcoreError, refusing

_CODE_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")


def read_chat(text: str) -> Request:
    with refusing("The chat is not valid JSON"):
        value = _parsed(_CODE_FENCE.sub("", text.removeprefix("\ufeff")))
    return read_value(value)


def read_value(value: Any) -> Request:
    """One message, a list of them or a whole request, as plain data or an SDK's objects."""
    if isinstance(value, Request):
        return value
    with refusing("The request cannot be read"):
        value = as_data(value)
    is_message = isinstance(value, dict) and "role" in value and "usage" not in value
    return read_record([value] if is_message else value)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text[error.pos] == "{":
            raise TokcoreError(
                "This is several JSON values: put messages in one list, "
                "and count a log on the Corpus page or with `tokcore count`."
            ) from None
        # As people copy it from their Python, with single quotes or a last comma.
        if len(text) < LONGEST_PYTHON:
            with suppress(SyntaxError, ValueError):
                return ast.literal_eval(text.strip())
        raise
