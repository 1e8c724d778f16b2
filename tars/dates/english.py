"""Dates as they are said and written in English."""

import re
from datetime import timedelta
from typing import cast

from tars.dates.clock import MONTHS, WEEKDAYS
from tars.dates.periods import Calendar, Period, Rule, Unit, one_day, whole_month, whole_year

_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()
_VAGUE_COUNTS = {"a": 1, "an": 1, "a couple of": 2, "a couple": 2, "couple of": 2, "a few": 3, "few": 3}
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()
_ORDINALS += [f"twenty {word}" for word in _ORDINALS[:9]] + ["thirtieth", "thirty first"]
_STEPS = {"last": -1, "past": -1, "this past": -1, "this": 0, "this coming": 0, "the": 0, "next": 1}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}

MONTH = rf"(?P<month>{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)}|tues|thurs?|fri|weds|(?<=last )(?:mon|tue|wed|thu|sat|sun))"
ORDINAL_WORD = "|".join(word.replace(" ", "[ -]") for word in reversed(_ORDINALS))
DAY = rf"(?P<day>[0-3]?\d(?:st|nd|rd|th)?|{ORDINAL_WORD})"
ORDINAL = rf"(?P<day>[0-3]?\d(?:st|nd|rd|th)|{ORDINAL_WORD})"
YEAR = r"(?P<year>(?:19|20)\d\d)"
COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join([*_VAGUE_COUNTS, *_COUNTS])})"
UNIT = r"(?P<unit>day|week|fortnight|month|year)s?"
STEP = r"(?P<step>this past|this coming|last|this|next)"
ON_WEEKDAY = rf"(?:(?:{'|'.join(WEEKDAYS)}),? )?"
# "The third" is a date at the end of a phrase, and not in "the third option".
PHRASE_END = r"(?=\s*(?:$|[.,;!?)]|(?:at|and|then|so|if|please|latest|i|we|or|but)\b))"


def _month(match: re.Match[str]) -> int:
    return [name[:3].lower() for name in MONTHS].index(match["month"][:3].lower()) + 1


def _weekday(match: re.Match[str]) -> int:
    return [name[:3].lower() for name in WEEKDAYS].index(match["weekday"][:3].lower())


def _day(match: re.Match[str]) -> int:
    word = match["day"].lower().replace("-", " ")
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else int(word.rstrip("stndrh"))


def _year(match: re.Match[str]) -> int | None:
    return int(match["year"]) if match["year"] else None


def _step(match: re.Match[str]) -> int:
    return _STEPS[match["step"].lower()]


def _unit(match: re.Match[str]) -> Unit:
    return cast(Unit, match["unit"].lower())


def _away(match: re.Match[str], calendar: Calendar, sign: int) -> Period:
    word = match["count"].lower()
    count = sign * (_VAGUE_COUNTS.get(word) or (_COUNTS.index(word) + 1 if word in _COUNTS else int(word)))
    return (
        calendar.away("week", 2 * count) if match["unit"].lower() == "fortnight" else calendar.away(_unit(match), count)
    )


def _stepped_weekday(match: re.Match[str], calendar: Calendar) -> Period:
    if _step(match) == 1:
        return calendar.weekday_of_week(_weekday(match), 1)
    if _step(match) == -1:
        return calendar.leaning("past").weekday(_weekday(match))
    looks_back = calendar.lean == "past" and match["step"].lower() == "this"
    return calendar.leaning("past" if looks_back else "future").weekday(_weekday(match))


def _stepped_month(match: re.Match[str], calendar: Calendar) -> Period:
    month, today = _month(match), calendar.today
    years = {-1: -(month >= today.month), 0: 0, 1: int(month <= today.month)}[_step(match)]
    return whole_month(today.year + years, month)


def _season(match: re.Match[str], calendar: Calendar) -> Period:
    """The northern seasons, as three whole months."""
    month, today = _SEASONS[match["season"].lower()], calendar.today
    seasons = []
    for year in [int(match["year"])] if match.groupdict().get("year") else range(today.year - 2, today.year + 2):
        first = whole_month(year, month).first
        seasons.append(Period(first, Calendar(first, "nearest").shifted("month", 2).last))
    step = _step(match) if "step" in match.groupdict() else 0
    allowed = [each for each in seasons if {-1: each.last < today, 0: True, 1: each.first > today}[step]]
    return min(allowed, key=lambda season: season.days_from(today))


def _end_of(match: re.Match[str], calendar: Calendar) -> Period:
    step = _step(match) if match["step"] else 0
    if _unit(match) == "week":  # the working week
        return one_day(max(calendar.weekday_of_week(4, step).first, calendar.shifted("day", 7 * min(step, 0)).first))
    return one_day(calendar.shifted(_unit(match), step).last)


def _recent(match: re.Match[str], calendar: Calendar) -> Period:
    return Period(_away(match, calendar, -1).first, calendar.today)


