"""Text that a spreadsheet shows and never runs."""

import re

# Some spreadsheets split on a semicolon or a tab whatever the quotes, and trim before they look.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])|^(?=['\t\r\n])""")


def defuse(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula."""
    return _FORMULA.sub(r"\1'", text)
