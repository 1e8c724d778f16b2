"""How the screen reaches the blocking core, and how the core's threads reach the screen."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from textual.message import Message
from textual.widget import Widget

from tars.errors import TarsError
from tars.report import Reporter

P = ParamSpec("P")
T = TypeVar("T")
W = TypeVar("W", bound=Widget)

SECONDS_FOR_A_FRAME = 0.1


def after_paint(widget: Widget, start: Callable[[], object]) -> None:
    """A thread that imports competes with the screen for the interpreter, so it waits until the frame is out."""
    # By way of the app, which takes no message until the first screen is whole.
    widget.app.call_later(widget.call_after_refresh, widget.set_timer, SECONDS_FOR_A_FRAME, start)


def in_thread(work: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> asyncio.Future[T]:
    """Run on a daemon thread, since Python waits for a pool's threads at exit. Every failure is a TarsError."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work(*arguments, **options))
        except Exception as error:
            future.set_exception(_explained(error))

    threading.Thread(target=run, name="screen-work", daemon=True).start()
    return asyncio.wrap_future(future)


def attempt(
    group: str = "default",
) -> Callable[[Callable[Concatenate[W, P], Awaitable[None]]], Callable[Concatenate[W, P], None]]:
    """Makes an async method start a worker, which may wait for threads and dialogs. A failure becomes a toast."""

    def decorate(method: Callable[Concatenate[W, P], Awaitable[None]]) -> Callable[Concatenate[W, P], None]:
        async def guarded(widget: W, /, *arguments: P.args, **options: P.kwargs) -> None:
            try:
                await method(widget, *arguments, **options)
            except Exception as error:
                widget.notify(str(_explained(error)), severity="error", timeout=10)

        @wraps(method)
        def start(widget: W, /, *arguments: P.args, **options: P.kwargs) -> None:
            widget.run_worker(cast(Any, partial(guarded, widget, *arguments, **options)), group=group)

        return start

    return decorate


def _explained(error: Exception) -> TarsError:
    """A fault in one task must not take down a recording or a draft."""
    return error if isinstance(error, TarsError) else TarsError(f"That failed with {type(error).__name__}: {error}.")


@dataclass
class Progressed(Message):
    label: str
    percent: int


class ScreenReporter(Reporter):
    def __init__(self, screen: Widget) -> None:
        self._screen = screen
        self._last = ("", 0)

    def warn(self, message: str) -> None:
        self._screen.post_message(Warned(message))

    def progress(self, task: str, done: int, total: int) -> None:
        percent = 100 if done >= total else 100 * done // total
        if (task, percent) != self._last:
            self._last = (task, percent)
            self._screen.post_message(Progressed(task, percent))


@dataclass
class Warned(Message):
    text: str
