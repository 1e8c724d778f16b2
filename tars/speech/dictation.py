"""One stream of sound in, timed text out."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from tars.audio.samples import Samples
from tars.speech.detection import Utterance, VoiceDetector
from tars.speech.packing import packs
from tars.speech.transcriber import Transcriber
from tars.speech.vocabulary import NO_VOCABULARY, Vocabulary

UNKNOWN_SPEAKER = "Speaker"

# May cut an utterance where the voice changes, name its speaker, or drop it.
Split = Callable[[Utterance], Iterable[Utterance]]


class Phrase(NamedTuple):
    text: str
    start: float  # seconds into the stream
    end: float
    speaker: str = ""


class Dictation:
    """Not for two threads at once."""

    def __init__(
        self,
        transcriber: Transcriber,
        start: int = 0,
        *,
        split: Split | None = None,
        vocabulary: Vocabulary = NO_VOCABULARY,
    ) -> None:
        """`start` is how many samples of the stream came before the first that is fed."""
        self._transcriber = transcriber
        self._detector = VoiceDetector(start)
        self._split: Split = split or (lambda utterance: [utterance])
        self._vocabulary = vocabulary
        self._language = ""

    @property
    def is_speaking(self) -> bool:
        return self._detector.is_speaking

    def feed(self, samples: Samples) -> Iterator[Phrase]:
        """The utterances that one call completes share Whisper's windows, so long blocks catch up faster."""
        return self._phrases(self._packs(self._detector.feed(samples)))

    def finish(self) -> Iterator[Phrase]:
        return self._phrases(self._packs(self._detector.finish()))

    def read(self, blocks: Iterable[Samples]) -> Iterator[Phrase]:
        """All the rest of the stream, at the least cost: utterances wait until they fill a window."""
        for phrases, language in self._transcribe_in_lanes(self._packs(self._detector.read(blocks))):
            self._language = language or self._language
            yield from phrases

    def preview(self) -> str:
        """Rough words for the utterance under way, or none."""
        samples = self._detector.under_way()
        return self._transcriber.preview(samples, self._language, self._vocabulary) if len(samples) else ""

    def _packs(self, utterances: Iterable[Utterance]) -> Iterator[list[Utterance]]:
        return packs(part for whole in utterances for part in self._split(whole))

    def _phrases(self, packed: Iterable[list[Utterance]]) -> Iterator[Phrase]:
        for pack in packed:
            phrases, self._language = self._transcribe(pack, self._language)
            yield from phrases

    def _transcribe_in_lanes(self, packed: Iterable[list[Utterance]]) -> Iterator[tuple[list[Phrase], str]]:
        """While Whisper reads a window in each lane, this thread finds the speech and the voices of the next."""
        lanes = self._transcriber.engine.lanes
        waiting: deque[Future[tuple[list[Phrase], str]]] = deque()
        with ThreadPoolExecutor(lanes) as pool:
            for pack in packed:
                waiting.append(pool.submit(self._transcribe, pack, self._language))
                if len(waiting) > lanes:
                    yield waiting.popleft().result()
            for last in waiting:
                yield last.result()

    def _transcribe(self, pack: list[Utterance], language: str) -> tuple[list[Phrase], str]:
        """With the language of the talk after it. Any thread may call."""
        transcriber, sounds = self._transcriber, [each.samples for each in pack]
        together = transcriber.transcribe_together(sounds, language, self._vocabulary) if len(pack) > 1 else [None]
        phrases = []
        for utterance, shared in zip(pack, together, strict=True):
            transcript = shared or transcriber.transcribe(utterance.samples, language, self._vocabulary)
            if transcript.text:
                language = transcript.language
                start, end = round(utterance.start, 3), round(utterance.end, 3)
                phrases.append(Phrase(transcript.text, start, end, utterance.speaker))
        return phrases, language
