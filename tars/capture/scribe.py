"""Reading a spool into turns, whether it is still growing or was left behind."""

from collections import deque
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from tars.audio.kept import keep_audio
from tars.audio.samples import RATE, Samples
from tars.capture.cast import Cast
from tars.capture.events import Channel, Heard, OnEvent
from tars.capture.near_side import NearSide, is_echo
from tars.capture.previews import Previews
from tars.capture.spool import Spool, channel_of, ref_for
from tars.config import Config
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode
from tars.memory.space import Space
from tars.models.lazy import Lazy
from tars.speech.dictation import Dictation, Phrase
from tars.speech.speakers import Speakers
from tars.speech.transcriber import Transcriber
from tars.speech.vocabulary import vocabulary_of
from tars.speech.voiceprint import VoiceModel

STEP = RATE // 2  # samples read at once; small, so that the channels' turns are stored in order
SECONDS_TO_END = 1.2  # by when the far side's phrase has ended, if the microphone's was its echo
SECONDS_OF_FAR_WORDS = 60  # longer than any phrase
WORDS_OF_COINCIDENCE = 2  # both sides may say so many at once: "Thanks, bye"


class Equipment(NamedTuple):
    transcriber: Lazy[Transcriber]
    voice_model: Lazy[VoiceModel]
    config: Config


class Scribe:
    def __init__(self, space: Space, spool: Spool, equipment: Equipment, on_event: OnEvent) -> None:
        """Waits for Whisper."""
        self._space = space
        self._spool = spool
        self._on_event = on_event
        self._keeps_audio = equipment.config.listen.keep_audio
        self._speakers = Speakers(space, spool.episode_id, equipment.voice_model)
        transcriber, vocabulary = equipment.transcriber.require(), vocabulary_of(space, equipment.config)
        # A turn's `ref` names its channel, so the ledger itself says where to carry on: nothing is written twice.
        turns = space.episodes.turns(spool.episode_id)
        ends = {channel_of(turn): turn.end or 0 for turn in turns}
        self._read = {channel: round(ends.get(channel, 0) * RATE) for channel in spool.speakers}
        self.last_spoken = max(map(self.seconds_read, self._read))
        self._cast = Cast(space, spool, self._speakers, turns)
        self._dictations = {
            channel: Dictation(transcriber, start, split=partial(self._cast.split, channel), vocabulary=vocabulary)
            for channel, start in self._read.items()
        }
        self._previews = {channel: Previews(channel, each, on_event) for channel, each in self._dictations.items()}
        self._near_side = NearSide(spool) if len(spool.speakers) > 1 else None
        far = (turn for turn in turns if channel_of(turn) == "system")
        self._far_phrases = deque(Phrase(turn.text, turn.start or 0, turn.end or 0) for turn in far)
        self._far_quiet_at = 0.0
        self._held: deque[Phrase] = deque()  # the microphone's, until they can be compared with the far side's

    @property
    def is_speaking(self) -> bool:
        return any(dictation.is_speaking for dictation in self._dictations.values())

    def seconds_read(self, channel: Channel) -> float:
        return self._read[channel] / RATE

    def step(self, *, is_whole: bool) -> bool:
        """Read a little of the channel that is furthest behind. False if there was nothing new."""
        for channel in sorted(self._read, key=self.seconds_read):
            if len(samples := self._next(channel, is_whole)):
                self._take(channel, self._dictations[channel].feed(samples))
                self._read[channel] += len(samples)
                if channel == "system" and not self._dictations[channel].is_speaking:
                    self._far_quiet_at = self.seconds_read(channel)
                self._release()
                self._previews[channel].follow(samples)
                return True
        return False

    def preview(self) -> bool:
        """For when there is nothing to read. Whether it found something to do."""
        return any(previews.refresh() for previews in self._previews.values())

    def clear_previews(self) -> None:
        for previews in self._previews.values():
            previews.show("")

    def finish(self) -> Episode:
        """Store the last words, close the episode, and only then let go of the sound."""
        for channel, dictation in self._dictations.items():
            self._take(channel, dictation.finish())
        self._release()
        self._speakers.finish()
        episode = self._space.episodes.close(self._spool.episode_id)
        if self._keeps_audio:
            keep_audio(self._space, episode.id, self._spool.mixed())
        self._spool.remove()
        return episode

    def _next(self, channel: Channel, is_whole: bool) -> Samples:
        if channel == "mic" and self._near_side:
            return self._near_side.read(self._read[channel], is_whole=is_whole)
        return self._spool.read(channel, self._read[channel], STEP)

    def _take(self, channel: Channel, phrases: Iterable[Phrase]) -> None:
        for phrase in phrases:
            if not self._near_side:
                self._store(channel, phrase)
            elif channel == "mic":
                self._held.append(phrase)
            else:
                self._cast.far_side_speaks()
                self._store(channel, phrase)
                self._far_phrases.append(phrase)

    def _release(self) -> None:
        while self._near_side and self._held and not self._awaits_far_side(self._held[0], self._near_side):
            phrase = self._held.popleft()
            if not is_echo(phrase, self._far_phrases, 1 if self._near_side.hears_echo else WORDS_OF_COINCIDENCE + 1):
                self._store("mic", phrase)
        oldest = self._held[0].start if self._held else self._read.get("mic", 0) / RATE
        while self._far_phrases and self._far_phrases[0].end < oldest - SECONDS_OF_FAR_WORDS:
            self._far_phrases.popleft()

    def _awaits_far_side(self, phrase: Phrase, near_side: NearSide) -> bool:
        """Whether the far side was speaking during the phrase, and its words are yet to come."""
        if not self._dictations["system"].is_speaking or self._far_quiet_at > (phrase.start + phrase.end) / 2:
            return False
        if self.seconds_read("mic") > self.seconds_read("system") + 2 * SECONDS_TO_END:  # it has stopped coming
            return False
        return near_side.hears_echo or self.seconds_read("system") < phrase.end + SECONDS_TO_END

    def _store(self, channel: Channel, phrase: Phrase) -> None:
        speaker, ref = self._cast.speaker(channel, phrase), ref_for(channel, phrase.start)
        new = NewTurn(phrase.text, speaker, start=phrase.start, end=phrase.end, ref=ref)
        [turn] = self._space.episodes.append(self._spool.episode_id, [new])
        self.last_spoken = max(self.last_spoken, phrase.end)
        self._previews[channel].show("")
        self._on_event(Heard(turn))
