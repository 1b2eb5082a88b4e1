"""What the sharing tests do in the browser."""

import random

VOCABULARY = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nthe\ncat\n##s\nsat\n"


def long_text(seed):
    """Too much for a link to hold."""
    return random.Random(seed).randbytes(8000).hex(" ", 4)


def open_dialog(app):
    app.page.get_by_role("button", name="Share").first.click()
    dialog = app.page.get_by_role("dialog")
    dialog.locator("code, [role=alert]").first.wait_for()
    app.idle()
    return dialog


def close_dialog(app):
    app.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    app.idle()


def share(app):
    """The link, as the Copy button gives it."""
    dialog = open_dialog(app)
    assert not dialog.get_by_role("alert").all_inner_texts()
    dialog.get_by_role("button", name="Copy link").click()
    link = app.page.evaluate("navigator.clipboard.readText()")
    assert link == dialog.locator("code").first.inner_text()
    close_dialog(app)
    return link


def download(app, label):
    with app.page.expect_download() as started:
        app.page.get_by_role("button", name=label).first.click()
    return started.value.path()


def typed_text(app):
    return app.page.locator("textarea").first.input_value()
