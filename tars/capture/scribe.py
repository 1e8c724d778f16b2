"""Reading a spool into turns, whether it is still growing or was left behind."""

from collections.abc import Iterable

from tars.audio.samples import RATE
from tars.capture.events import Channel, Heard, OnEvent
from tars.capture.spool import Spool
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode
from tars.memory.space import Space
from tars.speech.dictation import Dictation, Phrase
from tars.speech.transcriber import Transcriber

STEP = RATE // 2  # samples read at once; small, so that the channels' turns are stored in order


class Scribe:
    def __init__(self, space: Space, spool: Spool, transcriber: Transcriber, on_event: OnEvent) -> None:
        self._space = space
        self._spool = spool
        self._on_event = on_event
        # A turn's `ref` names its channel, so the ledger itself says where to carry on: nothing is written twice.
        ends = {(turn.ref or "").partition("@")[0]: turn.end for turn in space.episodes.turns(spool.episode_id)}
        self._read = {channel: round((ends.get(channel) or 0) * RATE) for channel in spool.speakers}
        self._dictations = {channel: Dictation(transcriber, start) for channel, start in self._read.items()}

    def seconds_read(self, channel: Channel) -> float:
        return self._read[channel] / RATE

    def step(self) -> bool:
        """Read a little of the channel that is furthest behind. False if there was nothing new."""
        for channel in sorted(self._read, key=self.seconds_read):
            samples = self._spool.read(channel, self._read[channel], STEP)
            if len(samples):
                self._store(channel, self._dictations[channel].feed(samples))
                self._read[channel] += len(samples)
                return True
        return False

    def finish(self) -> Episode:
        """Store the last words, close the episode, and only then let go of the sound."""
        for channel, dictation in self._dictations.items():
            self._store(channel, dictation.finish())
        episode = self._space.episodes.close(self._spool.episode_id)
        self._spool.remove()
        return episode

    def _store(self, channel: Channel, phrases: Iterable[Phrase]) -> None:
        for phrase in phrases:
            text, start, end = phrase.text, phrase.start, phrase.end
            new = NewTurn(text, self._spool.speakers[channel], start=start, end=end, ref=f"{channel}@{start}")
            [turn] = self._space.episodes.append(self._spool.episode_id, [new])
            self._on_event(Heard(turn))
