"""Writing up what was found in a meeting as a note."""

from typing import NamedTuple, cast

from msgspec.structs import replace

from tars.extract.notes import action_note, decision_note, owner_of
from tars.extract.personal import SOURCE
from tars.extract.proposals import Passage, new_memory
from tars.extract.stretches import Stretch
from tars.extract.timing import due_date, lean_of, with_absolute_dates
from tars.extract.wording import sentence
from tars.memory.records import Kind, Memory, Span
from tars.recall.terms import content_terms


class Said(NamedTuple):
    at: int  # which of the passage's turns
    stretch: Stretch
    words: str


def write_up(passage: Passage, group: list[Said], acceptance: Span | None) -> Memory:
    turn, kind = passage.turns[group[0].at], cast(Kind, group[0].stretch.kind)
    day = turn.time.date()
    spans = [Span(passage.turns[said.at].id, said.stretch.start, said.stretch.end) for said in group]
    if acceptance and kind in ("decision", "action"):
        spans.append(acceptance)
    # The fullest telling, and of equals the last.
    said = max(reversed(group), key=lambda each: min(len(content_terms(each.words)), 3))
    words, owner, due = said.words, None, None
    if kind == "action":
        texts = {each.id: each.text for each in passage.turns}
        answers = [each for each in passage.turns if each.id in {span.turn for span in spans[1:]}]
        lead = turn.text[group[0].stretch.sentence[0] : group[0].stretch.start]
        owner = owner_of(
            group[0].words, lead, turn, answers or passage.turns[group[0].at + 1 :][:1], passage.participants
        )
        sources = [texts[span.turn][span.start : span.end] for span in reversed(spans)]
        sources.append(turn.text[group[0].stretch.start : group[0].stretch.sentence[1]])
        due = next(filter(None, (due_date(source, day) for source in sources)), None)
        words = action_note(words, owner)
    elif kind == "decision":
        words = decision_note(words)
    lean = "future" if kind in ("action", "decision") else lean_of(words)
    words = with_absolute_dates(words, day, lean, weekdays=kind == "action")
    memory = new_memory(
        passage.episode, turn, spans, kind, sentence(words if kind == "question" else words.rstrip("?？")), SOURCE
    )
    confidence = max(each.stretch.confidence for each in group)
    return replace(memory, owner=owner, due=due, confidence=round(confidence, 2), subject="work")
