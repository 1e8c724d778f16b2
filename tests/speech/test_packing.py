from tars.audio.samples import RATE, silence
from tars.speech.detection import Utterance
from tars.speech.language import choose_language
from tars.speech.packing import deal, is_whole, packs, skipped
from tars.speech.window import Word

# Two short sentences, and between them three seconds that Whisper passed over.
WORDS = [
    Word(" Good", 0, 0.5, 0.9),
    Word(" morning", 0.5, 1, 0.9),
    Word(".", 1, 4.2, 0.9),
    Word(" Sit", 4.2, 4.6, 0.9),
    Word(" down", 4.6, 5, 0.9),
    Word(".", 5, 5.2, 0.9),
]


def test_utterances_fill_windows_in_order():
    utterances = [Utterance(at, at, silence(seconds * RATE)) for at, seconds in enumerate([20, 10, 1, 25, 5])]
    assert [[each.start for each in pack] for pack in packs(utterances)] == [[0, 1], [2, 3], [4]]


def test_words_go_to_their_utterances_and_one_with_none_is_not_whole():
    lengths = [1.2, 2.9, 1.1]
    dealt = deal(WORDS, lengths)
    assert dealt == [WORDS[:3], [], WORDS[3:]]
    assert [is_whole(*each, False) for each in zip(dealt, lengths, strict=True)] == [True, False, True]


def test_a_stretch_without_words_is_found():
    place, start, end = skipped(WORDS, 5.2)
    assert (place, start, round(end, 1)) == (3, 1, 4.3)
    assert skipped(WORDS[:2], 1.2) is None


def test_an_accent_does_not_change_the_language_but_another_language_does():
    assert choose_language({"la": 0.54, "en": 0.3}, "").code == "en"
    assert choose_language({"cy": 0.85, "en": 0.1}, "en").code == "en"
    assert choose_language({"en": 0.5, "de": 0.1}, "de").code == "de"
    assert choose_language({"de": 0.98, "en": 0.01}, "en").code == "de"
    assert choose_language({"zh": 0.35, "ko": 0.24, "en": 0.02}, "en") == ("zh", 0.35, False)
    assert choose_language({"en": 0.9, "zh": 0.08}, "en").is_mixed
