"""Keeping glibc from holding on to freed memory, which in a busy server comes to hundreds of megabytes."""

import ctypes
import platform

_IS_GLIBC = platform.libc_ver()[0] == "glibc"
_M_ARENA_MAX = -8


def share_arenas() -> None:
    """Before any thread starts. Else there are eight for each core, and each grows to the most that it ever held."""
    if _IS_GLIBC:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)


def give_back_memory() -> None:
    if _IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
