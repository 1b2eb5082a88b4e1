from hypothesis import given
from hypothesis import strategies as some

from tokcore.ui.widgets.text_input import keep_line_ends


def in_browser(text):
    return text.replace("\r\n", "\n").replace("\r", "\n")


@given(some.text("ab\r\n"), some.text("ab\n"))
def test_the_text_is_always_what_the_text_area_shows(before, typed):
    assert in_browser(keep_line_ends(before, typed)) == typed
    assert keep_line_ends(before, in_browser(before)) == before


@given(some.lists(some.text("ab"), min_size=1), some.data())
def test_typing_keeps_a_files_line_ends(lines, data):
    edited, line = list(lines), data.draw(some.integers(0, len(lines) - 1))
    edited[line] += "x"
    assert keep_line_ends("\r\n".join(lines), "\n".join(edited)) == "\r\n".join(edited)
