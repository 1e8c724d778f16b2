"""One pass of Whisper's encoder, which serves the language, the words and their times."""

from typing import Any, NamedTuple

import numpy as np

from tars.audio.samples import RATE, Samples

WINDOW_SECONDS = 30
FEATURES_PER_SECOND = 100
SILENT_TAIL = RATE // 10
TOKENS_PER_SECOND = 12  # more than anyone says, so that a loop is cut short


class Reading(NamedTuple):
    text: str
    tokens: list[int]
    score: float  # the tokens' mean log probability
    no_speech: float  # the chance that the sound is not speech


class Word(NamedTuple):
    text: str  # with the space before it; punctuation is a word of its own
    start: float  # seconds into the window
    end: float
    chance: float


class Window:
    def __init__(self, whisper: Any, samples: Samples, seconds: int = WINDOW_SECONDS) -> None:
        """A window shorter than Whisper's own is quicker, and makes more mistakes."""
        self._whisper = whisper
        self.seconds = len(samples) / RATE
        # Filled up with silence, as in training. Zeros in the features, which faster-whisper uses, are a noise.
        features = whisper.feature_extractor(samples, padding=SILENT_TAIL)[..., : seconds * FEATURES_PER_SECOND]
        missing = seconds * FEATURES_PER_SECOND - features.shape[-1]
        self._encoded = whisper.encode(np.pad(features, ((0, 0), (0, missing)), mode="edge"))

    def languages(self) -> dict[str, float]:
        """The chance of each, the likeliest first."""
        return {token.strip("<|>"): chance for token, chance in self._whisper.model.detect_language(self._encoded)[0]}

    def read(self, language: str, beams: int, *, prompt: str = "", banned_repeat: int = 0) -> Reading:
        from faster_whisper.transcribe import get_suppressed_tokens

        tokenizer = self._tokenizer(language)
        opening = self._whisper.get_prompt(tokenizer, [], without_timestamps=True, hotwords=prompt)
        most_tokens = int(TOKENS_PER_SECOND * (self.seconds + 1))
        [result] = self._whisper.model.generate(
            self._encoded,
            [opening],
            beam_size=beams,
            # It writes at most half of this, and no more than the prompt leaves.
            max_length=min(most_tokens + max(most_tokens, len(opening)), self._whisper.max_length),
            no_repeat_ngram_size=banned_repeat,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        return Reading(tokenizer.decode(tokens).strip(), tokens, result.scores[0], result.no_speech_prob)

    def words(self, language: str, reading: Reading) -> list[Word]:
        """When each word was said, going by where the decoder looked."""
        tokenizer = self._tokenizer(language)
        frames = int(self.seconds * FEATURES_PER_SECOND)
        timed = self._whisper.find_alignment(tokenizer, [reading.tokens], self._encoded, frames)[0]
        return [
            Word(each["word"], each["start"], each["end"], float(np.nan_to_num(each["probability"]))) for each in timed
        ]

    def _tokenizer(self, language: str) -> Any:
        from faster_whisper.tokenizer import Tokenizer

        return Tokenizer(self._whisper.hf_tokenizer, self._whisper.model.is_multilingual, "transcribe", language)
