"""Where Whisper runs: on a CUDA GPU while that works, else on the CPU."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from tars.errors import ModelError
from tars.models import hardware
from tars.report import Reporter

T = TypeVar("T")

MOST_THREADS = 4
OR_CHOOSE_CPU = 'or set speech.device to "cpu"'


class Engine:
    def __init__(
        self, folder_for: Callable[[str], Path], reporter: Reporter, *, try_gpu: bool, is_wide: bool = False
    ) -> None:
        """`folder_for` gives the model for "cuda" or "cpu". It may download, so it is asked as late as can be.

        Whisper makes poor use of a second core. So a wide engine gives each core a window of its own, which gets
        through a recording sooner, though each window takes a little longer.
        """
        cores = min(hardware.usable_cores(), MOST_THREADS)
        self.lanes, self._threads = (cores, 1) if is_wide else (1, cores)
        self._folder_for = folder_for
        self._reporter = reporter
        self._lock = threading.Lock()
        self.device = "cuda" if try_gpu and self._gpu_looks_usable() else "cpu"
        self._whisper = self._load()

    def run(self, work: Callable[[Any], T]) -> T:
        """Gives `work` a faster-whisper model. If the GPU fails, it is called again with one on the CPU."""
        with self._lock:
            self._whisper = self._whisper or self._load()
            whisper, device = self._whisper, self.device
        try:
            return work(whisper)
        except (RuntimeError, MemoryError) as error:
            if device == "cpu":
                raise ModelError(f"Whisper failed ({error}): free some memory, or choose a smaller model.") from error
            with self._lock:
                self._give_up_gpu(error)
        return self.run(work)

    def _gpu_looks_usable(self) -> bool:
        if not hardware.has_gpu():
            return False
        if not (has_cublas := hardware.load_cublas()):
            self._reporter.warn(
                f"The GPU lacks cuBLAS 12, so speech runs on the CPU: install nvidia-cublas-cu12, {OR_CHOOSE_CPU}."
            )
        return has_cublas

    def _give_up_gpu(self, error: Exception) -> None:
        if self.device == "cuda":  # or another thread has met the failure first
            self.device, self._whisper = "cpu", None
            self._reporter.warn(
                f"The GPU failed ({error}), so speech runs on the CPU: check its CUDA 12 libraries, {OR_CHOOSE_CPU}."
            )

    def _load(self) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from faster_whisper import WhisperModel

        folder = self._folder_for(self.device)
        precision = "int8" if self.device == "cpu" else "auto"  # cards differ in what they support
        try:
            return WhisperModel(
                str(folder),
                device=self.device,
                compute_type=precision,
                cpu_threads=self._threads,
                num_workers=self.lanes,
            )
        except Exception as error:  # the native loaders raise all sorts for a damaged file
            if self.device == "cpu":
                raise ModelError(f"The speech model in {folder} would not load ({error}): get it again.") from error
            self._give_up_gpu(error)
        return self._load()
