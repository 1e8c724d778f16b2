"""An episode as WebVTT or SRT, a cue for each turn that was spoken."""

import html
from collections.abc import Iterator

from tars.dates.clock import local
from tars.importers.captions import NOBODY, WHOLE_TURNS, needs_labels
from tars.importers.cues import ENTITY, MARKUP
from tars.memory.records import Episode, Turn
from tars.memory.space import Space
from tars.text import one_line
from tars.tools.pages import shown_turns

CHARACTERS_A_SECOND = 15  # reading speed, for turns that have no times


def vtt(space: Space, episode: Episode) -> str:
    blocks = [f"WEBVTT - {_escaped(episode.title)}", f"NOTE {local(episode.time):%Y-%m-%d %H:%M}", WHOLE_TURNS]
    for number, timing, turn in _cues(_spoken(space, episode), "."):
        voice = f"<v {_escaped(turn.speaker)}>" if turn.speaker else ""
        blocks.append(f"{number}\n{timing}\n{voice}{_escaped(turn.visible)}")
    return "\n\n".join(blocks) + "\n"


def srt(space: Space, episode: Episode) -> str:
    turns = _spoken(space, episode)
    is_labelled = any(turn.speaker for turn in turns) or needs_labels([one_line(turn.visible) for turn in turns])
    blocks = []
    for number, timing, turn in _cues(turns, ","):
        label = f"{_sparingly_escaped(turn.speaker).replace(':', '&#58;') or NOBODY}: " if is_labelled else ""
        blocks.append(f"{number}\n{timing}\n{label}{_sparingly_escaped(one_line(turn.visible))}\n")
    return "\n".join(blocks)


def _spoken(space: Space, episode: Episode) -> list[Turn]:
    return [turn for turn in shown_turns(space.episodes.turns(episode.id)) if not turn.is_memo]


def _cues(turns: list[Turn], point: str) -> Iterator[tuple[int, str, Turn]]:
    end = 0.0
    for number, (turn, following) in enumerate(zip(turns, [*turns[1:], None], strict=False), 1):
        start = end if turn.start is None else turn.start
        end = start + max(len(turn.visible) / CHARACTERS_A_SECOND, 1)
        if turn.end is not None and turn.end > start:
            end = turn.end
        elif following and following.start is not None and following.start > start:
            end = min(end, following.start)
        yield number, f"{_clock(start, point)} --> {_clock(end, point)}", turn


def _clock(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def _escaped(text: str) -> str:
    """A blank line would end the cue, and a brace with a backslash would be taken for a style."""
    return html.escape(text, quote=False).replace("\n", "&#10;").replace("{\\", "&#123;\\")


def _sparingly_escaped(text: str) -> str:
    """SRT has no escapes of its own and some players show them, so only what would be misread gets one."""
    text = ENTITY.sub(lambda entity: f"&amp;{entity[0][1:]}", text)
    return MARKUP.sub(lambda tag: f"&#{ord(tag[0][0])};{tag[0][1:]}", text).replace("-->", "--&gt;")
