"""WebVTT and SRT as Zoom, Teams and YouTube write them."""

import re
from itertools import pairwise

from msgspec.structs import replace

from tars.importers.cues import Cue, parse, unescaped
from tars.importers.drafts import Draft
from tars.importers.headings import time_of, title_of
from tars.importers.limits import check_lines
from tars.importers.source import Source
from tars.importers.spoken import FINISHED
from tars.memory.episodes import NewTurn
from tars.text import CJK

# What TARS's own captions say so that they read back as they were: that each cue is a whole turn, and that one has
# no speaker.
WHOLE_TURNS = "NOTE Each cue is one turn."
NOBODY = "(unnamed)"

MAX_HEADING_LINES = 60
PAUSE_SECONDS = 1.5
LONGEST_JOINED = 300  # characters, since automatic captions have no full stops

_LABEL = re.compile(r"(?![a-z]+ \S+ \S+ )([^:：]{1,200})(?:: |：)(.+)")
_UNSPACED = re.compile(rf"(?![\uac00-\ud7af])[{CJK}，。]{{2}}")
_SETTING = re.compile(r"(?:Kind|Language|Style):|NOTE\b|STYLE|REGION|X-TIMESTAMP")


def read(source: Source) -> list[Draft] | None:
    check_lines(source.text)  # here, since this is the first reader of what is not JSON
    heading, cues = parse(source.text)
    is_vtt = any(line.startswith("WEBVTT") for line in heading[:5])
    if not is_vtt and (not cues or len(heading) > MAX_HEADING_LINES or any("```" in line for line in heading)):
        return None
    if WHOLE_TURNS in heading:
        turns = [_turn(cue) for cue in cues]
    elif _are_labelled(cues):
        turns = [_labelled_turn(cue) for cue in cues]
    else:
        turns = _sentences(_unrolled(cues))
    above_settings = heading[: next((at for at, line in enumerate(heading) if _SETTING.match(line)), len(heading))]
    title = unescaped(title_of([line.removeprefix("WEBVTT") for line in above_settings], source))
    dated = sorted(heading, key=lambda line: not line.startswith("NOTE"))  # a title may name some other day
    return [Draft("meeting", title, time_of(dated, source), turns)]


def _turn(cue: Cue) -> NewTurn:
    text = cue.lines[0]
    for line in cue.lines[1:]:
        text = _joined(text, line)
    return NewTurn(unescaped(text), unescaped(cue.voice or "").strip(), start=cue.start, end=cue.end)


def _are_labelled(cues: list[Cue]) -> bool:
    """Zoom starts each cue with `Name: `. Elsewhere a colon is part of what was said."""
    return 2 * sum(cue.voice is None and bool(_LABEL.match(cue.lines[0])) for cue in cues) > len(cues) - 1


def _labelled_turn(cue: Cue) -> NewTurn:
    if label := _LABEL.match(cue.lines[0]):
        cue = cue._replace(voice="" if label[1] == NOBODY else label[1], lines=[label[2], *cue.lines[1:]])
    return _turn(cue)


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """YouTube shows each line again above the next."""

    def repeats(before: Cue, cue: Cue) -> bool:
        return cue.voice is None and cue.lines[0] == before.lines[-1]

    if not any(repeats(before, cue) and len(before.lines + cue.lines) > 2 for before, cue in pairwise(cues)):
        return cues
    fresh = [cue._replace(lines=cue.lines[repeats(before, cue) :]) for before, cue in pairwise(cues)]
    return [cue for cue in (cues[0], *fresh) if cue.lines]


def _sentences(cues: list[Cue]) -> list[NewTurn]:
    """A cue joins its speaker's unfinished sentence, even if someone else has cut in."""
    turns: list[NewTurn] = []
    latest: dict[str, int] = {}
    for new in map(_turn, cues):
        at = latest.get(new.speaker)
        if at is not None and _goes_on(turns[at], new):
            turns[at] = replace(turns[at], text=_joined(turns[at].text, new.text), end=new.end)
        else:
            latest[new.speaker] = len(turns)
            turns.append(new)
    return turns


def _goes_on(turn: NewTurn, new: NewTurn) -> bool:
    is_soon = (new.start or 0) - (turn.end or 0) < PAUSE_SECONDS
    return is_soon and len(turn.text) < LONGEST_JOINED and not FINISHED.search(turn.text)


def _joined(text: str, more: str) -> str:
    return text + more if _UNSPACED.match(text[-1:] + more[:1]) else f"{text} {more}"


def needs_labels(texts: list[str]) -> bool:
    """Whether cues that name no speaker would be read back as other turns than these."""
    return any(_LABEL.match(text) or not FINISHED.search(text) for text in texts)
