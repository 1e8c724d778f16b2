"""Reminders, due at a time or after a number of the user's turns. They are not memories, and are never indexed."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import count
from typing import Any, Literal

from msgspec import field
from msgspec.structs import replace

from tars.dates import now, with_zone
from tars.dates.periods import Calendar
from tars.errors import InputError
from tars.memory.intake import MAX_MEMORY, accept, accept_label
from tars.memory.ledger import Ledger
from tars.memory.records import Record, new_id

Repeat = Literal["twice daily", "daily", "weekdays", "weekly", "monthly", "yearly", "turns"]
SATURDAY = 5
MORNING_AND_EVENING = (time(8), time(20))


class Reminder(Record, frozen=True, kw_only=True):
    TABLE = "reminders"

    text: str
    time: datetime
    status: Literal["active", "done", "forgotten"] = "active"
    due: datetime | None = None
    first_due: datetime | None = None  # what repeats are counted from, so that a snooze does not shift them
    turns: int | None = None
    due_turn: int | None = None  # how many turns the user will have taken since `time`
    repeat: Repeat | None = None
    scope: str = ""
    source: str = ""
    title: str = ""
    ends: datetime | None = None  # it is never due after this
    # Limits on how often an assistant is given it, where 0 is no limit.
    pause_minutes: int = 0
    most_a_day: int = 0
    most: int = 0
    last_given: datetime | None = None
    given_that_day: int = 0
    given: int = 0
    metadata: dict[str, Any] = field(default_factory=dict)  # its writer's own fields, which TARS only keeps

    @property
    def titled(self) -> str:
        return self.text if self.title in self.text else f"{self.title}: {self.text}"


class Reminders:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def add(
        self,
        text: str,
        *,
        due: datetime | None = None,
        turns: int | None = None,
        repeat: Repeat | None = None,
        scope: str = "",
        source: str = "",
    ) -> Reminder:
        """With neither a time nor turns, it is due from now until it is completed."""
        text, scope = accept(text, "The reminder", MAX_MEMORY), accept_label(scope, "The scope")
        reminder = Reminder(id=new_id(), text=text, time=now(), scope=scope, source=source)
        return self.schedule(reminder, due=due, turns=turns, repeat=repeat)

    def schedule(
        self, reminder: Reminder, *, due: datetime | None = None, turns: int | None = None, repeat: Repeat | None = None
    ) -> Reminder:
        if turns and (due or repeat not in (None, "turns")):
            raise InputError(
                'A reminder is due at a time or after some turns, not both: with turns, repeat is "turns".'
            )
        if repeat == "turns" and not turns:
            raise InputError("To repeat by turns, say after how many turns it is due.")
        due = None if turns else with_zone(due or now())
        due_turn = self._turns_taken(reminder) + turns if turns else None
        timing = {"due": due, "first_due": due, "turns": turns, "due_turn": due_turn, "repeat": repeat}
        return self._ledger.put(replace(reminder, status="active", **timing))

    def reword(self, reminder: Reminder, text: str) -> Reminder:
        return self._ledger.put(replace(reminder, text=accept(text, "The reminder", MAX_MEMORY)))

    def snooze(self, reminder: Reminder, until: datetime) -> Reminder:
        return self._ledger.put(replace(reminder, status="active", due=with_zone(until)))

    def put_back(self, earlier: Reminder) -> Reminder:
        """Undo whatever was done to it since."""
        return self._ledger.put(earlier)

    def complete(self, reminder: Reminder) -> Reminder:
        """One that repeats moves on to its next time."""
        if reminder.repeat == "turns":
            return self.schedule(reminder, turns=reminder.turns, repeat="turns")
        if reminder.repeat and reminder.first_due and reminder.due:
            done_until = max(now(), reminder.due)
            times = _occurrences(reminder.first_due, reminder.repeat)
            return self._ledger.put(replace(reminder, due=next(each for each in times if each > done_until)))
        return self._ledger.put(replace(reminder, status="done"))

    def put(self, reminder: Reminder) -> Reminder:
        """Store one whose fields its writer has set."""
        text, title = accept(reminder.text, "The reminder", MAX_MEMORY), accept_label(reminder.title, "The title")
        return self._ledger.put(replace(reminder, text=text, title=title))

    def give(self, reminder: Reminder) -> Reminder:
        """An assistant was told of it. It moves on to the next time that its repeat and its limits allow."""
        moment = now()
        is_same_day = reminder.last_given and reminder.last_given.astimezone().date() == moment.date()
        today = reminder.given_that_day + 1 if is_same_day else 1
        reminder = replace(reminder, last_given=moment, given_that_day=today, given=reminder.given + 1)
        if 0 < reminder.most <= reminder.given:
            return self._ledger.put(replace(reminder, status="done"))
        with self._ledger.transaction():
            reminder = self.complete(reminder) if reminder.repeat else reminder
            waits = [reminder.due]
            if reminder.pause_minutes:
                waits.append(moment + timedelta(minutes=reminder.pause_minutes))
            if 0 < reminder.most_a_day <= today:
                waits.append(with_zone(datetime.combine(moment.date() + timedelta(1), time())))
            return self._ledger.put(replace(reminder, due=max(filter(None, waits), default=None)))

    def count_turn(self) -> None:
        """The user took a turn that is not stored here, with an assistant that keeps the conversation to itself."""
        clauses = "WHERE status = 'active' AND due_turn > 0"
        if any(map(self.turns_left, self._ledger.select(Reminder, clauses))):
            with self._ledger.transaction():
                for reminder in self._ledger.select(Reminder, clauses):
                    if reminder.due_turn and self.turns_left(reminder):
                        self._ledger.put(replace(reminder, due_turn=reminder.due_turn - 1))

    def recent(self, *, scope: str | None = None, finished: bool = False) -> list[Reminder]:
        """Soonest first."""
        clauses = "WHERE (?1 IS NULL OR scope IN ('', ?1)) AND (?2 OR status = 'active') ORDER BY julianday(due), rowid"
        return self._ledger.select(Reminder, clauses, scope, finished)

    def due(self, scope: str | None = None) -> list[Reminder]:
        return [reminder for reminder in self.recent(scope=scope) if self.is_due(reminder)]

    def is_due(self, reminder: Reminder) -> bool:
        has_come = reminder.due is None or reminder.due <= now()
        has_ended = reminder.ends is not None and reminder.ends < now()
        return reminder.status == "active" and has_come and not has_ended and not self.turns_left(reminder)

    def turns_left(self, reminder: Reminder) -> int:
        return max(reminder.due_turn - self._turns_taken(reminder), 0) if reminder.due_turn else 0

    def _turns_taken(self, reminder: Reminder) -> int:
        # By their time, so that importing old chats does not count.
        sql = "SELECT count(*) FROM turns WHERE role = 'user' AND julianday(time) >= julianday(?)"
        return int(self._ledger.value(sql, reminder.time.isoformat()))


def _occurrences(first: datetime, repeat: Repeat) -> Iterator[datetime]:
    """At the same time on the local clock, whatever daylight saving does."""
    local = first.astimezone()
    days = (_nth_day(local.date(), repeat, nth) for nth in count())
    wanted = (day for day in days if repeat != "weekdays" or day.weekday() < SATURDAY)
    times = MORNING_AND_EVENING if repeat == "twice daily" else (local.time(),)
    return (with_zone(datetime.combine(day, each)) for day in wanted for each in times)


def _nth_day(first: date, repeat: Repeat, nth: int) -> date:
    if repeat not in ("monthly", "yearly"):
        return first + timedelta(nth * (7 if repeat == "weekly" else 1))
    last = Calendar(first, "future").shifted("month", nth * (12 if repeat == "yearly" else 1)).last
    return last.replace(day=min(first.day, last.day))
