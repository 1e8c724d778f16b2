"""Whisper's words for an utterance, and the checks that keep it from making any up."""

import re
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tars.audio.samples import RATE, Samples
from tars.config import SpeechConfig
from tars.errors import ConfigError, ModelError
from tars.models.catalog import WHISPERS, speech_model
from tars.models.lazy import Lazy
from tars.models.store import ModelStore
from tars.report import Reporter
from tars.speech.engine import Engine
from tars.speech.language import LIKELY, SURE, Language, choose_language
from tars.speech.packing import deal, is_whole, skipped
from tars.speech.script import HAN
from tars.speech.vocabulary import NO_VOCABULARY, Vocabulary
from tars.speech.window import Reading, Window, Word

BEAMS = 5
PREVIEW_SECONDS = 15
NO_SPEECH = 0.8  # past this chance that the sound is not speech, its words are dropped
DOUBTFUL_SPEECH, UNLIKELY_WORDS = 0.6, -1.0  # and past this one too, if their mean log probability is this low
LOOPING = 2.4  # text that compresses better than this is repeating itself


class Transcript(NamedTuple):
    text: str  # empty if the sound was not speech
    language: str  # of the talk so far; empty until Whisper has once been sure


class Transcriber:
    def __init__(self, engine: Engine, language: str = "") -> None:
        known = engine.run(lambda whisper: whisper.supported_languages)
        if language and language not in known:
            raise ConfigError(f'The speech model does not know {language!r}: set speech.language to a code like "en".')
        self.engine = engine
        self._language = known[0] if len(known) == 1 else language

    def transcribe(
        self, samples: Samples, language_so_far: str = "", vocabulary: Vocabulary = NO_VOCABULARY
    ) -> Transcript:
        """Up to 30 seconds of speech."""

        def work(whisper: Any) -> Transcript:
            window = Window(whisper, samples)
            language = self._language_of(window, language_so_far)
            reading = _read(window, language.code, vocabulary)
            text = reading.text if _is_speech(reading) else ""
            if text and language.is_mixed:
                text = _with_other_language(
                    whisper, samples, window.words(language.code, reading), language, vocabulary
                )
            so_far = language.code if language.chance >= SURE else language_so_far
            return Transcript(_written(whisper, text, language, vocabulary), so_far)

        return self.engine.run(work)

    def transcribe_together(
        self, parts: Sequence[Samples], language_so_far: str = "", vocabulary: Vocabulary = NO_VOCABULARY
    ) -> list[Transcript | None]:
        """Utterances that fill one window between them, for the cost of one. None for each that needs its own."""

        def work(whisper: Any) -> list[Transcript | None]:
            window = Window(whisper, np.concatenate(parts))
            language = self._language_of(window, language_so_far)
            is_clear = language.chance >= LIKELY
            if not is_clear or not _is_speech(reading := _read(window, language.code, vocabulary)):
                return [None] * len(parts)
            lengths = [len(part) / RATE for part in parts]
            return [
                Transcript(_written(whisper, _text_of(words), language, vocabulary), language.code)
                if is_whole(words, seconds, language.is_mixed)
                else None
                for words, seconds in zip(deal(window.words(language.code, reading), lengths), lengths, strict=True)
            ]

        return self.engine.run(work)

    def preview(self, samples: Samples, language_so_far: str = "", vocabulary: Vocabulary = NO_VOCABULARY) -> str:
        """Rough words for the end of the sound, from a shorter window."""

        def work(whisper: Any) -> str:
            window = Window(whisper, samples[-(PREVIEW_SECONDS - 1) * RATE :], PREVIEW_SECONDS)
            language = self._language_of(window, language_so_far)
            reading = window.read(language.code, beams=1)
            is_usable = _is_speech(reading) and not _loops(reading)
            return _written(whisper, reading.text, language, vocabulary) if is_usable else ""

        return self.engine.run(work)

    def _language_of(self, window: Window, so_far: str) -> Language:
        return Language(self._language) if self._language else choose_language(window.languages(), so_far)


def _with_other_language(
    whisper: Any, samples: Samples, words: list[Word], language: Language, vocabulary: Vocabulary
) -> str:
    """Whisper passes over a sentence in another language without a word. So such a stretch is heard by itself."""
    if gap := skipped(words, len(samples) / RATE):
        place, start, end = gap
        window = Window(whisper, samples[int(start * RATE) : int(end * RATE)])
        other = choose_language(window.languages(), language.code)
        if other.code != language.code and _is_speech(reading := _read(window, other.code, vocabulary)):
            return f"{_text_of(words[:place])} {reading.text} {_text_of(words[place:])}"
    return _text_of(words)


def _text_of(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words).strip()


def _read(window: Window, language: str, vocabulary: Vocabulary) -> Reading:
    """Where it hears little, Whisper recites its prompt. So a doubtful reading is made again without one."""
    if prompt := vocabulary.prompt(language):
        reading = window.read(language, BEAMS, prompt=prompt)
        is_doubtful = reading.score < UNLIKELY_WORDS or reading.no_speech > DOUBTFUL_SPEECH or _loops(reading)
        if not is_doubtful and not _words(reading.text) <= _words(prompt):
            return reading
    reading = window.read(language, BEAMS)
    return window.read(language, BEAMS, banned_repeat=3) if _loops(reading) else reading


def _words(text: str) -> set[str]:
    return set(re.findall(rf"{HAN.pattern}|\w+", text.casefold()))


def _loops(reading: Reading) -> bool:
    text = reading.text.encode()
    return len(text) / len(zlib.compress(text)) > LOOPING


def _is_speech(reading: Reading) -> bool:
    limit = DOUBTFUL_SPEECH if reading.score < UNLIKELY_WORDS else NO_SPEECH
    return reading.no_speech <= limit and any(map(str.isalnum, reading.text))


def _written(whisper: Any, text: str, language: Language, vocabulary: Vocabulary) -> str:
    return vocabulary.respell(text.replace("\ufffd", "").strip(), language.code, whisper.hf_tokenizer)


def lazy_transcriber(
    config: SpeechConfig, store: ModelStore, reporter: Reporter, *, is_wide: bool = False
) -> Lazy[Transcriber]:
    """It warns of no missing model itself: each caller says what becomes of its audio when there is none."""

    def load() -> Transcriber:
        fetch = partial(_fetch, config.model, store, reporter)
        return Transcriber(Engine(fetch, reporter, try_gpu=config.device == "auto", is_wide=is_wide), config.language)

    return Lazy(load, reporter, without="")


def _fetch(name: str, store: ModelStore, reporter: Reporter, device: str) -> Path:
    wanted = speech_model(name, on_gpu=device == "cuda")
    try:
        return store.fetch(wanted)
    except ModelError as error:
        if name != "auto" or not (here := [model for model in WHISPERS if store.has(model) and model != wanted]):
            raise
        reporter.warn(f"{error} Whisper {here[-1].alias} is here, and is used in place of {wanted.alias}.")
        return store.fetch(here[-1])
