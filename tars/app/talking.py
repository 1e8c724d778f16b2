"""Talking with TARS aloud. None of this sound is written to disk."""

import threading
import time
from collections.abc import Callable, Iterator
from functools import cache
from queue import SimpleQueue

from tars.app.tars import Tars
from tars.audio.devices import Microphone
from tars.audio.player import play
from tars.audio.samples import RATE, Samples, silence
from tars.models.streaming import without_reasoning
from tars.personas import Persona
from tars.speech.detection import VoiceDetector
from tars.speech.speaking import SpokenVoice, sayable
from tars.speech.vocabulary import vocabulary_of

# A room, and a Bluetooth speaker, still sound for a moment after the last word was played.
SECONDS_OF_ECHO = 0.8
# On top of the pause that ends an utterance. People stop for less than this in the middle of what they mean to say.
SECONDS_TO_THINK = 0.7
SECONDS_OF_NO_SOUND = 10


_voice_named = cache(SpokenVoice)


class Mouth:
    """Speaks one reply, sentence by sentence, while the rest of it is still being written."""

    def __init__(self, tars: Tars, persona: Persona) -> None:
        """Blocks the first time that a voice is used, to load it."""
        self._voice = _voice_named(persona.voice or tars.config.voice.name, tars.store)
        self._drafts: SimpleQueue[tuple[str, bool]] = SimpleQueue()
        self._stopped = threading.Event()

    def follow(self, reply_so_far: str, *, is_whole: bool = False) -> None:
        self._drafts.put((reply_so_far, is_whole))

    def stop(self) -> None:
        self._stopped.set()
        self.follow("", is_whole=True)

    @property
    def was_stopped(self) -> bool:
        return self._stopped.is_set()

    def speak(self) -> None:
        """Blocks until the whole reply has been said and has died away, or until `stop`."""
        voice = self._voice
        play((sound for sentence in self.sentences() for sound in voice.say(sentence)), self._stopped, voice.rate)
        time.sleep(SECONDS_OF_ECHO)

    def sentences(self) -> Iterator[str]:
        said, is_whole = 0, False
        while not is_whole:
            reply, is_whole = self._drafts.get()
            if is_whole or self._drafts.empty():  # only the latest draft is worth reading
                found = sayable(without_reasoning(reply))
                ready = found[said : None if is_whole else -1]  # the last may not be finished
                said += len(ready)
                yield from ready


class Ear:
    """Turns what is said into the microphone into messages."""

    def __init__(self, tars: Tars, persona: str) -> None:
        # Set while TARS has the floor. What the microphone hears then is dropped, so TARS never transcribes itself.
        self.is_deaf = False
        self._tars = tars
        self._persona = persona
        self._microphone = Microphone(tars.config.listen.device, tars.reporter.warn)
        # Sound, None at the end of a message, and last the reason why there is no more.
        self._heard: SimpleQueue[Samples | BaseException | None] = SimpleQueue()

    def stop(self) -> None:
        """What was already said is still delivered."""
        self._microphone.stop()

    def listen(self, on_ready: Callable[[], object], on_message: Callable[[str], object]) -> None:
        """Blocks until `stop`. `on_ready` is called once sound flows."""
        transcriber = self._tars.transcriber.require()
        vocabulary = vocabulary_of(self._tars.open(self._persona).space, self._tars.config)
        # Sound is sorted as it arrives, however long Whisper takes, or `is_deaf` would apply to the wrong moment.
        threading.Thread(target=self._read, args=(on_ready,), name="screen-work", daemon=True).start()
        parts, language = [], ""
        try:
            while not isinstance(heard := self._heard.get(), BaseException):
                if heard is not None:
                    text, language = transcriber.transcribe(heard, language, vocabulary)
                    parts.append(text)
                elif message := " ".join(filter(None, parts)):
                    on_message(message)
                    parts.clear()
        finally:
            self.stop()
        if not isinstance(heard, StopIteration):
            raise heard

    def _read(self, on_ready: Callable[[], object]) -> None:
        ending: BaseException = StopIteration()
        try:
            self._cut(on_ready)
        except Exception as error:
            ending = error
        self._heard.put(None)
        self._heard.put(ending)

    def _cut(self, on_ready: Callable[[], object]) -> None:
        detector = VoiceDetector()
        seconds = 0.0
        message_ends_at: float | None = None
        has_sound = False
        for block in self._microphone.open():
            if not seconds:
                on_ready()
            seconds += len(block) / RATE
            has_sound = has_sound or bool(block.any())
            if not has_sound and seconds - len(block) / RATE < SECONDS_OF_NO_SOUND <= seconds:
                self._tars.reporter.warn(f"No sound comes from {self._microphone.name}: check that it is not muted.")
            for utterance in detector.feed(silence(len(block)) if self.is_deaf else block):
                self._heard.put(utterance.samples)
                message_ends_at = seconds + SECONDS_TO_THINK
            if message_ends_at and seconds >= message_ends_at and not detector.is_speaking:
                self._heard.put(None)
                message_ends_at = None
        for utterance in detector.finish():
            self._heard.put(utterance.samples)
