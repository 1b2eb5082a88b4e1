"""The errors that tokcore raises for bad input."""

from collections.abc import Iterator
from contextlib import contextmanager

from tokcore.error_causes import cause_of


class TokcoreError(Exception):
    """An error whose message is written for the user."""


class EncodingError(TokcoreError):
    """A file is not in the encoding that was assumed, so the user has to name it."""


class UnreachableError(TokcoreError):
    """A download failed, and may succeed later."""


@contextmanager
def refusing(message: str) -> Iterator[None]:
    """Turn any other exception into a `TokcoreError` that gives `message`, then the cause."""
    try:
        yield
    except TokcoreError:
        raise
    except BaseException as error:
        # A Rust panic is not an Exception, and each extension module has its own class for it.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise TokcoreError(f"{message} ({cause_of(error)}).") from error
