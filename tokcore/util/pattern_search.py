"""Searching tokens with a user's pattern. A worker imports this, so it stays light."""

import regex

from tokcore.errors import TokcoreError


def matching(pattern: str, texts: list[str]) -> list[int]:
    try:
        search = regex.compile(pattern).search
    except regex.error as error:
        cause = error.msg
        if pattern.startswith("*"):
            cause = "* repeats what comes before it, so write .* for any text"
        raise TokcoreError(f"{pattern!r} is not a valid regular expression: {cause}.") from error
    return [index for index, text in enumerate(texts) if search(text)]
