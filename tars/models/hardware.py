"""What this machine can run a model on."""

import ctypes
import math
import os
import sys
from contextlib import suppress
from pathlib import Path

CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
CUBLAS = "cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12"


def usable_cores() -> int:
    """In a container, or under `taskset`, fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # there is no such file, or it says "max"
        quota, period = map(int, CPU_QUOTA.read_text("ascii").split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def has_gpu() -> bool:
    """A card with a driver, which says nothing of the libraries."""
    import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())


def load_cublas() -> bool:
    """CTranslate2 asks for it by name, and only once it computes. That finds pip's copy only if it is loaded."""
    from_pip = [path for folder in sys.path for path in Path(folder).glob(f"nvidia/cublas/*/{CUBLAS}")]
    for library in (*from_pip, CUBLAS):
        with suppress(OSError):
            ctypes.CDLL(str(library), winmode=None if library in from_pip else 0)  # 0 has Windows search PATH
            return True
    return False
