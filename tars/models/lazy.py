"""Loading a model in the background, so that each caller chooses how long to wait for it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from tars import hurry
from tars.errors import ModelError, TarsError
from tars.report import Reporter

T = TypeVar("T")

SECONDS_BEFORE_TRYING_AGAIN = 300


def unloadable(error: Exception) -> TarsError:
    if isinstance(error, TarsError):
        return error
    return ModelError(f"A model would not load ({error}): if it is damaged, `tars doctor --fix` fetches it again.")


class Lazy(Generic[T]):
    def __init__(self, load: Callable[[], T], reporter: Reporter, without: str) -> None:
        """`without` tells the user what happens while the model cannot be had."""
        self._load = load
        self._reporter = reporter
        self._without = without
        self._lock = threading.Lock()
        self._future: Future[T] | None = None
        self._failed_at = 0.0
        self.problem = ""

    def get(self, patience: float | None = None) -> T | None:
        """The model, or None if it cannot be had or is still loading after `patience` seconds."""
        future = self._started()
        wait([future], hurry.at_most(patience))
        return future.result() if future.done() and not future.exception() else None

    def require(self) -> T:
        """The model, tried afresh if it failed before, or the reason why not."""
        return self._started(retry_after=0).result()

    def _started(self, retry_after: float = SECONDS_BEFORE_TRYING_AGAIN) -> Future[T]:
        with self._lock:
            failed = self._future and self._future.done() and self._future.exception()
            if not self._future or (failed and time.monotonic() - self._failed_at >= retry_after):
                self._future = Future()
                threading.Thread(target=self._run, args=(self._future,), name="load-model", daemon=True).start()
            return self._future

    def _run(self, future: Future[T]) -> None:
        try:
            model = self._load()
        except Exception as error:  # native loaders raise all sorts for a damaged file
            known = unloadable(error)
            if self._without and str(known) != self.problem:
                self._reporter.warn(f"{known} {self._without}")
            self.problem, self._failed_at = str(known), time.monotonic()
            future.set_exception(known)
        else:
            self.problem = ""
            future.set_result(model)
