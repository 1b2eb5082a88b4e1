"""Logs without visitors' text: an exception's message may quote what they pasted."""

import logging
import os
import traceback
from typing import Any

DEBUG_VARIABLE = "TOKCORE_DEBUG"


def keep_logs_private() -> None:
    """From now on, log each exception by its type and where it was raised."""
    if os.environ.get(DEBUG_VARIABLE):
        return
    make_record = logging.getLogRecordFactory()

    def without_message(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        if record.exc_info and (error := record.exc_info[1]):
            frames = "".join(traceback.format_tb(error.__traceback__))
            record.exc_text = (
                f"{frames}{type(error).__name__} ({DEBUG_VARIABLE}=1 logs its message)"
            )
            record.exc_info = None
        return record

    logging.setLogRecordFactory(without_message)
