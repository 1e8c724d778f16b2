"""Reading a query: what it is about, whom, when, and what kind of answer it wants."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

import jellyfish

from tars.dates import Period, find_dates
from tars.memory.records import Kind
from tars.recall.terms import content_terms, fold, is_stop_term, plain_words, sound, terms
from tars.text import one_line, printable

MAX_QUERY = 2000  # characters; the rest of a longer one is ignored
MOST_TERMS = 64

Want = Literal["time", "person", "list", "latest", "past", "asker"]

_WANTS: dict[Want, str] = {
    "time": r"^when\b|\b(?:what|which) (?:year|month|day|date|time)\b|\bhow long\b|什么时候|哪天|哪一?年"
    r"|几[号月点]|多久",
    "person": r"^who(?:m|se)?\b|\bnames?\b|谁|名字",
    "list": r"^(?:what|which) (?:\w+ ){0,3}?\w+[^s\W]s (?:has|have|does|do|did|are)\b|\b(?:all the|list"
    r"|how many)\b|哪些|所有|都有",
    "latest": r"\b(?:now|current(?:ly)?|latest|recent(?:ly)?|these days|last time|newest|nowadays)\b|现在|目前|最近"
    r"|最新|上次",
    "past": r"\b(?:used? to|before|previous(?:ly)?|former(?:ly)?|earlier|originally|back then|in the past|history"
    r"|ever)\b"
    r"|^(?:when|where|why) did\b|\bmy old\b|以前|之前|原来|曾经|过去|当时|原先",
    "asker": r"\b(?:i|me|my|mine)\b|我(?!们)",
}
# Questions that ask for a kind of note. The words that say so are not searched for.
_ASKS_FOR: dict[Kind, str] = {
    "action": r"\b(?:(?:have|has|need|needs|got|supposed|meant|left|promised?|agreed?) to do\b|to-?dos?\b"
    r"|action (?:items?|points?)|actions\b|tasks\b|on my (?:plate|list)|next steps|follow-?ups|(?:is|'s) due\b"
    r"|(?:should|must) \w+ do\b(?=\W*$)|who(?:'s| is) doing what)|待办|需?要做|该做|得做|要干|任务|行动项",
    "decision": r"\b(?:decid\w+|decisions?|agreed?(?: on| to)?\b|settled? on)|决定|决议|定了|定下",
    "question": r"\b(?:open|unanswered|outstanding) questions?|未解决的问题",
    "blocker": r"\bblock(?:ers?|ing|ed)\b|卡在|卡住|阻塞",
}
_ABOUT_NOTHING = frozenset(
    terms(
        "meeting call list show give open outstanding still far last latest made happened happen talk discuss "
        "going now need 会议 开会 事情 发生 做 聊 说"
    )
)
_ENGLISH = re.compile(r"\b(?:the|what|when|where|who|which|why|how|did|does|is|are|has|have|of|and|my|with|about)\b")
_FOREIGN = re.compile(r"\b(?:der|das|und|ich|ist|les|des|est|que|qui|el|los|una|del|il|che|het|een|wat|och|não)\b")


@dataclass(frozen=True)
class Query:
    text: str
    asker: str
    gist: str  # what is embedded: put as the person it asks about would say it
    terms: list[str]  # what to look for by keyword
    words: dict[str, str]  # the word behind each term that has one
    names: dict[str, str]  # the sound of each term that may be a name
    speakers: frozenset[str]  # the people it names
    period: Period | None
    kind: Kind | None  # the kind of note it asks for
    has_topic: bool  # not so "what did we decide?" or "what happened yesterday?"
    wants: frozenset[Want]

    @property
    def is_listing(self) -> bool:
        return self.kind is not None and not self.has_topic


def read_query(text: str, speakers: Sequence[str], today: date, asker: str = "") -> Query:
    text = one_line(printable(text[:MAX_QUERY]))
    folded = rest = fold(text)
    mentions = find_dates(folded, today, "past")
    for mention in reversed(mentions):
        rest = f"{rest[: mention.start]} {rest[mention.end :]}"
    kind = next((kind for kind, pattern in _ASKS_FOR.items() if re.search(pattern, rest)), None)
    named = {speaker: form for speaker in speakers if (form := _named_as(speaker, text, folded))}
    names = {term for form in named.values() for term in terms(form)}
    topic = [term for term in content_terms(re.sub(_ASKS_FOR[kind], " ", rest) if kind else rest) if term not in names]
    wanted = (topic or content_terms(text) or list(dict.fromkeys(terms(text))))[:MOST_TERMS]
    periods = [mention.period for mention in mentions]
    period = Period(min(each.first for each in periods), max(each.last for each in periods)) if periods else None
    wants = {want for want, pattern in _WANTS.items() if re.search(pattern, folded)}
    if period and period.last < today:
        wants.add("past")
    words = {term: word for term, word in plain_words(text).items() if term in wanted}
    return Query(
        text=text,
        asker=asker,
        gist=_as_first_person(text, next(iter(named.values()))) if len(named) == 1 else text,
        terms=wanted,
        words=words,
        names={term: sound(word) for term, word in words.items() if len(word) > 3 and _may_be_name(word, text)},
        speakers=frozenset(named),
        period=period,
        kind=kind,
        has_topic=not _ABOUT_NOTHING.issuperset(topic),
        wants=frozenset(wants),
    )


def is_english(text: str) -> bool:
    letters = [char for char in text if char.isalpha()]
    is_plain = sum(not char.isascii() for char in letters) <= len(letters) // 40
    english, foreign = (len(pattern.findall(text.lower())) for pattern in (_ENGLISH, _FOREIGN))
    return is_plain and english >= foreign and (english > 0 or len(text.split()) <= 3)


def _may_be_name(word: str, text: str) -> bool:
    return word.capitalize() in text[1:] or len(text.split()) <= 2


def _as_first_person(text: str, name: str) -> str:
    """People say "I", and it is the others who say their name."""
    pattern = rf"\b{re.escape(name)}\b"
    return re.sub(pattern, "I", re.sub(rf"{pattern}['’]s", "my", text, flags=re.I), flags=re.I)


def _named_as(speaker: str, text: str, folded: str) -> str | None:
    """The words by which a query names a speaker: in full, by first name, shortened, or slightly wrong."""
    name = fold(speaker)
    first = name.partition(" ")[0]
    for form in (each for each in (name, first) if each in folded):  # years of meetings have thousands of speakers
        is_distinct = len(form) > 1 and (not all(map(is_stop_term, terms(form))) or speaker in text[1:])
        if is_distinct and re.search(rf"(?<![a-z]){re.escape(form)}(?![a-z])", folded):
            return form
    for word in re.findall(r"(?<=\s)[A-Z][a-z]{2,}", text):
        is_slip = len(first) > 4 and (
            sound(word) == sound(first) or jellyfish.damerau_levenshtein_distance(word.lower(), first) == 1
        )
        if is_slip or (first.startswith(word.lower()) and not is_stop_term(word.lower())):
            return str(word).lower()
    return None
