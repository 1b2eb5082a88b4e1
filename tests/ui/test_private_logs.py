import logging

from tokcore.ui.shell.private_logs import DEBUG_VARIABLE, keep_logs_private


def test_an_error_is_logged_by_type_and_place_but_not_by_its_message(caplog, monkeypatch):
    monkeypatch.delenv(DEBUG_VARIABLE, raising=False)
    usual, pasted = logging.getLogRecordFactory(), "a visitor's words"
    keep_logs_private()
    try:
        {}[pasted]
    except KeyError:
        logging.getLogger("page").exception("Uncaught")
    finally:
        logging.setLogRecordFactory(usual)
    assert "KeyError" in caplog.text
    assert "test_private_logs.py" in caplog.text
    assert pasted not in caplog.text
