"""The question "what did I miss?", which is about a meeting that is running and no search could answer."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from tars.dates import now
from tars.memory.records import Episode
from tars.memory.space import Space

# A meeting that ended longer ago is asked about by name, like anything else.
JUST_ENDED = timedelta(hours=1)

_NUMBERS = dict(
    zip(
        "one two three five ten fifteen twenty thirty 一 两 三 五 十 十五 二十 三十".split(),
        (1, 2, 3, 5, 10, 15, 20, 30) * 2,
        strict=True,
    )
)
_MINUTES = re.compile(rf"(\d{{1,3}}|{'|'.join(sorted(_NUMBERS, key=len, reverse=True))}) ?(?:min|分钟|分鐘)", re.I)
_ASKS = re.compile(
    r"(?:.{0,60}[,.!，。] ?)?(?:(?:so|sorry|ok|okay|hey|please|can you|could you) )*"
    r"(?:(?:what|anything)(?: did|'d| have|'ve)? i (?:just )?miss(?:ed)?|did i miss (?:anything|much|something)"
    r"(?: important)?|catch me up|fill me in|bring me up to speed)"
    r"(?:,? (?:please|so far|just now|while i was \w+|(?:in|on) (?:the|this) (?:meeting|call)"
    r"|(?:in|on|over|from) the (?:last|past) \w+ min\w*))*\W*"
    r"|.{0,20}(?:(?:错过|錯過|漏掉|漏听)了?(?:什么|什麼|啥|哪些)(?:内容|重要的)?|刚才.{0,8}[说讲聊]了?些?(?:什么|啥))了?[吗呢]?\W*",
    re.IGNORECASE,
)
LONGEST_QUESTION = 160


class Gap(NamedTuple):
    space: Space
    meeting: Episode
    minutes: int | None


def gap_asked_about(text: str, spaces: Sequence[Space]) -> Gap | None:
    """If the text asks what was missed, the meeting that was last spoken in, of any of these memories."""
    text = text.strip().replace("’", "'")
    if len(text) > LONGEST_QUESTION or not _ASKS.fullmatch(text):
        return None
    count = _MINUTES.search(text)
    minutes = (_NUMBERS.get(count[1].lower()) or int(count[1]) or None) if count else None
    recent = [
        (turn.time, Gap(space, meeting, minutes))
        for space in spaces
        for meeting in space.episodes.recent(kind="meeting", limit=3)
        for turn in space.episodes.last_turns(meeting.id, 1)
        if meeting.time <= now() and now() - turn.time < JUST_ENDED
    ]
    return max(recent, key=lambda pair: pair[0])[1] if recent else None
