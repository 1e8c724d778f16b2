"""What each trained head is shown. Training and extraction both call these, so they cannot drift apart."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tars.extract.heads.trained import Example
from tars.extract.language.clauses import plain, words_with_places
from tars.extract.language.dates import names_a_date
from tars.extract.reading import NO_VECTOR, Reading
from tars.recall.terms import fold, terms
from tars.text import is_question

NEARBY_WORDS = 30
# The turns around a meeting's clause that its heads are shown.
TURNS_BEFORE, TURNS_AFTER = 1, 2
_HESITATION = re.compile(r"\b(?:u[hm]+|erm?|mm+(?:-hmm)?|hmm+)\b[,.]? ?|\b([a-z']+) (?=\1\b)|呃", re.IGNORECASE)

# Families of phrases, so that a rare one gains from what was learned about its kin.
FAMILIES = {
    "decides": r"\bwe(?:'ve| have)? (?:all |now |just )?(?:decided|agreed|settled on|chosen)|\bdecision(?: is|:)|"
    r"\b(?:it's|that's|it is) (?:decided|settled|agreed|approved)|\bgo(?:ing)? with\b"
    r"|\bit is(?: then)?\W*$|决定|就定|定了",
    "commits": r"\bi(?:'ll| will| can| shall|'m going to|'m gonna)\b|\blet me\b|\bleave (?:it|that) with me|我来|我去"
    r"|我负责|交给我",
    "requests": r"\b(?:can|could|would|will) you\b|\bplease\b|麻烦|你去|你来|你把",
    "proposes": r"\b(?:let's|shall we|why don't we|how about|what if|i suggest|i propose|we should|we could)\b|要不"
    r"|不如|建议",
    "agrees": r"^(?:yes|yeah|yep|sure|ok|okay|agreed|fine|deal|done|will do|go on|sounds good|works for me)\b"
    r"|^[好行嗯对]|同意|没问题|可以",
    "refuses": r"^(?:no|nope|nah)\b|\b(?:can't|cannot|won't|not now|rather not|don't think)\b|不行|算了|不考虑|别了",
    "supposes": r"\b(?:if|suppose|imagine|maybe|might|someday|wish)\b|如果|要是|假如|也许|万一",
}


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    # Spelled out, these are rare in chat and common in grammar exercises, which would make them a sign of junk.
    text = re.sub(r"\bi am\b", "i'm", fold(text)).replace("do not ", "don't ")
    return tuple(match[0] for match in words_with_places(re.sub(r"\d+", "0", text)))


def words_and_pairs(prefix: str, tokens: Sequence[str]) -> list[str]:
    """Each word, and each pair, the edges counting as words."""
    return [f"{prefix}:{word}" for word in tokens] + [f"{prefix}:{a} {b}" for a, b in pairwise(("^", *tokens, "$"))]


def stressed(cues: Sequence[str]) -> list[str]:
    """Three times over, since regularisation would otherwise hold one strong cue to the weight of a weak one."""
    return [f"{cue} {copy}" for cue in cues for copy in range(3)]


def crossed(cues: Sequence[str]) -> list[str]:
    """Every two of them together."""
    return [f"{one} & {other}" for at, one in enumerate(cues) for other in cues[:at]]


@lru_cache(maxsize=4096)
def families(text: str) -> tuple[str, ...]:
    folded = plain(text)
    return tuple(name for name, pattern in FAMILIES.items() if re.search(pattern, folded))


def _wording_cues(text: str) -> list[str]:
    tokens = words(text)
    endings = [f"ends:{word[-3:]}" for word in tokens if len(word) > 4]
    triples = [f"c:{' '.join(tokens[at : at + 3])}" for at in range(len(tokens) - 2)]
    traits = {
        "asks": is_question(text),
        "dated": names_a_date(text),
        "named": re.search(r" [A-Z][a-z]", text),
    }
    length = f"length:{min(len(tokens), 14) // 2}"
    return [
        *words_and_pairs("c", tokens),
        *triples,
        *endings,
        length,
        *(name for name, holds in traits.items() if holds),
    ]


def _place_cues(before: str, after: str, number: int, count: int) -> list[str]:
    """The words on either side of a clause, and which of its turn's `count` it is."""
    earlier, later = words(before)[-NEARBY_WORDS:], words(after)[:NEARBY_WORDS]
    return [
        *(f"before:{word}" for word in earlier),
        *(f"after:{word}" for word in later),
        f"just before:{' '.join(earlier[-1:])}",
        f"just after:{' '.join(later[:1])}",
        f"place:{min(number, 2)} of {min(count, 3)}",
    ]


