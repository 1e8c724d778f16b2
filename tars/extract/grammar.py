"""The little English grammar that rewording a statement takes."""

import re

from tars.extract.lexicon import NOUN_VERBS, VERBS
from tars.recall.terms import IRREGULAR

_PAST = set(
    """was were had did left put quit cut hit hurt read set let shut split became sat stood dug hung lit rang shook sank
    stuck swore tore understood overslept withdrew bit blew burnt dealt dreamt fed fought froze hid laid learnt slid
    spilt sped swept rebuilt rewrote redid didn't wasn't weren't hadn't""".split()
) | (set(IRREGULAR) - set("children people men women feet teeth mice wives".split()))
_NOT_PAST = set("need feed speed breed bleed shed bed red seed weed exceed proceed succeed indeed hundred".split())
_MODALS = set(
    "can can't cannot cant could couldn't will won't wont would wouldn't shall should shouldn't may might must".split()
)
_THIRD_PERSON = {
    "am": "is", "have": "has", "do": "does", "go": "goes", "don't": "doesn't", "dont": "doesn't",
    "haven't": "hasn't", "havent": "hasn't", "didnt": "didn't", "gotta": "has to", "wanna": "wants to",
    "dunno": "doesn't know", "read": "reads", "put": "puts", "set": "sets",
}  # fmt: skip

ADVERB = (
    r"(?:(?!(?:re|sup|ap|f|re?p|ra|ta)p?l?ly\b)\w+ly|just|also|still|never|always|often|now|sometimes|already"
    r"|even|kinda|no longer)"
)


def is_past_tense(word: str) -> bool:
    return word in _PAST or (word.endswith("ed") and word not in _NOT_PAST)


def plain_form(verb: str) -> str:
    """Of "sends" or "sending". A verb that is not known keeps its form, and "be" goes before an -ing."""
    word = verb.lower()
    stem = word.removesuffix("ing")
    forms = (f"{stem}e", stem, stem[:-1]) if stem != word else (word.removesuffix("s"), word.removesuffix("es"))
    return next((each for each in forms if each in VERBS or each in NOUN_VERBS), f"be {word}" if stem != word else word)


def third_person(verb: str) -> str:
    """The form that follows a name, given the form that follows "I"."""
    word = verb.lower()
    if word in _THIRD_PERSON:
        return _THIRD_PERSON[word]
    if word in _MODALS or is_past_tense(word) or not word.isalpha():
        return verb
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "sh", "ch", "x", "z")) else "s")
