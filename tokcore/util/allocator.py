"""Keeps glibc's malloc from holding on to freed memory. Elsewhere these do nothing."""

import ctypes
import platform

_M_ARENA_MAX = -8

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def limit_arenas(number: int) -> None:
    """Each arena keeps what a large text took, and by default there are eight for each core."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, number)


def return_freed_pages() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
