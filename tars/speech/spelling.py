"""Giving a name that Whisper heard right the spelling that the user knows it by."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import jellyfish

CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b(?!['’]t)")
VOWELS = re.compile("[aeiou]+")
COMMON_TOKENS = 20_000


class Spellings:
    def __init__(self, names: Iterable[str]) -> None:
        self._known = {word for name in names for word in re.findall(r"[^\W\d_]{3,}", name) if word.istitle()}
        self._by_sound: dict[tuple[str, ...], set[str]] = {}
        for word in self._known:
            self._by_sound.setdefault(_sound(word), set()).add(word)

    def correct(self, text: str, tokenizer: Any) -> str:
        """Only what Whisper itself took for a name, and only where one known name sounds the same."""

        def spelling(found: re.Match[str]) -> str:
            alike = self._by_sound.get(_sound(found[0]), set())
            is_misspelt = len(alike) == 1 and found[0] not in self._known and _is_name(found, tokenizer)
            return next(iter(alike)) if is_misspelt else found[0]

        return CAPITALISED.sub(spelling, text)


def _is_name(found: re.Match[str], tokenizer: Any) -> bool:
    """Whisper's tokenizer serves as a dictionary: the more usual a spelling, the fewer and the earlier its tokens."""
    as_name, as_word = (
        tokenizer.encode(f" {each}", add_special_tokens=False).ids for each in (found[0], found[0].lower())
    )
    if len(as_word) == 1 and as_word[0] < COMMON_TOKENS:
        return False
    before = found.string[: found.start()].rstrip()
    opens_sentence = not before or (before[-1] in '.?!"“:' and not before.endswith(("Mr.", "Mrs.", "Ms.", "Dr.")))
    return not opens_sentence or len(as_name) < len(as_word) or (len(as_name) == 1 and as_name < as_word)


def _sound(word: str) -> tuple[str, ...]:
    """Metaphone ignores vowels, and would make Maria of Mario. So the first vowels and the last must agree too."""
    plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().lower()
    plain = re.sub("i?y", "i", re.sub("(?<=[aeiout])h", "", plain))
    first = VOWELS.search(plain)
    return jellyfish.metaphone(plain), first[0] if first else "", plain[len(plain.rstrip("aeiou")) :]
