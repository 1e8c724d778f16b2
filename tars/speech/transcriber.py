"""Whisper, one utterance at a time."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from tars.audio.samples import RATE, Samples
from tars.config import SpeechConfig
from tars.errors import ConfigError, ModelError
from tars.models.catalog import speech_model
from tars.models.lazy import Lazy
from tars.models.store import ModelStore
from tars.report import Reporter

MOST_THREADS = 4
BEAMS = 3
PREVIEW_SECONDS = 15
TOKENS_PER_SECOND = 12  # more than anyone says, so that a loop is cut short
NO_SPEECH = 0.8  # past this chance that the sound is not speech, its words are dropped
DOUBTFUL_SPEECH, UNLIKELY_WORDS = 0.6, -1.0  # and past this one too, if their mean log probability is this low
LOOPING = 2.4  # text that compresses better than this is repeating itself
# A word or two sounds like many languages, so the talk stays in its language unless Whisper is this sure.
SURE_OF_LANGUAGE = 0.8


class Transcript(NamedTuple):
    text: str  # empty if the sound was not speech
    language: str  # of the talk so far; empty until Whisper has once been sure


class Transcriber:
    def __init__(self, folder: Path, language: str = "") -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from faster_whisper import WhisperModel

        threads = min(os.cpu_count() or 1, MOST_THREADS)
        try:
            self._whisper = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)
        except Exception as error:  # the native loaders raise all sorts for a damaged file
            raise ModelError(f"The speech model in {folder} would not load ({error}): get it again.") from error
        if language and language not in self._whisper.supported_languages:
            raise ConfigError(f'The speech model does not know {language!r}: set speech.language to a code like "en".')
        self._language = language if self._whisper.model.is_multilingual else "en"

    def transcribe(self, samples: Samples, language_so_far: str = "") -> Transcript:
        """Up to 30 seconds of speech. One pass of the encoder serves both the language and the words."""
        from faster_whisper.audio import pad_or_trim

        try:
            encoded = self._whisper.encode(pad_or_trim(self._whisper.feature_extractor(samples)[..., :-1]))
            guess, chance = (self._language, 1.0) if self._language else self._detect(encoded)
            language = guess if chance >= SURE_OF_LANGUAGE else language_so_far
            return Transcript(self._decode(encoded, language or guess, len(samples) / RATE), language)
        except (RuntimeError, MemoryError) as error:
            raise ModelError(f"Whisper failed ({error}): free some memory, or choose a smaller model.") from error

    def preview(self, samples: Samples, language_so_far: str = "") -> str:
        """Rough words for the end of the sound, at a third of the cost."""
        from faster_whisper.audio import pad_or_trim

        samples = samples[-(PREVIEW_SECONDS - 1) * RATE :]
        features = self._whisper.feature_extractor(samples)[..., :-1]
        encoded = self._whisper.encode(pad_or_trim(features, PREVIEW_SECONDS * 100))
        language = self._language or language_so_far or self._detect(encoded)[0]
        return self._decode(encoded, language, len(samples) / RATE, beams=1)

    def _detect(self, encoded: Any) -> tuple[str, float]:
        token, chance = self._whisper.model.detect_language(encoded)[0][0]
        return token.strip("<|>"), chance

    def _decode(self, encoded: Any, language: str, seconds: float, beams: int = BEAMS) -> str:
        from faster_whisper.tokenizer import Tokenizer
        from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

        model = self._whisper.model
        tokenizer = Tokenizer(self._whisper.hf_tokenizer, model.is_multilingual, task="transcribe", language=language)
        most_tokens = int(TOKENS_PER_SECOND * (seconds + 1))
        for banned_repeat in (0, 3):
            [result] = model.generate(
                encoded,
                [self._whisper.get_prompt(tokenizer, [], without_timestamps=True)],
                beam_size=beams,
                max_length=min(2 * most_tokens, self._whisper.max_length),  # half is kept for a prompt
                no_repeat_ngram_size=banned_repeat,
                suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
                return_scores=True,
                return_no_speech_prob=True,
            )
            text: str = tokenizer.decode(result.sequences_ids[0]).strip()
            if get_compression_ratio(text) <= LOOPING:
                break
        limit = DOUBTFUL_SPEECH if result.scores[0] < UNLIKELY_WORDS else NO_SPEECH
        return text if result.no_speech_prob <= limit and any(map(str.isalnum, text)) else ""


def lazy_transcriber(config: SpeechConfig, store: ModelStore, reporter: Reporter) -> Lazy[Transcriber]:
    """It warns of nothing itself: each caller says what becomes of its audio when there is no model."""
    return Lazy(lambda: Transcriber(store.fetch(speech_model(config.model)), config.language), reporter, without="")
