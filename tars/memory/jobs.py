"""Work that is queued in the same transaction as the write that calls for it, so that a crash cannot lose it."""

import time
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, convert

from tars.errors import StoreError
from tars.memory.ledger import LIST, Ledger, as_list

# extract and refine read an episode's new turns, with the local extractor and with a model. summarise and
# narrate build its layers in the same two ways. reconcile weighs a directly stored memory against the others.
JobKind = Literal["extract", "reconcile", "summarise", "refine", "narrate"]
READINGS: tuple[JobKind, ...] = ("extract", "refine")

FIRST_RETRY_SECONDS = 15
LAST_RETRY_SECONDS = 6 * 3600


class Job(Struct, frozen=True):
    kind: JobKind
    subject: str  # the record to work on
    requested: int  # counts the requests, so that one made while the job runs is not lost
    finished: int
    position: int  # how many of an episode's turns are done
    attempts: int
    not_before: float
    error: str
    upsets: int = 0  # how often the turns that it reads were changed or moved


class Backlog(Struct, frozen=True):
    """The waiting jobs of one kind that failed for one reason, or have not failed."""

    kind: JobKind
    count: int
    error: str
    not_before: float


class Jobs:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def queue(self, kind: JobKind, subject: str, *, delay: float = 0) -> None:
        """A job that is already waiting keeps its turn, unless it is now wanted sooner and has not failed."""
        self._ledger.rows(
            """INSERT INTO jobs (kind, subject, not_before) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET
                requested = requested + 1,
                not_before = CASE WHEN requested = finished THEN excluded.not_before
                                  WHEN attempts = 0 THEN min(not_before, excluded.not_before) ELSE not_before END""",
            kind,
            subject,
            time.time() + delay if delay else 0,
        )

    def waiting(self) -> list[Job]:
        return self._select("")

    def waiting_on(self, subjects: Sequence[str]) -> list[Job]:
        return self._select(f"AND subject IN {LIST}", as_list(subjects))

    def backlog(self) -> list[Backlog]:
        """Failures first."""
        sql = """SELECT kind, count(*), error, min(not_before) FROM jobs WHERE requested > finished
            GROUP BY kind, error ORDER BY error = '', 2 DESC"""
        return [Backlog(*row) for row in self._ledger.rows(sql)]

    def next_due(self, kinds: Sequence[JobKind], *, apart_from: str = "") -> Job | None:
        # A time further off than the longest retry means that the clock was set back.
        due, now = "(not_before <= ? OR not_before > ?)", time.time()
        clauses = f"AND kind IN {LIST} AND subject != ? AND {due} ORDER BY attempts, rowid LIMIT 1"
        return next(iter(self._select(clauses, as_list(kinds), apart_from, now, now + LAST_RETRY_SECONDS)), None)

    def is_waiting(self, kind: JobKind, subject: str) -> bool:
        return bool(self._select("AND kind = ? AND subject = ?", kind, subject))

    def advance(self, job: Job, position: int) -> None:
        """Fails if the turns changed while the job ran, which undoes what it stored in the same transaction."""
        sql = "SELECT upsets FROM jobs WHERE kind = ? AND subject = ?"
        if self._ledger.value(sql, job.kind, job.subject) != job.upsets:
            raise StoreError("An episode was edited while its notes were being taken.")
        self._update(job, "position = ?", position)

    def positions(self, episode_id: str) -> dict[JobKind, int]:
        """How many of an episode's turns each reading of it has done."""
        sql = f"SELECT kind, position FROM jobs WHERE subject = ? AND kind IN {LIST}"
        return {row[0]: row[1] for row in self._ledger.rows(sql, episode_id, as_list(READINGS))}

    def resume(self, kind: JobKind, episode_id: str, position: int) -> None:
        """Have a reading go on from `position`, whatever it had done or is doing."""
        sql = """INSERT INTO jobs (kind, subject, position, requested) VALUES (?, ?, ?, 0)
            ON CONFLICT DO UPDATE SET position = excluded.position, upsets = upsets + 1"""
        self._ledger.rows(sql, kind, episode_id, position)
        self.queue("extract", episode_id)  # which queues the model's reading, where there is a model

    def mark_read(self, episode_id: str, position: int, kinds: Sequence[JobKind] = READINGS) -> None:
        """The turns before `position` were read elsewhere, and came with their notes."""
        sql = """INSERT INTO jobs (kind, subject, position, requested) VALUES (?, ?, ?, 0)
            ON CONFLICT DO UPDATE SET position = max(position, excluded.position)"""
        for kind in kinds:
            self._ledger.rows(sql, kind, episode_id, position)

    def rewind(self, episode_id: str, position: int) -> None:
        """Have an episode's turns from `position` on read again."""
        for kind, done in self.positions(episode_id).items():
            self.resume(kind, episode_id, min(done, position))

    def finish(self, job: Job) -> None:
        self._update(job, "finished = ?, attempts = 0, error = ''", job.requested)

    def retry_later(self, job: Job, error: str) -> None:
        wait = min(FIRST_RETRY_SECONDS * 4 ** min(job.attempts, 10), LAST_RETRY_SECONDS)
        # After an upset, the error may quote words that were purged meanwhile.
        assignments = "attempts = attempts + 1, not_before = ?, error = iif(upsets = ?, ?, '')"
        self._update(job, assignments, time.time() + wait, job.upsets, error)

    def retry_now(self) -> None:
        self._ledger.rows("UPDATE jobs SET not_before = 0 WHERE requested > finished AND attempts")

    def put_off(self, kinds: Sequence[JobKind], seconds: float) -> None:
        """No job of these kinds that is waiting now runs sooner, in any process."""
        sql = f"UPDATE jobs SET not_before = max(not_before, ?) WHERE requested > finished AND kind IN {LIST}"
        self._ledger.rows(sql, time.time() + min(seconds, LAST_RETRY_SECONDS), as_list(kinds))

    def _select(self, clauses: str, *parameters: object) -> list[Job]:
        rows = self._ledger.rows(f"SELECT * FROM jobs WHERE requested > finished {clauses}", *parameters)
        return [convert(dict(row), Job) for row in rows]

    def _update(self, job: Job, assignments: str, *parameters: object) -> None:
        sql = f"UPDATE jobs SET {assignments} WHERE kind = ? AND subject = ?"
        self._ledger.rows(sql, *parameters, job.kind, job.subject)
