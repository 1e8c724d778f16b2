"""Which language to read a sound in. To Whisper a word or two, or an accent, sounds like many."""

from collections.abc import Mapping
from typing import NamedTuple

LIKELY = 0.6  # the chance that lets an utterance leave the language of the talk
SURE = 0.8  # and the one that takes the talk along
TRACE = 0.03  # what is left for a language that only a part of the sound is in

# How many times likelier than the rest a language is, before anything is heard.
SO_FAR = 16
USUAL = {"en": 4, "zh": 4}  # those that TARS takes notes in
FAR_AHEAD = 10  # times the talk's own chance; this too is enough for a usual language


class Language(NamedTuple):
    code: str
    chance: float = 1.0
    is_mixed: bool = False  # there may be another in the same sound


def choose_language(chances: Mapping[str, float], so_far: str) -> Language:
    best = max(chances, key=lambda each: chances[each] * (SO_FAR if each == so_far else USUAL.get(each, 1)))
    is_clear = chances[best] >= LIKELY or (best in USUAL and chances[best] >= FAR_AHEAD * chances.get(so_far, 0))
    code = best if is_clear else so_far or best
    is_mixed = any(chances.get(other, 0) >= TRACE for other in USUAL if other != code)
    return Language(code, chances.get(code, 0), is_mixed)
