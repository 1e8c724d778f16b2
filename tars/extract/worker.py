"""Runs a persona's queued jobs and keeps its index up to date."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from filelock import FileLock, Timeout

from tars.errors import RateLimitedError, TarsError
from tars.memory.jobs import FIRST_RETRY_SECONDS, Job, JobKind
from tars.memory.space import Space
from tars.recall.index import Index
from tars.report import Reporter, fault_of

log = logging.getLogger(__name__)

# Other processes' writes and retries that fall due are noticed this often.
POLL_SECONDS = 2.0
SECONDS_OF_A_LULL, LONGEST_WAIT_FOR_A_LULL = 0.05, 1.0


class Step(NamedTuple):
    """What a job worked out, ready to be stored in one transaction with its progress."""

    store: Callable[[], None]
    position: int = 0
    is_last: bool = True


Handlers = Mapping[JobKind, Callable[[Job], Step]]


class Lane:
    """Jobs that run one at a time across all processes. The OS frees the lock if its holder dies."""

    def __init__(self, name: str, space: Space, handlers: Handlers, reporter: Reporter) -> None:
        self._space = space
        self._handlers = handlers
        self._reporter = reporter
        self._claim = FileLock(space.folder / f"{name}-jobs.lock")

    def drain(self, stopping: threading.Event, *, wait: bool) -> None:
        """Run what is due. With `wait`, also see out whoever is running it now."""
        if not self._next():
            return
        with suppress(Timeout), self._claim.acquire(timeout=-1 if wait else 0):
            # After one failure the next would most likely fail too, as when a server is down.
            while not stopping.is_set() and (job := self._next()) and self._run(job, stopping):
                pass

    def _next(self) -> Job | None:
        return next(filter(None, (self._space.jobs.next_due([kind]) for kind in self._handlers)), None)

    def _run(self, job: Job, stopping: threading.Event) -> bool:
        try:
            step = self._handlers[job.kind](job)
            with self._space.transaction():
                step.store()
                self._space.jobs.advance(job, step.position)
                if step.is_last:
                    self._space.jobs.finish(job)
        except Exception as error:
            if stopping.is_set():
                return False
            known = isinstance(error, TarsError)
            log.debug("A job failed", exc_info=not known)
            reason = error.for_logs if isinstance(error, TarsError) else f"Taking notes failed with {fault_of(error)}."
            self._space.jobs.retry_later(job, reason)
            if isinstance(error, RateLimitedError):
                self._space.jobs.put_off(list(self._handlers), error.seconds or FIRST_RETRY_SECONDS)
            if reason != job.error:
                self._reporter.warn(f"{reason} The text is stored, and its notes will be tried again.")
            return not known
        return True


class Worker:
    """The local lane never waits for a provider, so notes appear at once and a model improves them later."""

    def __init__(self, space: Space, index: Index, local: Handlers, model: Handlers, reporter: Reporter) -> None:
        self._space = space
        self._index = index
        self._reporter = reporter
        self._local = Lane("local", space, local, reporter)
        self._model = Lane("model", space, model, reporter)
        self._stopping = threading.Event()
        self._started = threading.Lock()
        self._alarms: list[threading.Event] = []
        self._threads: list[threading.Thread] = []
        self._last_problem = ""

    def start(self) -> None:
        """Work in the background until `stop`."""
        if not self._started.acquire(blocking=False):
            return
        for work in (
            lambda: self._local.drain(self._stopping, wait=False),
            lambda: self._model.drain(self._stopping, wait=False),
            lambda: self._index.update(patience=0, stopping=self._stopping),
            self._back_up,
        ):
            self._alarms.append(alarm := threading.Event())
            thread = threading.Thread(target=self._keep, args=(work, alarm), name="jobs", daemon=True)
            thread.start()
            self._threads.append(thread)  # only now, since another thread may `stop` at any moment
        self._space.ledger.on_commit(self._wake)

    def stop(self) -> None:
        """Whatever is cut short stays queued, so this waits only a moment."""
        self._stopping.set()
        self._wake()
        deadline = time.monotonic() + 3
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def settle(self) -> None:
        """Return once everything that is due has run and been indexed. What was stored is safe, so this only warns."""
        for lane in (self._local, self._model, self._local):
            self._reporting(partial(lane.drain, self._stopping, wait=True))
        self._reporting(self._index.update)
        self._back_up()

    def await_notes(self, episode_id: str, seconds: float) -> bool:
        """Whether the local extractor got through the episode. With no background work, it runs here and now."""
        if not self._threads:
            self._local.drain(self._stopping, wait=True)
            seconds = 0
        deadline = time.monotonic() + seconds
        while (waiting := self._space.jobs.is_waiting("extract", episode_id)) and time.monotonic() < deadline:
            time.sleep(0.02)
        return not waiting

    def _back_up(self) -> None:
        try:
            self._space.backups.make_daily()
        except TarsError as error:
            if not self._stopping.is_set():
                self._reporter.warn(f"Today's backup of {self._space.name} was not made. {error}")

    def _wake(self) -> None:
        for alarm in self._alarms:
            alarm.set()

    def _keep(self, work: Callable[[], None], alarm: threading.Event) -> None:
        while not self._stopping.is_set():
            alarm.clear()
            if not self._reporting(work):
                self._stopping.wait(10 * POLL_SECONDS)
            alarm.wait(POLL_SECONDS)
            self._await_lull(alarm)

    def _await_lull(self, alarm: threading.Event) -> None:
        """So that a burst of writes has the ledger to itself, and is indexed in one go."""
        deadline = time.monotonic() + LONGEST_WAIT_FOR_A_LULL
        while alarm.is_set() and time.monotonic() < deadline:
            alarm.clear()
            self._stopping.wait(SECONDS_OF_A_LULL)

    def _reporting(self, work: Callable[[], None]) -> bool:
        try:
            work()
        except (TarsError, OSError) as error:
            if str(error) != self._last_problem and not self._stopping.is_set():
                self._reporter.warn(f"{error} The text is stored and is found by keyword; the rest is filled in later.")
            self._last_problem = str(error)
            return False
        return True