def _week_after(match: re.Match[str], calendar: Calendar) -> Period:
    return one_day(calendar.leaning("future").weekday(_weekday(match)).first + timedelta(7))


_RULES: list[Rule] = [
    (r"today|tonight|this (?:morning|afternoon|evening)|eod|close of (?:play|business)", lambda m, c: c.shifted("day", 0)),
    (r"yesterday|last night", lambda m, c: c.shifted("day", -1)),
    (r"tomorrow|tmrw", lambda m, c: c.shifted("day", 1)),
    (r"(?:the )?(?:day before yesterday|night before last)", lambda m, c: c.shifted("day", -2)),
    (r"(?:the )?day after tomorrow", lambda m, c: c.shifted("day", 2)),
    (rf"{COUNT} {UNIT} (?:ago|back)(?: today)?", lambda m, c: _away(m, c, -1)),
    (rf"(?:in|within) {COUNT} {UNIT}(?:'s?)?(?: time)?", lambda m, c: _away(m, c, 1)),
    (rf"{COUNT} {UNIT} (?:from (?:now|today)|today)", lambda m, c: _away(m, c, 1)),
    (rf"the (?:last|past) {COUNT} {UNIT}", _recent),
    (rf"{WEEKDAY}", lambda m, c: c.weekday(_weekday(m))),
    (rf"{STEP} {WEEKDAY}", _stepped_weekday),
    (rf"{WEEKDAY},? (?:of )?{STEP} week", lambda m, c: c.weekday_of_week(_weekday(m), _step(m))),
    (rf"{STEP} week,? (?:on )?{WEEKDAY}", lambda m, c: c.weekday_of_week(_weekday(m), _step(m))),
    (rf"a week (?:on|from) {WEEKDAY}", _week_after),
    (rf"{STEP} (?P<unit>week|month|year)", lambda m, c: c.shifted(_unit(m), _step(m))),
    (r"the (?P<unit>week|month|year) before last", lambda m, c: c.shifted(_unit(m), -2)),
    (r"the (?P<unit>week|month|year) after next", lambda m, c: c.shifted(_unit(m), 2)),
    (r"(?:last|this past) weekend", lambda m, c: c.weekend(-1)),
    (r"next weekend", lambda m, c: c.weekend(1)),
    (r"(?:this|the) weekend", lambda m, c: c.weekend(-1 if c.lean == "past" and c.today.weekday() < 5 else 0)),
    (r"(?:the )?end of (?:(?P<step>the|this|next|last) )?(?P<unit>day|week|month|year)", _end_of),
    (rf"(?:the )?end of {MONTH}", lambda m, c: one_day(c.month(_month(m)).last)),
    (rf"{ON_WEEKDAY}(?:the )?{DAY} (?:of )?{MONTH}(?:,? ?{YEAR})?", lambda m, c: c.day_of_year(_month(m), _day(m), _year(m))),
    (rf"{ON_WEEKDAY}{MONTH}\.? (?:the )?{DAY}(?:, ?{YEAR})?", lambda m, c: c.day_of_year(_month(m), _day(m), _year(m))),
    (rf"{MONTH}\.? {DAY} {YEAR}", lambda m, c: c.day_of_year(_month(m), _day(m), _year(m))),
    (rf"{WEEKDAY},? (?:the )?{ORDINAL}", lambda m, c: c.day_of_month(_day(m))),
    (rf"(?:(?<=on )|(?<=by )|(?<=for )|(?<=till )|(?<=until )|(?<=before ))the {ORDINAL}{PHRASE_END}", lambda m, c: c.day_of_month(_day(m))),
    (rf"{MONTH},? (?:of )?{YEAR}", lambda m, c: c.month(_month(m), _year(m))),
    # May, March and April are also a verb or a name, so a bare month needs a word before it.
    (rf"(?:in|during|since|until|by|early|late|mid)[ -]{MONTH}(?!'s|,? (?:of )?\d)", lambda m, c: c.month(_month(m))),
    (rf"{STEP} (?!may (?:be|have|not|take|help|seem|sound)){MONTH}", _stepped_month),
    (rf"{STEP} (?P<season>{'|'.join(_SEASONS)})", _season),
    (rf"(?P<season>{'|'.join(_SEASONS)}) (?:of )?{YEAR}", _season),
    (rf"(?:in|during|since) {YEAR}(?![-./]\d)", lambda m, c: whole_year(int(m["year"]))),
]  # fmt: skip

# Every rule needs one of these, and most texts have none, which one look shows.
CUE = (
    r"\d|day|night|morning|afternoon|evening|eod|close of|tomorrow|tmrw|week|month|year"
    rf"|(?<![a-z])(?:{MONTH}|{WEEKDAY}|{ORDINAL_WORD}|{'|'.join(_SEASONS)})(?![a-z])"
)
# Not \b, which would not fall between a Latin letter and a Chinese character.
RULES: list[Rule] = [(rf"(?<![a-z0-9])(?:{pattern})(?![a-z0-9]|:\d)", meaning) for pattern, meaning in _RULES]
