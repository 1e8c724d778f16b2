"""Giving a name that Whisper heard right the spelling that the user knows it by."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import jellyfish

CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b(?!['’]t)")
VOWELS = re.compile("[aeiou]+")

# Into how many tokens Whisper cuts a word. It has one of its own for each common word, so it serves as a dictionary.
Pieces = Callable[[str], int]


class Spellings:
    def __init__(self, names: Iterable[str]) -> None:
        self._known = {word for name in names for word in re.findall(r"[^\W\d_]{3,}", name) if word.istitle()}
        self._by_sound: dict[tuple[str, ...], set[str]] = {}
        for word in self._known:
            self._by_sound.setdefault(_sound(word), set()).add(word)

    def correct(self, text: str, pieces: Pieces) -> str:
        """Only what Whisper itself took for a name, and only where one known name sounds the same."""

        def spelling(found: re.Match[str]) -> str:
            alike = self._by_sound.get(_sound(found[0]), set())
            is_misspelt = len(alike) == 1 and found[0] not in self._known and _is_name(found, pieces)
            return next(iter(alike)) if is_misspelt else found[0]

        return CAPITALISED.sub(spelling, text)


def _is_name(found: re.Match[str], pieces: Pieces) -> bool:
    word, before = found[0], found.string[: found.start()].rstrip()
    if pieces(word.lower()) == 1:
        return False
    opens_sentence = not before or (before[-1] in '.?!"“:' and not before.endswith(("Mr.", "Mrs.", "Ms.", "Dr.")))
    return not opens_sentence or pieces(word) < pieces(word.lower())


def _sound(word: str) -> tuple[str, ...]:
    """Metaphone ignores vowels, and would make Maria of Mario. So the first vowels and the last must agree too."""
    plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().lower()
    plain = re.sub("i?y", "i", re.sub("(?<=[aeiout])h", "", plain))
    first = VOWELS.search(plain)
    return jellyfish.metaphone(plain), first[0] if first else "", plain[len(plain.rstrip("aeiou")) :]
