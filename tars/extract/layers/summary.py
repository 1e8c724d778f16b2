"""An episode's layers without a model: what it was about, then its most telling sentences that are not notes."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tars.extract.language.clauses import word_count
from tars.extract.language.fluency import core, fluent
from tars.extract.language.grammar import is_a_statement, is_verb
from tars.extract.language.wording import NOBODY, in_script_of, sentence
from tars.extract.layers.contents import ABSTRACT_TOKENS, SECTIONS, Contents, Layers, note_sections
from tars.extract.layers.topics import Topic, listed, title_from, topics_of
from tars.memory.records import Kind, Memory, Span, Turn
from tars.recall.terms import content_terms
from tars.text import clip, count_tokens, is_chinese, is_question, one_line, plural, sentences

SENTENCE_TOKENS = 60
MOST_SENTENCES = 5
FEWEST_WORDS, MOST_WORDS = 6, 30

# What is only suggested or intended may have been turned down. If it was not, it is a note.
_UNSETTLED = re.compile(
    r"\b(?:could|should|shall|would|might|will|won't|let'?s|let me|if|maybe|perhaps|how about|what about|why not|why"
    r" don't|suggest\w*|propos\w+|recommend|reckon|vote|prefer|rather|instead|want|wanna|going to|gonna|we can|need to"
    r"|ought|decided?|agreed?|i (?:think|say))\b|'(?:ll|d)\b"
    r"|要不|不如|建[议議]|提[议議]|干脆|乾脆|可以|能不能|如果|要是|[觉覺]得|[应應][该該]|打算|[决決]定|改[成到]|那就|吧|咱",
    re.IGNORECASE,
)
_REFUSAL = re.compile(r"\W*(?:no|nope|nah|not|never|absolutely not|we can't)\b|.{0,12}(?:不行|不要|算了|不用)", re.I)
_LEANS_BACK = re.compile(r"(?:this|these|those|no|not|same|what|how|why|depends|now)\b", re.IGNORECASE)
_RAMBLES = re.compile(r"\b(?:thing|stuff|something like|and all|etcetera)\b|, (?:no|yes|yeah)\b|…|(?:[,，].*){4}", re.I)
_THIRD_PERSON = re.compile(r"\b(?:he|she|him|her|those)\b|[他她]", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:i|my|me)\b|我(?![们們])", re.IGNORECASE)
_HOUSEKEEPING = re.compile(
    r"\b(?:your?|thanks?|welcome|sorry|hello|everyone|everybody|slides?|agenda|meetings?|presentation|topic)\b|[你您谢謝]|大家|[议議][题題]|下一[个個项項页頁]",
    re.I,
)
_COUNTED: dict[Kind, tuple[str, str]] = {
    "decision": ("decision", "项决定"),
    "action": ("action", "项待办"),
    "question": ("open question", "个待解决的问题"),
}


class Candidate(NamedTuple):
    speaker: str
    text: str
    fitness: float  # how well it reads by itself


def summarised(contents: Contents) -> Layers:
    turns = [turn for turn in contents.turns if turn.role != "assistant"] or contents.turns
    topics = topics_of(turns, contents.notes)
    is_meeting = contents.episode.kind == "meeting"
    said = list(_statements(contents) if is_meeting else _sentences(turns))
    most = MOST_SENTENCES if is_meeting else min(MOST_SENTENCES, (len(said) + 2) // 3)
    if is_meeting and len(contents.notes) >= 3:
        # The notes carry such a meeting, so only a clean sentence on one of its topics earns a place beside them.
        subjects = {term for topic in topics for term in content_terms(topic.words)}
        said = [each for each in said if each.fitness > 0.75 and not subjects.isdisjoint(content_terms(each.text))]
        most = 3
    points = [_attributed(each, always=not is_meeting) for each in _most_telling(said, topics, turns, most)]
    lead = [_lead(turns, topics)] if is_meeting and topics else []
    opening = [line + _outcome(line, contents.notes) for line in lead]
    noted = [note.text for kinds in SECTIONS.values() for note in contents.notes if note.kind in kinds]
    return Layers(
        abstract=_abstract([*lead, *(noted or points)] or [turn.current for turn in turns[:1]]),
        sections={"Summary": [*opening, *(f"- {point}" for point in points)], **note_sections(contents)},
        title=title_from(topics),
        topics=[topic.words for topic in topics],
    )


def _lead(turns: Sequence[Turn], topics: Sequence[Topic]) -> str:
    speakers = {turn.speaker for turn in turns if not turn.is_memo}
    lecturer = speakers.pop() if len(speakers) == 1 and speakers.isdisjoint(NOBODY) else ""
    subjects = listed([f"the {each.words}" if each.takes_article else each.words for each in topics])
    if is_chinese(subjects):
        return lecturer + in_script_of(subjects, "主要讲了" if lecturer else "主要谈到") + f"{subjects}。"
    return f"{lecturer} spoke about {subjects}." if lecturer else f"The discussion covered {subjects}."


def _outcome(lead: str, notes: Sequence[Memory]) -> str:
    counts = Counter(note.kind for note in notes)
    if is_chinese(lead):
        parts = [f"{counts[kind]}{name}" for kind, (_, name) in _COUNTED.items() if counts[kind]]
        return in_script_of(lead, f"共有{listed(parts)}。") if parts else ""
    parts = [plural(counts[kind], name) for kind, (name, _) in _COUNTED.items() if counts[kind]]
    return f" It led to {listed(parts)}." if parts else ""


def _sentences(turns: Sequence[Turn]) -> Iterator[Candidate]:
    for turn in turns:
        text = turn.current
        for start, end in sentences(text):
            yield Candidate(turn.speaker, text[start:end][:1000], 1 / 3 if is_question(text[start:end]) else 1)


def _statements(contents: Contents) -> Iterator[Candidate]:
    """What was said to be so in a meeting, and is in no note."""
    noted: dict[str, list[Span]] = {}
    for span in (span for note in contents.notes for span in note.evidence):
        noted.setdefault(span.turn, []).append(span)
    spoken = [turn for turn in contents.turns if not turn.is_memo]
    for turn, reply in zip(spoken, [*spoken[1:], None], strict=False):
        if reply and reply.speaker != turn.speaker and _REFUSAL.match(reply.current):
            continue
        hidden = [*noted.get(turn.id, ()), *turn.veils]
        for start, end in sentences(turn.text):
            words = turn.text[start:end]
            if len(words) > 1000 or any(each.start < end and start < each.end for each in hidden):
                continue
            if word_count(words) < FEWEST_WORDS or is_question(words) or _UNSETTLED.search(words):
                continue
            text = core(words) if word_count(words) > MOST_WORDS else fluent(words)
            if fitness := _fitness(words, text):
                yield Candidate(turn.speaker, text, fitness)


def _fitness(spoken: str, text: str) -> float:
    first = text.partition(" ")[0].lower()
    if not FEWEST_WORDS <= word_count(text) <= MOST_WORDS or not is_a_statement(text):
        return 0
    if is_verb(first.removesuffix("s")) or _LEANS_BACK.match(text) or _RAMBLES.search(text):
        return 0
    flaws = sum(bool(each.search(text)) for each in (_PERSONAL, _HOUSEKEEPING, _THIRD_PERSON))
    # The more that had to be cut, the likelier that what is left is broken too.
    return (len(text) / len(spoken)) ** 2 * (1.3 if re.search(r"\d", text) else 1) / math.pow(3, flaws)


def _most_telling(
    said: Sequence[Candidate], topics: Sequence[Topic], turns: Sequence[Turn], most: int
) -> list[Candidate]:
    """Those that cover most of what the episode keeps coming back to, in the order they were said."""
    counts = Counter(term for turn in turns for term in content_terms(turn.current))
    # Long words are more often the subject than short ones such as "yeah" and "okay".
    weight = {term: math.log(1 + count) * min(len(term.encode()), 8) ** 2 for term, count in counts.items()}
    stressed = [*(topic.words for topic in topics), *(turn.current for turn in turns if turn.is_memo)]
    weight |= {term: 2 * weight.get(term, 0) for text in stressed for term in content_terms(text)}
    left = {at: content_terms(each.text) for at, each in enumerate(said)}

    def worth(at: int) -> float:
        return said[at].fitness * sum(weight.get(term, 0) for term in left[at]) / math.sqrt(len(left[at]) + 8)

    chosen = []
    for _ in range(min(most, (len(said) + 1) // 2)):
        chosen.append(best := max(left, key=worth))
        weight |= {term: weight.get(term, 0) / 4 for term in left.pop(best)}
    return [said[at] for at in sorted(chosen)]


def _attributed(said: Candidate, *, always: bool) -> str:
    text = clip(sentence(fluent(said.text) if always else said.text), SENTENCE_TOKENS)
    if said.speaker in NOBODY or not (always or _PERSONAL.search(text)):
        return text
    return f"{said.speaker}：{text}" if is_chinese(text) else f"{said.speaker}: {text}"


def _abstract(lines: Sequence[str]) -> str:
    abstract = ""
    for line in lines:
        if count_tokens(longer := f"{abstract} {one_line(line)}".strip()) <= ABSTRACT_TOKENS:
            abstract = longer
    return abstract or clip(one_line(" ".join(lines[:1])), ABSTRACT_TOKENS)
