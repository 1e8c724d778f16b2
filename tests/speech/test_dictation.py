from itertools import pairwise

import numpy as np
import pytest

from tars.audio.samples import RATE, silence
from tars.config import SpeechConfig
from tars.errors import ConfigError
from tars.models.store import ModelStore
from tars.report import Reporter
from tars.speech.detection import VoiceDetector
from tars.speech.dictation import Dictation
from tars.speech.transcriber import lazy_transcriber
from tars.speech.vocabulary import Vocabulary


def spans(sound, block):
    detector = VoiceDetector()
    found = [each for at in range(0, len(sound), block) for each in detector.feed(sound[at : at + block])]
    return [(each.start, each.end) for each in (*found, *detector.finish())]


def test_silence_and_a_fan_give_no_words(transcriber, speech):
    fan = np.convolve(np.random.default_rng(1).normal(0, 0.1, 45 * RATE), np.ones(20) / 20, "same")
    dictation = Dictation(transcriber.require())
    sound = np.concatenate([silence(45 * RATE), fan, speech.report], dtype=np.float32)
    [phrase] = [*(each for block in np.array_split(sound, 200) for each in dictation.feed(block)), *dictation.finish()]
    assert phrase.text == "Sure, I will send the test report by Friday."
    assert phrase.start == pytest.approx(90, abs=0.4)


def test_the_size_of_the_blocks_does_not_matter(speech):
    sound = np.concatenate([speech.launch, silence(RATE), speech.report])
    assert len(spans(sound, 100)) == 2
    assert spans(sound, 100) == spans(sound, 1601) == spans(sound, len(sound))


def test_a_monologue_is_cut_to_fit_whisper_with_nothing_left_out(speech):
    sound = np.tile(speech.report[RATE // 5 : -RATE // 5], 20)
    found = spans(sound, RATE)
    assert len(found) >= 3 and all(end - start <= 25 for start, end in found)
    assert all(before[1] == after[0] for before, after in pairwise(found))
    assert found[-1][1] == pytest.approx(len(sound) / RATE, abs=0.1)


def test_a_monologue_is_cut_in_a_pause_not_in_a_word(speech):
    sentence = speech.report[RATE // 5 : -RATE // 10]
    cut = spans(np.tile(sentence, 12), RATE)[0][1] * RATE % len(sentence)
    assert np.abs(np.roll(sentence, -int(cut) + 400)[:800]).max() < 0.1 * np.abs(sentence).max()


def test_split_may_drop_or_label_an_utterance(transcriber, speech):
    dictation = Dictation(transcriber.require(), split=lambda each: [each._replace(speaker="Ada")] * (each.start > 1))
    assert not dictation.is_speaking and dictation.preview() == ""
    assert not list(dictation.feed(np.concatenate([speech.launch, silence(RATE), speech.press])))
    assert dictation.is_speaking
    [phrase] = dictation.finish()
    assert phrase.speaker == "Ada" and "press release" in phrase.text


def test_an_unknown_language_names_the_setting():
    with pytest.raises(ConfigError, match=r"speech\.language"):
        lazy_transcriber(SpeechConfig("base", "english"), ModelStore(Reporter()), Reporter()).require()


def test_a_doubtful_guess_does_not_set_the_language(transcriber, speech):
    whisper = transcriber.require()
    assert whisper.transcribe(speech.report, "de").language == "en"
    assert whisper.transcribe(silence(RATE), "", Vocabulary(["Priya", "Tomas"])) == ("", "")
