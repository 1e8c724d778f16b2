"""Who is speaking on each channel, and whether the meeting is a call or a room."""

from collections.abc import Sequence

from tars.capture.events import Channel
from tars.capture.spool import Spool, channel_of
from tars.memory.records import Turn
from tars.memory.space import Space
from tars.memory.voices import is_unnamed
from tars.speech.detection import Utterance
from tars.speech.dictation import UNKNOWN_SPEAKER, Phrase
from tars.speech.speakers import Speakers

FAR_SIDE = "Others"
SECONDS_OF_GREETING = 60  # with no speaker model, more talk than this may have been several people's


class Cast:
    def __init__(self, space: Space, spool: Spool, speakers: Speakers, turns: Sequence[Turn]) -> None:
        """`turns` are those that the meeting has already."""
        self._space = space
        self._episode_id = spool.episode_id
        self._speakers = speakers
        self._names = dict(spool.speakers)
        self._caller = spool.caller
        if self._caller and any(channel_of(turn) == "system" for turn in turns):
            self._names["mic"], self._caller = self._caller, ""

    def split(self, channel: Channel, utterance: Utterance) -> list[Utterance]:
        return [utterance] if self._is_user(channel) else self._speakers.split(utterance)

    def speaker(self, channel: Channel, phrase: Phrase) -> str:
        return phrase.speaker if phrase.speaker and not self._is_user(channel) else self._names[channel]

    def far_side_speaks(self) -> None:
        """From now on it is a call. If the microphone has heard one voice so far, that was the user's too."""
        if not self._caller:
            return
        earlier = [turn for turn in self._space.episodes.turns(self._episode_id) if channel_of(turn) == "mic"]
        if _is_one_stranger(earlier):
            self._space.voices.reassign(self._episode_id, {turn.id: self._caller for turn in earlier})
        self._names["mic"], self._caller = self._caller, ""

    def _is_user(self, channel: Channel) -> bool:
        return channel == "mic" and self._names[channel] != UNKNOWN_SPEAKER


def _is_one_stranger(turns: Sequence[Turn]) -> bool:
    labels = {turn.speaker for turn in turns}
    if labels == {UNKNOWN_SPEAKER}:
        return sum((turn.end or 0) - (turn.start or 0) for turn in turns) <= SECONDS_OF_GREETING
    return len(labels - {UNKNOWN_SPEAKER}) == 1 and all(map(is_unnamed, labels))
