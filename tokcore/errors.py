"""What tokcore raises when it refuses."""

from collections.abc import Iterator
from contextlib import contextmanager


class TokcoreError(Exception):
    """A refusal, with a message for the user."""


class EncodingError(TokcoreError):
    """A file is not in the encoding that was assumed, so the user has to name it."""


class UnreachableError(TokcoreError):
    """A download failed, and may succeed later."""


@contextmanager
def refusing(message: str) -> Iterator[None]:
    """Turn whatever an outside library raises into a refusal that opens with `message`."""
    try:
        yield
    except TokcoreError:
        raise
    except BaseException as error:
        # A Rust panic is no Exception, and each extension module has its own class for it.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise TokcoreError(f"{message} ({_cause(error)}).") from error


def _cause(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    if isinstance(error, KeyError):
        return f"{error} is missing"
    return str(error).strip().partition("\n")[0].rstrip(".")[:200] or type(error).__name__
