"""The little grammar that it takes to tell a sentence from a scrap, and to reword one."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tars.extract.language.clauses import word_count
from tars.extract.language.lexicon import AUXILIARIES, CONJUNCTIONS, DETERMINERS, NOUN_VERBS, PREPOSITIONS, VERBS
from tars.recall.terms import IRREGULAR
from tars.text import is_chinese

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
_NO_SUBJECT = CONJUNCTIONS | PREPOSITIONS | AUXILIARIES | VERBS | {"it", "its", "he", "she", "they", "that", "you"}

ADVERB = (
    r"(?:(?!(?:re|sup|ap|f|re?p|ra|ta)p?l?ly\b)\w+ly|just|also|still|never|always|often|now|sometimes|already"
    r"|even|kinda|no longer)"
)


def is_verb(word: str) -> bool:
    """Whether it can be a verb's plain form."""
    return word.lower() in VERBS or word.lower() in NOUN_VERBS


def is_past_tense(word: str) -> bool:
    return word in _PAST or (word.endswith("ed") and word not in _NOT_PAST)


def plain_form(verb: str) -> str:
    """Of "sends" or "sending". A verb that is not known keeps its form, and "be" goes before an -ing."""
    word = verb.lower()
    stem = word.removesuffix("ing")
    forms = (f"{stem}e", stem, stem[:-1]) if stem != word else (word.removesuffix("s"), word.removesuffix("es"))
    return next((each for each in forms if is_verb(each)), f"be {word}" if stem != word else word)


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


def has_a_verb(words: Sequence[str]) -> bool:
    """Of words in lower case. A list of headings has none."""
    return any(
        word in AUXILIARIES
        or "'" in word
        or is_past_tense(word)
        or is_verb(word.removesuffix("s"))
        or (word.endswith("s") and after in DETERMINERS | PREPOSITIONS - {"of"})
        for word, after in pairwise(words)
    )


def is_a_statement(text: str) -> bool:
    """With a subject that is named, and a verb."""
    if is_chinese(text):
        return word_count(text) >= 3 and not re.match("[他她它这這那你]", text)
    words = re.findall(r"[\w'-]+", text.lower())
    return len(words) >= 4 and words[0].partition("'")[0] not in _NO_SUBJECT and has_a_verb(words)
