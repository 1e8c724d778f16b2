"""One stream of sound in, timed text out."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from tars.audio.samples import Samples
from tars.speech.detection import Utterance, VoiceDetector
from tars.speech.packing import packs
from tars.speech.transcriber import Transcriber, Transcript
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
        return self._phrases(_ahead(self._packs(self._detector.read(blocks))))

    def preview(self) -> str:
        """Rough words for the utterance under way, or none."""
        samples = self._detector.under_way()
        return self._transcriber.preview(samples, self._language, self._vocabulary) if len(samples) else ""

    def _packs(self, utterances: Iterable[Utterance]) -> Iterator[list[Utterance]]:
        return packs(part for whole in utterances for part in self._split(whole))

    def _phrases(self, packed: Iterable[list[Utterance]]) -> Iterator[Phrase]:
        for pack in packed:
            for utterance, shared in zip(pack, self._together(pack), strict=True):
                text, language = shared or self._alone(utterance)
                if text:
                    self._language = language
                    yield Phrase(text, round(utterance.start, 3), round(utterance.end, 3), utterance.speaker)

    def _together(self, pack: list[Utterance]) -> list[Transcript | None]:
        if len(pack) == 1:
            return [None]
        return self._transcriber.transcribe_together([each.samples for each in pack], self._language, self._vocabulary)

    def _alone(self, utterance: Utterance) -> Transcript:
        return self._transcriber.transcribe(utterance.samples, self._language, self._vocabulary)


def _ahead(packed: Iterator[list[Utterance]]) -> Iterator[list[Utterance]]:
    """Whisper makes poor use of a second core, so the next pack's voices are found while it reads this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, packed, None)
        while pack := coming.result():
            coming = pool.submit(next, packed, None)
            yield pack
