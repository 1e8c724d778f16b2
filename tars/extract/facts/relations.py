"""The entities and relations in a memory that the local extractor drew."""

import re

from tars.dates.clock import MONTHS, WEEKDAYS
from tars.extract.facts.statements import is_negative
from tars.extract.language.wording import NOBODY
from tars.extract.proposals import Proposal, Triple
from tars.memory.records import Memory
from tars.recall.terms import content_terms

_PREDICATES = {
    "home": "lives_in",
    "origin": "comes_from",
    "employer": "works_at",
    "job": "works_as",
    "study": "studies",
    "allergy": "allergic_to",
    "language": "speaks",
    "vehicle": "drives",
    "device": "uses",
    "tool": "uses",
    "project": "works_on",
    "hobby": "enjoys",
}
_KIN = (
    "wife|husband|partner|girlfriend|boyfriend|fianc[eé]e?|son|daughter|mother|mum|mom|father|dad|sister|brother|"
    "aunt|uncle|cousin|niece|nephew|grand(?:ma|pa|mother|father|son|daughter)|friend|neighbou?r|flatmate|roommate|"
    "colleague|coworker|boss|manager|supervisor|client|doctor|dentist|therapist|landlord|dog|puppy|cat|kitten|horse"
)
_KIN_IN_CHINESE = (
    "老婆|老公|妻子|丈夫|女朋友|男朋友|儿子|女儿|妈妈|爸爸|姐姐|妹妹|哥哥|弟弟|朋友|同事|老板|导师|室友|猫|狗"
)
_NAME = r"[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+){0,2}"
_NAMED_KIN = re.compile(
    rf"\b(?i:(?:my|our|a) (?:\w+ )?({_KIN}))(?:'s name is|,| is called| is named| called| named| is)? ({_NAME})"
    rf"|({_KIN_IN_CHINESE})(?:名字)?叫([\u4e00-\u9fff]{{1,3}}|[A-Za-z]+)(?![\u4e00-\u9fff])"
)
_KIN_AFTER_NAME = re.compile(rf"({_NAME})(?: is|,) my (?:\w+ )?({_KIN})\b")
# A name that opens a sentence is told from any other word there by the verb after it.
_OPENING_NAME = re.compile(rf"({_NAME})(?:'s |: | (?:is|has|was|now|no longer|just|can't|doesn't|[a-z]+(?:s|ed))\b)")
_NOT_NAMES = {*MONTHS, *WEEKDAYS, *"Home Work User The Mum Mom Dad Today Yesterday Finally Everyone".split()}
MOST_WORDS = 4  # in the object of a relation


def person_in(words: str) -> str:
    """The name of whomever a statement is about, if it gives one."""
    if kin := _kin(words):
        return kin[1]
    opening = _OPENING_NAME.match(words)
    is_own = re.search(r"\b(?:i|my|me|we|our)\b", words, re.IGNORECASE)
    return opening[1] if opening and _is_name(opening[1]) and not is_own else ""


def with_relations(memory: Memory, turn_text: str) -> Proposal:
    words = turn_text[memory.evidence[0].start : memory.evidence[0].end] if memory.evidence else turn_text
    relations = []
    if (kin := _kin(words)) and memory.speaker not in NOBODY:
        relations.append(Triple(memory.speaker, *kin))
    person = person_in(words) if memory.subject not in ("self", "work") or kin else ""
    who = person or (memory.speaker if memory.subject == "self" and not _may_be_another(words, memory.speaker) else "")
    predicate = _PREDICATES.get(memory.attribute)
    is_plain = memory.kind in ("fact", "preference") and not is_negative(words)
    is_brief = 0 < len(memory.value.split()) <= MOST_WORDS
    if who not in NOBODY and predicate and is_plain and is_brief and who not in memory.value:
        relations.append(Triple(who, predicate, memory.value))
    capitalised = re.findall(rf"(?<=[a-z,] ){_NAME}", words.removeprefix(person)) if memory.attribute else []
    names = [person, *filter(_is_name, capitalised), *(each.object for each in relations)]
    return Proposal(memory, relations, list(dict.fromkeys(filter(None, names))))


def _may_be_another(words: str, speaker: str) -> bool:
    """As in "Ines keeps the bees". Before "is", the name is as often a place's: "Ghent is home now"."""
    return person_in(words) not in ("", speaker) and not re.match(rf"{_NAME}(?:'s| is| was)\b", words)


def _kin(words: str) -> tuple[str, str] | None:
    if match := _NAMED_KIN.search(words.replace("’", "'")):
        kin, name = (group for group in match.groups() if group)
        return (kin.lower(), name) if _is_name(name) else None
    match = _KIN_AFTER_NAME.search(words)
    return (match[2], match[1]) if match and _is_name(match[1]) else None


def _is_name(name: str) -> bool:
    first = name.partition(" ")[0]
    return first not in _NOT_NAMES and first.removesuffix("s") not in WEEKDAYS and bool(content_terms(first))
