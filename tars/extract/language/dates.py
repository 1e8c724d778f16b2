"""Pinning the dates in a statement to the calendar, as seen from the day it was said."""

import re
from datetime import date, timedelta

from tars.dates import Lean, Period, find_dates
from tars.dates.chinese import NUMBER
from tars.dates.clock import MONTHS, WEEKDAYS
from tars.extract.language.grammar import is_past_tense
from tars.text import is_chinese

# To find where dates stand in a text, any day will do to read them from.
_ANY_DAY = date(2000, 6, 15)
_LOOKS_AHEAD = re.compile(
    r"\b(?:will|(?:decided|agreed|promised|plan\w*|hop\w+|going) to|gonna|next|due|booked (?:in )?for"
    r"|scheduled|coming|starts|is on|are on)\b|'ll\b"
    r"|要|将|將|打算|准备|約|约了",
    re.I,
)
_LOOKS_BACK = re.compile(r"[了过過]|刚|剛")
# Words that mean another day when they are read later.
_RELATIVE = re.compile(
    r"\b(?:to(?:day|night|morrow)|tmrw|yesterday|ago|back|last|next|this|past|eod|end|week)"
    r"|[昨今明前后後去上下这這本底]",
    re.I,
)
_HAS_PREPOSITION = re.compile(
    r"\b(?:on|by|for|from|since|until|till|before|after|of|to|at|due|during|is|was|than)\s+$|^\s*$", re.I
)
_OWN_PREPOSITION = re.compile(r"(?:in|during|since|until|by|early|late|mid)[ -](?=\d{4}|[A-Za-z]+$)", re.I)
# After a day these add nothing, though alone they would mean today or a whole month.
_SAYS_NO_MORE = re.compile(r"(?<=[一二三四五六日天号號])下班|(?:(?<=th)|(?<=[123][snr][td])) of this month")
# A deadline that names no day, and how many days off it is.
_IMPLIED = {
    r"\b(?:first thing|in the morning|by morning|overnight)\b": 1,
    r"\b(?:(?:after|before|by|at) (?:lunch|lunchtime|noon|midday|break|coffee|dinner|tea)"
    r"|(?:right|straight) (?:away|after)|after (?:this|the) (?:call|meeting)|after this$|(?:right )?now$"
    r"|before (?:i|you|we) (?:go|leave)(?! on| to| live)|way home"
    r"|as soon as we|(?:within|in) (?:the next|the|an) hour|end of (?:the )?shift"
    r"|(?:by|before) (?:\d\d?|two|three|four|five|six|ten|eleven|twelve)(?: ?[ap]m| o'clock)?$)"
    r"|散[会會]|[会會][后後]|[马馬]上|回去就|待[会會]|一[会會]儿?|等[会會下]"
    r"|[中下]午|晚上|小[时時]之?[内內]|[现現]在就": 0,
}


def names_a_date(text: str) -> bool:
    return bool(find_dates(text, _ANY_DAY))


def without_dates(text: str, said: date = _ANY_DAY) -> str:
    for start, end, _ in reversed(find_dates(text, said)):
        text = f"{text[:start]} {text[end:]}"
    return text


def lean_of(text: str) -> Lean:
    if _LOOKS_AHEAD.search(text):
        return "future"
    is_past = _LOOKS_BACK.search(text) or any(map(is_past_tense, re.findall(r"[a-z']+", text.lower())))
    return "past" if is_past else "nearest"


def event_date(text: str, said: date) -> date | None:
    """The day that a statement names. For a longer period, its first day, or the day it was said if that is inside."""
    periods = [mention.period for mention in find_dates(text, said, lean_of(text))]
    if not periods:
        return None
    period = min(periods, key=lambda each: each.last - each.first)
    return said if period.holds(said) else period.first


def due_date(text: str, said: date) -> date | None:
    """The last deadline named, since people correct themselves. "Next week" is due on its Friday,
    and a weekend on its Saturday.
    """
    text = _SAYS_NO_MORE.sub("", text)
    periods = [mention.period for mention in find_dates(text, said, "future") if mention.period.last >= said]
    if not periods:
        return None
    period = min(reversed(periods), key=lambda each: each.last - each.first)
    days = (period.last - period.first).days + 1
    return max(period.last - timedelta({7: 2, 2: 1}.get(days, 0)), said)


