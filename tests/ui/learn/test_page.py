import pytest
from streamlit.testing.v1 import AppTest

from tokcore.languages.passage import passage


def every_lesson(text):
    from tokcore.ui.learn.lessons import LESSONS, show_lesson
    from tokcore.ui.learn.state import LearnState
    from tokcore.ui.shell.state import per_visitor

    lesson = per_visitor("lessons-left", lambda: list(LESSONS)).pop()
    show_lesson(text, LearnState(lesson=lesson, merges=10**6, position=10**6, window=1))


@pytest.mark.parametrize(
    "text",
    ["", " \n", "a", "🙂", "\u200b\0", "[UNK] <unk> ▁ ##", "a" * 3000, "".join(passage("zh")) * 9],
    ids=range(8),
)
def test_every_lesson_takes_any_text(text):
    app = AppTest.from_function(every_lesson, args=(text,), default_timeout=60)
    seen = set()
    for _ in range(12):
        app.run()
        assert not app.exception
        seen.add(app.subheader[0].value)
    assert len(seen) == 12
