"""A client that is waiting for an answer. Work done for it skips what is slow and that it can do without."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

SECONDS_TO_USE_A_MODEL = 0.5
CROWD = 2  # errands under way

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def within(patience: float | None) -> Iterator[None]:
    """All the waits inside share the seconds that a model has to load, and a moment to use it. None is no hurry."""
    before = _deadline.set(None if patience is None else time.monotonic() + patience + SECONDS_TO_USE_A_MODEL)
    try:
        yield
    finally:
        _deadline.reset(before)


def is_on() -> bool:
    return _deadline.get() is not None


def at_most(seconds: float | None) -> float | None:
    """How long to wait for something that is otherwise waited for that long."""
    if (deadline := _deadline.get()) is None:
        return seconds
    left = max(deadline - time.monotonic(), 0)
    return left if seconds is None else min(left, seconds)


class Errand:
    """Work that may hang, on a thread that can be left behind. While one is overdue, no more pile up beside it."""

    def __init__(self) -> None:
        self._overdue: Future[Any] | None = None
        self._under_way: set[Future[Any]] = set()

    @property
    def is_crowded(self) -> bool:
        return len(self._under_way) >= CROWD

    def run(self, work: Callable[[], T], seconds: float | None = None) -> T | None:
        """Its result, or None if that does not come in time."""
        if self._overdue and wait([self._overdue], at_most(seconds)).not_done:
            return None
        outcome: Future[T] = Future()
        self._under_way.add(outcome)
        outcome.add_done_callback(self._under_way.discard)
        threading.Thread(target=_fulfil, args=(outcome, work), name="errand", daemon=True).start()
        if wait([outcome], at_most(seconds)).done:
            return outcome.result()
        self._overdue = outcome
        return None


def _fulfil(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)
