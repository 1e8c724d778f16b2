"""The time now, and how a day is written for people."""

from datetime import date, datetime

from tars.errors import InputError

# Written out, because strftime follows the locale.
MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


def with_zone(time: datetime) -> datetime:
    """A time without a zone is this machine's."""
    if not 1900 <= time.year < 3000:
        raise InputError(f"The time {time.isoformat()} is out of range: give a year from 1900 to 2999.")
    return time if time.tzinfo else local(time)


def local(time: datetime) -> datetime:
    """In this machine's zone. Windows knows none before 1970, so there an earlier time gets today's offset."""
    try:
        return time.astimezone()
    except OSError:
        return time.astimezone(now().tzinfo) if time.tzinfo else time.replace(tzinfo=now().tzinfo)


def spoken_date(day: date) -> str:
    """Such as "Tue 10 Mar 2026"."""
    return f"{WEEKDAYS[day.weekday()][:3]} {day.day} {MONTHS[day.month - 1][:3]} {day.year}"
