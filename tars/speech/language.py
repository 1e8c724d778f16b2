"""Which language to read a sound in. To Whisper a word or two, or an accent, sounds like many."""

from collections.abc import Mapping

LIKELY = 0.6  # the chance that lets an utterance leave the language of the talk
SURE = 0.8  # and the one that takes the talk along

# How many times likelier than the rest a language is, before anything is heard.
SO_FAR = 16
USUAL = {"en": 4, "zh": 4}  # those that TARS takes notes in


def choose_language(chances: Mapping[str, float], so_far: str) -> tuple[str, float]:
    """The language, and the chance that Whisper gave it."""
    best = max(chances, key=lambda each: chances[each] * (SO_FAR if each == so_far else USUAL.get(each, 1)))
    language = best if chances[best] >= LIKELY else so_far or best
    return language, chances.get(language, 0)
