"""One stream of sound in, timed text out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from tars.audio.samples import Samples
from tars.speech.detection import Utterance, VoiceDetector
from tars.speech.transcriber import Transcriber
from tars.speech.vocabulary import NO_VOCABULARY, Vocabulary

UNKNOWN_SPEAKER = "Speaker"

# May cut an utterance where the voice changes, name its speaker, or drop it.
Split = Callable[[Utterance], Iterable[Utterance]]


@dataclass(frozen=True)
class Phrase:
    text: str
    start: float  # seconds into the stream
    end: float
    speaker: str = ""

    def __iter__(self) -> Iterator[Any]:
        """Only until the scribe reads the fields by name."""
        return iter((self.text, self.start, self.end))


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
        return self._phrases(self._detector.feed(samples))

    def finish(self) -> Iterator[Phrase]:
        return self._phrases(self._detector.finish())

    def preview(self) -> str:
        """Rough words for the utterance under way, or none."""
        samples = self._detector.under_way()
        return self._vocabulary.respell(self._transcriber.preview(samples, self._language)) if len(samples) else ""

    def _phrases(self, utterances: Iterable[Utterance]) -> Iterator[Phrase]:
        for utterance in (part for whole in utterances for part in self._split(whole)):
            text, language = self._transcriber.transcribe(utterance.samples, self._language)
            if text:
                self._language = language
                start, end = round(utterance.start, 3), round(utterance.end, 3)
                yield Phrase(self._vocabulary.respell(text), start, end, utterance.speaker)
