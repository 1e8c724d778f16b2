"""The title and the date that stand above a transcript or a note, or else in its file's name."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import takewhile

from tars.dates import with_zone
from tars.dates.clock import MONTHS, local
from tars.importers.source import Source

_MONTHS = [month[:3].lower() for month in MONTHS]
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)"
_MONTH = rf"\b(?P<month>{'|'.join([*MONTHS, 'sept', *_MONTHS])})\b\.?"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th)?"
_CLOCK = r"(?:\D{1,5}(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?\s?(?P<half>[ap]m)?)?"
# A date such as 01/02/2026 could be either of two days, so it is not read.
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)(?!\d){_CLOCK}",
        rf"{_MONTH} {_DAY},? {_YEAR}{_CLOCK}",
        rf"{_DAY} {_MONTH},? {_YEAR}{_CLOCK}",
        rf"(?P<utc>GMT)?{_YEAR}(?P<month>\d\d)(?P<day>\d\d)[-_](?P<hour>\d\d)(?P<minute>\d\d)",  # Zoom and Teams
    )
]
_NO_TITLE = re.compile(r"(?:attendees|participants|date|transcript|summary keywords|speakers)(?::|$)", re.IGNORECASE)
_TITLE_FIELD = re.compile(r"^(?:title|meeting|subject|topic): *", re.IGNORECASE)
_RECORDING_SUFFIX = re.compile(r"-\d{8}_\d{6}-Meeting (?:Recording|Transcript)$")
_EXTENSIONS = re.compile(r"(?:\.(?:turns|transcript|[a-z]{2}(?:-[A-Z]{2})?|txt|vtt|srt|jsonl?|wav|m4a|mp[34]))+$")
_JOINER = re.compile(r"_|(?<!\d)-|-(?!\d)")  # but not the hyphens in a date
# What programs and hurried people call a file: counters, ids, and words that would do for any other.
_STOCK_WORDS = """am at aud audio avo call caption captions capture cc chat clip closed conversation copy document dsc
    en export file final gallery gmt img meet meeting memo mov mvi my new note notes of only otter output pm ptt pxl rec
    record recorder recording saved screen screencast session sound srt subtitles teams text track transcript
    transcription turns untitled utc vid video voice vtt wa whatsapp youtube zh zoom
    新 年 月 日 会议 會議 记录 录音 錄音 录屏 语音 語音 未命名 转写 字幕""".split()
_SAYS_NOTHING = re.compile(rf"(?:{'|'.join(_STOCK_WORDS)}){{1,3}}|[a-z]", re.IGNORECASE)
_CODES = re.compile(r"\b[a-z]{3}-[a-z]{4}-[a-z]{3} \(|[0-9a-f-]{16,}|otter_ai|^[a-z]{1,3}\d{4}[a-z]?$", re.IGNORECASE)
_NO_NAME = re.compile(r"(?:meeting ?)?(?:transcript|notes)?|chat|journal|document|untitled", re.IGNORECASE)


def title_of(heading: Sequence[str], source: Source) -> str:
    heading = list(takewhile(lambda line: not _NO_TITLE.match(line), heading))
    titles = [_TITLE_FIELD.sub("", line.strip("#=*- \t")).strip("\"'") for line in heading]
    title = _RECORDING_SUFFIX.sub("", next(filter(None, titles), ""))
    return title_in_name(source.name) if _NO_NAME.fullmatch(title) else title


def title_in_name(name: str) -> str:
    """A file's name, if it says what the file is about. Otherwise nothing, so that a title is made up."""
    name = rest = _RECORDING_SUFFIX.sub("", _EXTENSIONS.sub("", name))
    for date in _DATES:
        rest = date.sub(" ", rest[:300])
    words = re.findall(r"[^\W\d_]+", _CODES.sub(" ", rest))
    if all(map(_SAYS_NOTHING.fullmatch, words)):
        return ""
    title = name if " " in name else " ".join(_JOINER.sub(" ", name).split())
    return title[0].upper() + title[1:] if title.islower() else title


def time_of(heading: Sequence[str], source: Source) -> datetime:
    matches = (match for line in (*heading, source.name) for date in _DATES if (match := date.search(line[:300])))
    for match in matches:
        with suppress(ValueError):  # digits that only look like a date
            return _time(match.groupdict(""))
    return source.modified


def seconds_of(clock: str) -> float:
    """Such as 33:10, 1:02:03 or 00:00:04,859."""
    parts = reversed(clock.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**place for place, part in enumerate(parts)), 3)


def _time(parts: dict[str, str]) -> datetime:
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"][:3].lower()) + 1
    hour = int(parts["hour"] or 0)
    if half := parts.get("half"):
        hour = hour % 12 + 12 * (half.lower() == "pm")
    time = datetime(int(parts["year"]), month, int(parts["day"]), hour, int(parts["minute"] or 0))
    return local(time.replace(tzinfo=UTC)) if parts.get("utc") else with_zone(time)
