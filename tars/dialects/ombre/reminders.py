"""Reminders, as rows of Ombre's table."""

from datetime import timedelta

import msgspec
from msgspec.structs import replace

from tars.dates import now
from tars.dialects.base import Context
from tars.dialects.ombre import specs
from tars.dialects.ombre.buckets import Json, within
from tars.errors import InputError, NotFoundError
from tars.importers.stores.ombre_names import OWN, REPEAT_OF_RULE, Schedule, count, id_of, moment, own
from tars.memory.intake import accept_metadata
from tars.memory.records import new_id
from tars.memory.reminders import Reminder
from tars.memory.space import Space
from tars.recall.hits import SHORT_ID
from tars.text import clip

MOST_LISTED = 1000
_RULE_OF_REPEAT = {repeat: rule for rule, repeat in REPEAT_OF_RULE.items() if repeat}


def create(context: Context, call: specs.ReminderCreate) -> Json:
    reminder = msgspec.convert(call, Schedule, from_attributes=True).as_reminder(new_id(), now())
    reminder = replace(reminder, source=context.source, metadata=accept_metadata(reminder.metadata))
    return {"status": "created", "reminder": _row(context.space, context.space.reminders.put(reminder))}


def listed(context: Context, call: specs.ReminderList) -> Json:
    kept = [each for each in context.space.reminders.recent(finished=True) if each.status != "forgotten"]
    wanted = [each for each in kept if (call.status or "active") in ("all", _status(each))]
    rows = [_row(context.space, each) for each in wanted[: within(call.limit, MOST_LISTED)]]
    return {"count": len(rows), "reminders": rows}


def update(context: Context, call: specs.ReminderUpdate) -> Json:
    space = context.space
    with space.transaction():
        if not (reminder := _find(space, call.reminder_id.strip())):
            return {"error": "not found", "id": call.reminder_id}
        if call.snooze_minutes > 0:
            reminder = space.reminders.snooze(reminder, now() + timedelta(minutes=count(call.snooze_minutes)))
        else:
            reminder = _changed(reminder, call)
        reminder = space.reminders.put(_keeping(reminder, updated_at=now().isoformat()))
    return {"status": "updated", "reminder": _row(space, reminder)}


def due(space: Space, session: str) -> list[Reminder]:
    """One that was set for a session is due only there."""
    return [each for each in space.reminders.due() if own(each).get("session_id", "") in ("", session)]


def _find(space: Space, id: str) -> Reminder | None:
    reminder = space.ledger.get(Reminder, id_of("reminder", id))
    try:
        reminder = reminder or (space.find_among([Reminder], id) if len(id) >= SHORT_ID else None)
    except NotFoundError:
        return None
    return reminder if reminder and reminder.status != "forgotten" else None


def _changed(reminder: Reminder, call: specs.ReminderUpdate) -> Reminder:
    reminder = replace(
        reminder,
        title=call.title or reminder.title,
        text=call.content or reminder.text,
        most_a_day=reminder.most_a_day if call.daily_limit < 0 else count(call.daily_limit),
        most=reminder.most if call.max_injections < 0 else count(call.max_injections),
    )
    if time := moment(call.next_due_at, None):
        reminder = replace(reminder, due=time, first_due=time, due_turn=None)
    if not (status := call.status.strip().lower()):
        return reminder
    if status not in ("active", "done", "archived"):
        raise InputError(f"There is no status {clip(status, 15)!r}: choose from active, done, archived.")
    reminder = replace(reminder, status="active" if status == "active" else "done")
    return _keeping(reminder, archived=status == "archived", resolved_at=now().isoformat())


def _keeping(reminder: Reminder, **fields: object) -> Reminder:
    return replace(reminder, metadata=reminder.metadata | {OWN: own(reminder) | fields})


def _status(reminder: Reminder) -> str:
    return "archived" if reminder.status == "done" and own(reminder).get("archived") else reminder.status


def _row(space: Space, reminder: Reminder) -> Json:
    kept, last = own(reminder), reminder.last_given
    unrepeated = "once" if reminder.most == 1 else "none"
    return {
        "id": reminder.id,
        "title": reminder.title or clip(reminder.text, 15),
        "content": reminder.text,
        "status": _status(reminder),
        "source": kept.get("source") or reminder.source,
        "channel": kept.get("channel") or "global",
        "session_id": kept.get("session_id", ""),
        "start_at": kept.get("start_at", ""),
        "end_at": reminder.ends or "",
        "next_due_at": reminder.due or "",
        "repeat_rule": _RULE_OF_REPEAT.get(reminder.repeat, reminder.repeat) if reminder.repeat else unrepeated,
        "interval_rounds": reminder.turns or 0,
        "rounds_left": space.reminders.turns_left(reminder),
        "cooldown_minutes": reminder.pause_minutes,
        "daily_limit": reminder.most_a_day,
        "daily_reminder_date": last.astimezone().date() if last else "",
        "daily_reminder_count": reminder.given_that_day,
        "max_injections": reminder.most,
        "last_reminded_at": last,
        "last_reminded_round": kept.get("last_reminded_round", 0),
        "reminder_count": reminder.given,
        "created_at": reminder.time,
        "updated_at": kept.get("updated_at") or reminder.time,
        "resolved_at": kept.get("resolved_at") or last if reminder.status == "done" else None,
    }
