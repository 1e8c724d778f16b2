"""Finding the dates in running text, and reading one that is given as an argument."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple

from tars.dates import chinese, english
from tars.dates.clock import now, with_zone
from tars.dates.periods import Calendar, Lean, Period, Rule, one_day, whole_month
from tars.errors import InputError
from tars.text import clip, one_line

LONGEST_PHRASE = 200  # characters, of an argument that is a date

# ASCII, so that ignoring case cannot match a letter such as "ſ", which the tables do not hold.
_FLAGS = re.IGNORECASE | re.ASCII
_YEAR_LAST = r"(?<![\d./-])(\d\d?)[./-](\d\d?)[./-]((?:19|20)\d\d)(?!\d)"


class Mention(NamedTuple):
    start: int
    end: int
    period: Period


def find_dates(text: str, today: date, lean: Lean = "nearest") -> list[Mention]:
    """In order of appearance. Where two readings overlap, the longer wins."""
    calendar = Calendar(today, lean)
    found = []
    for pattern, (_, meaning) in _patterns(bool(re.search(english.CUE, text, _FLAGS)), text.isascii()):
        for match in pattern.finditer(text):
            with suppress(ValueError, OverflowError):  # such as 31 June
                found.append(Mention(match.start(), match.end(), meaning(match, calendar)))
    taken: set[int] = set()
    kept = []
    for mention in sorted(found, key=lambda each: each.start - each.end):
        if taken.isdisjoint(places := range(mention.start, mention.end)):
            taken.update(places)
            kept.append(mention)
    return sorted(kept)


def parse_period(text: str, lean: Lean = "past") -> Period:
    """The days that a whole argument means, or an error that says why it cannot be told."""
    text, today = _phrase(text), now().date()
    with suppress(ValueError):
        return one_day(datetime.fromisoformat(text).date())
    if (match := re.fullmatch(_YEAR_LAST, text)) and len(days := _readings(match)) > 1:
        raise InputError(f"The date {text!r} could mean {days[0]} or {days[1]}: write it that way round.")
    # "March" and "the 17th" count as dates in running text only after such a word.
    for phrase in (text, f"in {text}", f"on {text}"):
        for mention in find_dates(phrase, today, lean):
            if mention.end == len(phrase) and phrase[: mention.start].lower() in ("", "in ", "on ", "by "):
                return mention.period
    raise InputError(f'Cannot read {clip(text, 15)!r} as a date: try 2026-06-15, "last Tuesday" or "March".')


def parse_time(text: str) -> datetime:
    """A coming moment: ISO 8601, "in 20 minutes", or a day and a time of day. A bare day means nine in the morning."""
    text, current = _phrase(text), now()
    if re.search(r"\d[T ]\d", text):
        with suppress(ValueError):
            return with_zone(datetime.fromisoformat(text))
    if match := re.fullmatch(r"(?:in )?(\d{1,5}) ?(m|mins?|minutes?|分钟|h|hours?|小时|d|天)[后後]?", text, re.I):
        unit = {"m": "minutes", "分": "minutes", "h": "hours", "小": "hours"}.get(match[2][0].lower(), "days")
        return current + timedelta(**{unit: int(match[1])})
    clock, rest = _time_of_day(text)
    if rest or not clock:
        return with_zone(datetime.combine(parse_period(rest, "future").first, clock or time(9)))
    today = with_zone(datetime.combine(current.date(), clock))
    return today if today > current else with_zone(datetime.combine(current.date() + timedelta(1), clock))


def _phrase(text: str) -> str:
    if len(text := one_line(text)) > LONGEST_PHRASE:
        raise InputError(f"Cannot read {clip(text, 15)!r} as a date: give one of {LONGEST_PHRASE} characters at most.")
    return text


def _time_of_day(text: str) -> tuple[time | None, str]:
    patterns = (
        r"(?:\bat )?\b(?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>[ap]m)\b",
        r"(?P<half>[上下中]午|[早晚]上)?(?:\bat )?(?<!\d)(?P<hour>\d\d?):(?P<minute>\d\d)",
        rf"(?P<half>[上下中]午|[早晚]上)?(?P<hour>{chinese.NUMBER})[点點](?:(?P<minute>半|{chinese.NUMBER})分?)?",
    )
    match = next(filter(None, (re.search(pattern, text, re.I) for pattern in patterns)), None)
    if not match:
        return None, text
    hour, half = chinese.number(match["hour"]), (match["half"] or "").lower()
    minute = 30 if match["minute"] == "半" else chinese.number(match["minute"] or "0")
    if hour > 23 or minute > 59:
        raise InputError(f"There is no such time as {match[0]!r}: give one from 00:00 to 23:59.")
    if half in ("pm", "下午", "晚上") and hour < 12:
        hour += 12
    elif half == "am" and hour == 12:
        hour = 0
    return time(hour, minute), one_line(f"{text[: match.start()]} {text[match.end() :]}").strip(", ")


def _readings(match: re.Match[str]) -> list[date]:
    """01/02/2024 is two different days, depending on the side of the Atlantic."""
    first, second, year = map(int, match.groups())
    days = set()
    for month, day in ((first, second), (second, first)):
        with suppress(ValueError):
            days.add(date(year, month, day))
    return sorted(days)


def _only_reading(match: re.Match[str], _: Calendar) -> Period:
    (day,) = _readings(match)
    return one_day(day)


_NUMERIC: list[Rule] = [
    (r"(?<!\d)((?:19|20)\d\d)[./-](\d\d?)[./-](\d\d?)(?!\d)", lambda m, c: one_day(date(*map(int, m.groups())))),
    (r"(?<![\d-])((?:19|20)\d\d)-(\d\d)(?![\d-])", lambda m, c: whole_month(int(m[1]), int(m[2]))),
    (_YEAR_LAST, _only_reading),
]


@cache
def _patterns(has_cue: bool, is_ascii: bool) -> list[tuple[re.Pattern[str], Rule]]:
    """Those that can match such a text."""
    rules = [*([*_NUMERIC, *english.RULES] if has_cue else []), *([] if is_ascii else chinese.RULES)]
    return [(re.compile(rule[0], _FLAGS), rule) for rule in rules]
