"""Actions and reminders as things that fall due."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from tars.dates import now
from tars.memory.ledger import Ledger
from tars.memory.records import Memory
from tars.memory.reminders import Reminder, Reminders

Task = Memory | Reminder

MORNING = time(9)  # an action has only a day, and falls due at this time of it
# An action that was due longer ago than this, as in an imported meeting, is no news.
STILL_NEWS = timedelta(days=7)

_OPEN = "status = 'active' AND kind = 'action' AND (valid_to IS NULL OR valid_to > ?1)"


class Stub(NamedTuple):
    """Enough of an action to file it, since there may be thousands."""

    id: str
    due: date | None
    person: str  # its owner, or else whoever said it


class Agenda:
    def __init__(self, ledger: Ledger, reminders: Reminders) -> None:
        self._ledger = ledger
        self._reminders = reminders

    def open_actions(self) -> list[Stub]:
        return self._stubs(f"{_OPEN} ORDER BY due, rowid DESC", now().date().isoformat())

    def done_actions(self) -> list[Stub]:
        """The one that was last changed comes first."""
        changed = "(SELECT max(rowid) FROM revisions WHERE memory = memories.id)"
        return self._stubs(f"status = 'done' AND kind = 'action' ORDER BY {changed} DESC")

    def take_fallen_due(self) -> list[Task]:
        """What has fallen due and was never taken before, by any process. Given a new time, it falls due again."""
        due: list[Task] = [*self._reminders.due(), *self._actions_due()]
        known = set(self._ledger.column("SELECT id || ' ' || due FROM announced"))
        news = [task for task in due if f"{task.id} {_occasion(task)}" not in known]
        if not news:
            return []
        claim = """INSERT INTO announced VALUES (?, ?)
            ON CONFLICT DO UPDATE SET due = excluded.due WHERE due != excluded.due RETURNING id"""
        with self._ledger.transaction():
            return [task for task in news if self._ledger.rows(claim, task.id, _occasion(task))]

    def next_due(self, after: datetime) -> datetime | None:
        today = after.date()
        first = today if after < _morning(today) else today + timedelta(1)
        day = self._ledger.value(f"SELECT min(due) FROM memories WHERE {_OPEN} AND due >= ?1", first.isoformat())
        times = [each.due for each in self._reminders.recent() if each.due and each.due > after]
        return min([*times, *([_morning(date.fromisoformat(day))] if day else [])], default=None)

    def _actions_due(self) -> list[Memory]:
        """Not one that was due already when it was said."""
        today = now().date()
        clauses = f"WHERE {_OPEN} AND due BETWEEN ?2 AND ?1 ORDER BY due DESC"
        actions = self._ledger.select(Memory, clauses, today.isoformat(), (today - STILL_NEWS).isoformat())
        return [each for each in actions if each.due and each.time < _morning(each.due) <= now()]

    def _stubs(self, clauses: str, *parameters: object) -> list[Stub]:
        rows = self._ledger.rows(f"SELECT id, due, coalesce(owner, speaker) FROM memories WHERE {clauses}", *parameters)
        return [Stub(id, due and date.fromisoformat(due), person) for id, due, person in rows]


def _morning(day: date) -> datetime:
    return datetime.combine(day, MORNING).astimezone()


def _occasion(task: Task) -> str:
    return f"{task.due} {task.due_turn}" if isinstance(task, Reminder) else str(task.due)