def message_example(reading: Reading, number: int) -> Example:
    """One clause of something that a person says about their own life or work."""
    clause = reading.clauses[number]
    before, after = reading.text[max(clause.start - 300, 0) : clause.start], reading.text[clause.end : clause.end + 300]
    cues = [*_wording_cues(reading.words(clause)), *_place_cues(before, after, number, len(reading.clauses))]
    return Example(np.concatenate([reading.vector(clause.start, clause.end), reading.whole]), cues)


def topic_example(reading: Reading, start: int, end: int) -> Example:
    """A stretch that is worth keeping, for the heads that say what and whom it is about."""
    return Example(reading.vector(start, end), words_and_pairs("c", words(reading.text[start:end])))


def value_examples(reading: Reading, start: int, end: int) -> list[tuple[int, int, Example]]:
    """Each word of a stretch, with its place, for the head that finds the thing named."""
    found = words_with_places(reading.text[start:end])
    tokens = ["^", "^", *(fold(match[0]) for match in found), "$", "$"]
    whole = reading.vector(start, end)
    examples = []
    for at, match in enumerate(found):
        first, last = start + match.start(), start + match.end()
        shape = re.sub(r"(.)\1+", r"\1", re.sub(r"\d", "0", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", match[0]))))
        cues = [f"{step}:{tokens[at + 2 + step]}" for step in range(-2, 3)]
        cues += [f"lead:{tokens[at]} {tokens[at + 1]}", f"shape:{shape} {at == 0}", f"left:{min(len(found) - at, 5)}"]
        examples.append((first, last, Example(reading.vector(first, last) - whole, cues)))
    return examples


def meeting_example(
    readings: Sequence[Reading], speakers: Sequence[str], at: int, number: int, names: frozenset[str]
) -> Example:
    """One clause of a meeting's turn `at`. What came before and how the others answered count too."""
    reading, clause = readings[at], readings[at].clauses[number]
    spoken = unstammered(reading.words(clause))
    before = unstammered(reading.text[max(clause.start - 200, 0) : clause.start])
    after = unstammered(reading.text[clause.end : clause.end + 200])
    kin = families(spoken)
    cues = [*_wording_cues(spoken), *_place_cues(before, after, number, len(reading.clauses)), *stressed(kin)]
    if _names_someone(spoken, names):
        cues.append("names someone")
    if _names_someone(reading.text, names):
        cues.append("turn names someone")
    vectors = [reading.vector(clause.start, clause.end), reading.whole]
    for step in range(-TURNS_BEFORE, TURNS_AFTER + 1):
        if step and 0 <= at + step < len(readings):
            text = readings[at + step].text
            theirs, answers = _neighbour_cues(text[-150:] if step < 0 else text[:150], step)
            cues += [*theirs, f"turn{step} {speakers[at + step] == speakers[at]}"]
            cues += [f"{family} turn{step}:{answer}" for answer in answers for family in ("", *kin)]
    vectors.append(readings[at + 1].whole if at + 1 < len(readings) else np.zeros_like(reading.whole))
    return Example(np.concatenate(vectors), cues)


@lru_cache(maxsize=16)  # each clause asks it of its whole turn
def _names_someone(text: str, names: frozenset[str]) -> bool:
    folded = fold(text)
    return any(name in folded for name in names)


@lru_cache(maxsize=16)
def _neighbour_cues(text: str, step: int) -> tuple[list[str], tuple[str, ...]]:
    tokens = words(text := unstammered(text))
    near = tokens[-12:] if step < 0 else tokens[:8]
    cues = words_and_pairs(f"turn{step}", near) if step == 1 else [f"turn{step}:{word}" for word in near]
    return [*cues, f"turn{step} length:{min(len(tokens), 12) // 3}"], families(text)


def turn_example(texts: Sequence[str], at: int) -> Example:
    """A meeting's whole turn by its stems. In unscripted talk a decision is seldom in one clause."""
    near = [*texts[max(at - TURNS_BEFORE, 0) : at], *texts[at + 1 : at + 1 + TURNS_AFTER]]
    around = [f"near:{term}" for text in near for term in terms(unstammered(text))]
    return Example(NO_VECTOR, [*words_and_pairs("t", terms(unstammered(texts[at]))), *around])


@lru_cache(maxsize=256)
def unstammered(text: str) -> str:
    """Without hesitations and stammers, which tell who transcribed the talk and not what was said."""
    return _HESITATION.sub("", text).strip()


def memo_example(reading: Reading) -> Example:
    """A line that the user typed during a meeting."""
    return Example(reading.whole, [*_wording_cues(reading.text), *families(reading.text)])


def first_names(speakers: Collection[str]) -> frozenset[str]:
    return frozenset(fold(speaker).partition(" ")[0] for speaker in speakers if len(speaker) > 1)
