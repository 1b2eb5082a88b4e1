"""Escapes text that a spreadsheet would run as a formula."""

import re

# Some spreadsheets split on a semicolon or tab even inside quotes, and ignore leading spaces.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])|^(?=['\t\r\n])""")


def defuse(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula."""
    return _FORMULA.sub(r"\1'", text)
