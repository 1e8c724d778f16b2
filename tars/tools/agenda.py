"""Actions and reminders, filed by when they are due, and what the user does to several at once."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import Literal, NamedTuple, cast, get_args

from tars.dates import now, parse_time
from tars.dates.clock import WEEKDAYS
from tars.errors import InputError
from tars.extract.actions.errands import is_same_person
from tars.memory.agenda import Stub, Task
from tars.memory.intake import MAX_MEMORY, accept
from tars.memory.records import Memory
from tars.memory.reminders import Reminder, Repeat
from tars.tools.specs import NONE, Remember, Remind, Revise
from tars.tools.toolbox import Toolbox

Side = Literal["mine", "waiting"]
When = Literal["Overdue", "Today", "This week", "Later", "No date", "Closed"]

SHOWN_AT_FIRST = 25  # of each group
LONGEST_TIME_PHRASE = 6  # words
_REPEATS: dict[Repeat, str] = {
    "twice daily": "every morning and evening",
    "daily": "every day",
    "weekdays": "every weekday",
    "weekly": rf"every week|every(?= (?:{'|'.join(WEEKDAYS)}))",
    "monthly": "every month",
    "yearly": "every year",
}


class Group(NamedTuple):
    side: Side
    when: When
    tasks: list[Task]
    total: int


def groups(tools: Toolbox, limits: Mapping[tuple[Side, When], int], *, closed: bool = False) -> list[Group]:
    """Those that hold anything, soonest first. `limits` says of which ones more is wanted."""
    space, user, today = tools.space, tools.config.user, now().date()

    @cache
    def side_of(person: str) -> Side:
        return "mine" if not person or user.is_called(person) or is_same_person(person, user.name, user) else "waiting"

    filed: dict[tuple[Side, When], list[Reminder | Stub]] = defaultdict(list)
    if closed:
        filed["mine", "Closed"] += [each for each in space.reminders.recent(finished=True)[::-1] if is_closed(each)]
    else:
        for reminder in space.reminders.recent():
            day = day_of(reminder) or (today if space.reminders.is_due(reminder) else None)
            filed["mine", _when(day, today)].append(reminder)
    for stub in space.agenda.done_actions() if closed else space.agenda.open_actions():
        filed[side_of(stub.person), "Closed" if closed else _when(stub.due, today)].append(stub)

    found = []
    for (side, when), entries in sorted(filed.items(), key=lambda pair: get_args(When).index(pair[0][1])):
        if not closed:  # what has just slipped matters more than what did long ago
            entries.sort(key=lambda each: day_of(each) or today, reverse=when == "Overdue")
        shown = entries[: limits.get((side, when), SHOWN_AT_FIRST)]
        actions = {each.id: each for each in space.memories.by_id(each.id for each in shown)}
        tasks = [each if isinstance(each, Reminder) else actions.get(each.id) for each in shown]
        found.append(Group(side, when, list(filter(None, tasks)), len(entries)))
    return [group for group in found if group.total]


def open_elsewhere(tools: Toolbox) -> dict[str, int]:
    """How many open actions each persona has that this one reads. They can only be changed there."""
    counts = {space.name: len(space.agenda.open_actions()) for space in tools.search.spaces()[1:]}
    return {name: count for name, count in counts.items() if count}


def day_of(task: Task | Stub) -> date | None:
    return task.due and task.due.astimezone().date() if isinstance(task, Reminder) else task.due


def is_closed(task: Task) -> bool:
    return task.status == "done"


def split_time(text: str) -> tuple[str, str]:
    """What is to be done, and any words at its end that say when, such as "friday 3pm"."""
    words = accept(text, "The text", MAX_MEMORY).rstrip(".。").split()
    for count in range(min(LONGEST_TIME_PHRASE, len(words) - 1), 0, -1):
        with suppress(InputError):
            parse_time(_timing(phrase := " ".join(words[-count:]))[1] or "today")
            return " ".join(words[:-count]), phrase
    return text, ""


def add_action(tools: Toolbox, text: str, due: str, owner: str) -> Memory:
    return tools.remember(Remember(text, kind="action", date=_day(due) if due else None, owner=owner))


def add_reminder(tools: Toolbox, text: str, when: str) -> Reminder:
    repeat, due = _timing(when)
    return cast(Reminder, tools.remind(Remind(text, due=due or None, repeat=repeat)))


def change(
    tools: Toolbox,
    tasks: Sequence[Task],
    *,
    status: Literal["active", "done", "archived"] | None = None,
    text: str | None = None,
    due: str | None = None,
    owner: str | None = None,
) -> None:
    """All of them, or none. An empty `due` or `owner` clears an action's. A reminder has no owner."""
    with tools.space.transaction():
        for task in tasks:
            if isinstance(task, Memory):
                day, who = _day(due), NONE if owner == "" else owner
                tools.revise(Revise(task.id, text=text, status=status, due=day, owner=who))
            elif due == "":
                raise InputError("A reminder needs a time: give one such as “tomorrow 9am”.")
            elif owner is None:
                repeat, time = _timing(due or "")
                state = "cancelled" if status == "archived" else status
                tools.remind(Remind(text, due=time or None, repeat=repeat, id=task.id, status=state))
                if time and task.due_turn:  # the time takes the place of the turns
                    reminder = tools.space.find_among([Reminder], task.id)
                    tools.space.reminders.schedule(reminder, due=reminder.due, repeat=repeat)


def put_back(tools: Toolbox, earlier: Sequence[Task]) -> None:
    """Undo a `change`, given the tasks as they were."""
    space = tools.space
    with space.transaction():
        for task in earlier:
            if isinstance(task, Memory):
                space.life.revise(task.id, text=task.text, due=task.due, owner=task.owner, source=tools.source)
                (space.life.complete if is_closed(task) else space.life.reinstate)(task.id, source=tools.source)
            else:
                if space.find_among([Reminder], task.id).status == "forgotten":
                    tools.restore(task.id)
                space.reminders.put_back(task)


def _when(due: date | None, today: date) -> When:
    """The week is the next seven days, so that it is not empty on a Friday."""
    if not due:
        return "No date"
    if due <= today:
        return "Today" if due == today else "Overdue"
    return "This week" if due < today + timedelta(7) else "Later"


def _timing(words: str) -> tuple[Repeat | None, str]:
    for repeat, phrases in _REPEATS.items():
        if match := re.match(rf"(?:{repeat}|{phrases})\b[, ]*", words, re.IGNORECASE):
            return repeat, words[match.end() :]
    return None, words


def _day(words: str | None) -> str | None:
    """An action takes the words that a reminder does, and keeps only their day."""
    if words is None:
        return None
    return NONE if words.lower() in ("", NONE) else parse_time(words).date().isoformat()