def implied_due_date(text: str, said: date) -> date | None:
    """What only a promise makes a date of: "after lunch", "first thing", "二十五号给你"."""
    if day := re.search(rf"(?<![\d第]){NUMBER}[号號](?![楼樓线線机機门門房厅廳桌床])", text):
        return due_date(f"{day[0]}前", said)
    if ending := re.search(r"\bbefore the (week|month|year)(?:'s| is) out", text, re.IGNORECASE):
        return due_date(f"the end of the {ending[1]}", said)
    days = (days for pattern, days in _IMPLIED.items() if re.search(pattern, text.strip(" .,!?"), re.IGNORECASE))
    return next((said + timedelta(each) for each in days), None)


def with_absolute_dates(text: str, said: date, lean: Lean, *, weekdays: bool, years: bool = True) -> str:
    """Rewrites "yesterday" and its like. A bare weekday only if asked to: in a fact it tends to mean every week.

    Without `years`, "this year" and "last spring" stay, as they read better in notes that carry their own date.
    """
    text = _SAYS_NO_MORE.sub("", text)
    for start, end, period in reversed(find_dates(text, said, lean)):
        words, before, after = text[start:end], text[:start], text[end:]
        is_weekday = words.capitalize() in WEEKDAYS or re.fullmatch(
            r"(?:[周週]|星期|[礼禮]拜).|the (?:twenty |thirty )?\S+(?:th|st|nd|rd)(?: of \w+)?|.{1,3}[号號]", words
        )
        if not (_RELATIVE.search(words) or (weekdays and is_weekday)) or after.startswith(("'s", "’s")):
            continue
        if not years and (period.last - period.first).days > 31:
            continue
        after = after.removeprefix(" itself")
        if is_chinese(words):
            time_of_day = "晚上" if words.endswith("晚") else "前" if "下班" in words else ""
            text = before + _in_chinese(period) + time_of_day + after
        elif not _OWN_PREPOSITION.match(words):
            preposition, name = _in_english(period)
            if part := re.match(r" (morning|afternoon|evening|night)\b", after, re.IGNORECASE):
                name, after = f"the {part[1]} of {name}", after[part.end() :]
            opens = not before and preposition == "in" and after.startswith((" we ", ", "))
            text = before + (name if _HAS_PREPOSITION.search(before) and not opens else f"{preposition} {name}") + after
    return text


def with_capitals(text: str) -> str:
    """For days and months in a transcript that has none. "May" and "march" are verbs too."""
    names = {*WEEKDAYS, *MONTHS} - {"May", "March"}
    return re.sub(
        r"\b[a-z]+", lambda word: word[0].title() if word[0].title().removesuffix("s") in names else word[0], text
    )


def chinese_date(day: date) -> str:
    return f"{day.year}年{day.month}月{day.day}日"


def _in_english(period: Period) -> tuple[str, str]:
    first, days = period.first, (period.last - period.first).days + 1
    month = f"{MONTHS[first.month - 1]} {first.year}"
    if days == 1:
        return "on", f"{WEEKDAYS[first.weekday()]} {first.day} {month}"
    if days == 2:
        return "on", f"the weekend of {first.day} {month}"
    if days <= 7:
        return "in", f"the week of {first.day} {month}"
    if days <= 31:
        return "in", month
    if days >= 365 and (first.month, first.day) == (1, 1):
        return "in", str(first.year)
    return "in", f"{month} to {MONTHS[period.last.month - 1]} {period.last.year}"


def _in_chinese(period: Period) -> str:
    first, days = period.first, (period.last - period.first).days + 1
    if days <= 7:
        return chinese_date(first) + {1: "", 2: "那个周末"}.get(days, "那周")
    return f"{first.year}年" if days >= 365 else f"{first.year}年{first.month}月"
