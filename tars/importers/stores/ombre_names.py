"""What Ombre-Brain's names are in TARS. Its importer and its dialect both follow this, so old ids keep working.

bucket                          a memory of the kind `kind_of`; its ref is the bucket's id, and its title the name
what TARS has no field for      under OWN in the record's metadata: domains, anchor, a comment's author…
edge, evidence                  a relation between two memories
darkroom room, entry            a room, and a private note in it
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from typing import Any

from msgspec import Struct

from tars.dates import Period, find_dates, with_zone
from tars.errors import InputError
from tars.memory.comments import Comment
from tars.memory.records import Kind, Memory, derived_id
from tars.memory.reminders import Reminder, Repeat
from tars.text import clip

SYSTEM = OWN = "ombre"
NO_DOMAIN = "未分类"
SELF_MARKS = ("self_anchor", "自我", "first_person_anchor")
TAG_OF_KIND: dict[Kind, str] = {"self": "self_anchor", "whisper": "whisper", "impression": "daily_impression"}
PROFILE_TAG = "profile_fact"
EVIDENCE = "evidenced_by"
LARGEST = 10**6  # of any count that a reminder has

REPEAT_OF_RULE: dict[str, Repeat | None] = {
    "every_n_rounds": "turns",
    "daily": "daily",
    "morning_evening": "twice daily",
    "once": None,
    "none": None,
}
# A date that is written out. Others, such as "yesterday", are left to recall.
_WRITTEN = re.compile(r"\d{4}[./-]\d\d?[./-]\d\d?|(?P<year>\d{2,4} ?年 ?)?\d\d? ?月 ?\d\d? ?[日号號]")


def id_of(what: str, old_id: str) -> str:
    """Where it can, it begins with the old id, which then works wherever a shortened id does."""
    digest = derived_id(SYSTEM, what, old_id)
    return (old_id + digest)[: len(digest)] if re.fullmatch(r"[0-9a-f]{12,16}", old_id) else digest


def own(record: Memory | Comment | Reminder) -> dict[str, Any]:
    fields = record.metadata.get(OWN)
    return fields if isinstance(fields, dict) else {}


def labels(text: str) -> list[str]:
    return [label.strip() for label in re.split("[,，]", text) if label.strip()]


def is_self(tags_and_domains: Iterable[str]) -> bool:
    return any(each.lower() in SELF_MARKS for each in tags_and_domains)


def kind_of(tags: Iterable[str], domains: Iterable[str], *, is_feel: bool, is_event: bool) -> Kind:
    marks = [*tags, *domains]
    if is_self(marks):
        return "self"
    if is_feel:
        return "impression" if "daily_impression" in marks else "whisper" if "whisper" in marks else "feeling"
    if PROFILE_TAG in marks:
        return "preference" if "profile_preference" in marks else "fact"
    return "event" if is_event else "fact"


def share_of(importance: float) -> float:
    """From a scale of 1 to 10."""
    return min(max(importance, 1), 10) / 10


def day_in(text: str, today: date) -> Period | None:
    """The first date that is written out in the text. One without a year is in today's."""
    for match in _WRITTEN.finditer(text):
        written = f"{today.year}年{match[0]}" if "月" in match[0] and not match["year"] else match[0]
        for mention in find_dates(written, today):
            if mention.period.first == mention.period.last:
                return mention.period
    return None


def moment(text: str | None, zone: tzinfo | None, *, is_end: bool = False) -> datetime | None:
    """A date or an ISO time. A date is its day's first second, or if it ends something, its last."""
    if not (text := (text or "").strip()):
        return None
    with suppress(ValueError):
        return with_zone(datetime.combine(date.fromisoformat(text), time(23, 59, 59) if is_end else time(), zone))
    try:
        read = datetime.fromisoformat(text)
    except ValueError as error:
        raise InputError(f"Cannot read {clip(text, 15)!r} as a time: give a date or an ISO 8601 time.") from error
    return with_zone(read if read.tzinfo else read.replace(tzinfo=zone))


def count(number: int) -> int:
    return min(max(number, 0), LARGEST)


class Schedule(Struct, frozen=True):
    """What both a call to create a reminder and a row of their table say."""

    title: str
    content: str
    next_due_at: str | None = None
    start_at: str | None = None
    end_at: str | None = None
    session_id: str = ""
    repeat_rule: str = "every_n_rounds"
    interval_rounds: int = 6
    cooldown_minutes: int = 0
    daily_limit: int = -1
    max_injections: int = 0
    channel: str = "global"

    def as_reminder(self, id: str, created: datetime, zone: tzinfo | None = None) -> Reminder:
        """`zone` is that of the times that have none; by default, this machine's."""
        rule = self.repeat_rule.strip().lower() or "every_n_rounds"
        if rule not in REPEAT_OF_RULE:
            raise InputError(f"There is no repeat_rule {clip(rule, 15)!r}: choose from {', '.join(REPEAT_OF_RULE)}.")
        due = max(filter(None, (moment(self.start_at, zone), moment(self.next_due_at, zone))), default=created)
        usual_limit = 2 if rule == "morning_evening" else 1
        return Reminder(
            id=id,
            title=self.title,
            text=self.content if self.content.strip() else self.title,
            time=created,
            due=due,
            first_due=due,
            ends=moment(self.end_at, zone, is_end=True),
            repeat=REPEAT_OF_RULE[rule],
            turns=max(count(self.interval_rounds), 1) if rule == "every_n_rounds" else None,
            pause_minutes=count(self.cooldown_minutes),
            most_a_day=usual_limit if self.daily_limit < 0 else count(self.daily_limit),
            most=1 if rule == "once" else count(self.max_injections),
            metadata={OWN: {name: getattr(self, name) or "" for name in ("start_at", "session_id", "channel")}},
        )
