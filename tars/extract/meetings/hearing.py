"""Running the heads on a meeting's turns as they arrive, so that none is encoded twice and little is kept of each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tars.extract.facts.personal import is_lasting, personal_stretches
from tars.extract.heads import cues
from tars.extract.heads.stretches import Stretch
from tars.extract.heads.trained import likeliest, predict
from tars.extract.language.clauses import without_lead_in
from tars.extract.meetings.signs import signs_of
from tars.extract.proposals import Passage, readable
from tars.extract.reading import Reading, read
from tars.memory.records import Turn
from tars.models.encoder import Encoder, Vectors
from tars.recall.terms import content_terms

MEETINGS_KEPT = 4
TURNS_AT_ONCE = 64
# Most of a meeting is not about the speakers' lives, so there it takes more to count as such.
KEEP_PERSONAL = 0.8
_FIRST_PERSON = re.compile(r"\b(?:i|my|we|our)\b|我", re.IGNORECASE)


class Heard(NamedTuple):
    """What the heads made of a turn. It holds none of the words."""

    digest: int  # of the text, which may be corrected or partly forgotten later
    answers: int  # how many of the turns after it they saw
    signs: Vectors  # a row for each clause
    personal: list[Stretch]  # where the speaker tells of their own life
    memo_kind: str | None


def text_of(turn: Turn) -> str:
    return without_lead_in(readable(turn))[0]


class Hearer:
    def __init__(self) -> None:
        self._meetings: dict[str, dict[str, Heard]] = {}
        self._latest: dict[str, Reading] = {}

    def hear(self, passage: Passage, encoder: Encoder | None) -> list[Heard]:
        """One for each turn. The heads run on those that are new, have changed, or have been answered since."""
        known = self._meetings[passage.episode.id] = self._meetings.pop(passage.episode.id, {})
        if len(self._meetings) > MEETINGS_KEPT:
            del self._meetings[next(iter(self._meetings))]
        turns, names = passage.turns, cues.first_names(passage.participants)
        texts = [text_of(turn) for turn in turns]
        answers = [min(len(turns) - 1 - at, cues.TURNS_AFTER) for at in range(len(turns))]
        stale = [
            at
            for at, turn in enumerate(turns)
            if not (heard := known.get(turn.id)) or heard.digest != hash(texts[at]) or heard.answers < answers[at]
        ]
        for start in range(0, len(stale), TURNS_AT_ONCE):
            windows = {
                at: slice(max(at - cues.TURNS_BEFORE, 0), at + 1 + cues.TURNS_AFTER)
                for at in stale[start : start + TURNS_AT_ONCE]
            }
            readings = self._read([text for window in windows.values() for text in texts[window]], encoder)
            for at, window in windows.items():
                near, reading = [readings[text] for text in texts[window]], readings[texts[at]]
                signs = signs_of(near, [turn.speaker for turn in turns[window]], at - window.start, names)
                memo_kind = likeliest(predict("memo", cues.memo_example(reading))) if turns[at].is_memo else None
                known[turns[at].id] = Heard(hash(texts[at]), answers[at], signs, _personal(reading), memo_kind)
        return [known[turn.id] for turn in turns]

    def _read(self, texts: Sequence[str], encoder: Encoder | None) -> dict[str, Reading]:
        # One that was read while there was no encoder is no use beside those that are read with it.
        kept = {text: each for text, each in self._latest.items() if bool(each.states.shape[1]) == bool(encoder)}
        new = [text for text in dict.fromkeys(texts) if text not in kept]
        readings = kept | dict(zip(new, read(new, encoder), strict=True))
        last = list(dict.fromkeys(reversed(texts)))[: cues.TURNS_BEFORE + cues.TURNS_AFTER]
        self._latest = {text: readings[text] for text in last}
        return readings


def _personal(reading: Reading) -> list[Stretch]:
    if not _FIRST_PERSON.search(reading.text):
        return []
    return [
        stretch
        for stretch in personal_stretches(reading, KEEP_PERSONAL)
        if stretch.kind in ("fact", "preference", "event")
        and _FIRST_PERSON.search(words := reading.text[stretch.start : stretch.end])
        and len(content_terms(words)) >= 2
        and is_lasting(reading, stretch)
    ]
