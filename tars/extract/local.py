"""The extractor that needs no language model."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

from tars.extract.facts.personal import KEEP, personal_memory, personal_stretches
from tars.extract.facts.relations import person_in, with_relations
from tars.extract.language.clauses import without_lead_in
from tars.extract.meetings.hearing import TURNS_AT_ONCE, Hearer, text_of
from tars.extract.meetings.selection import REPLY_REACH, meeting_memories
from tars.extract.proposals import Passage, Proposal
from tars.extract.reading import read, read_one
from tars.memory.records import Memory, Span, Turn
from tars.memory.voices import is_unnamed
from tars.models.encoder import Encoder
from tars.models.lazy import Lazy
from tars.text import sentences

KEEP_ABOUT_SOMEONE = 0.4
KEEP_WHEN_ASKED = 0.05


class LocalExtractor:
    turns_at_once = TURNS_AT_ONCE

    def __init__(self, encoder: Lazy[Encoder]) -> None:
        self._encoder = encoder
        self._hearer = Hearer()
        self._ahead = ThreadPoolExecutor(1, "encoder")
        self._expected: list[Future[object]] = []

    def expect(self, turns: Sequence[Turn]) -> None:
        """Have the encoder read the turns that come next, while the heads are busy with those last expected."""
        wait(self._expected)
        self._expected = [self._ahead.submit(read, [*map(text_of, turns)], self._encoder.get())] if turns else []

    def extract(self, passage: Passage) -> list[Proposal]:
        """A meeting that is closed must come whole."""
        memories = self._from_meeting(passage) if passage.episode.kind == "meeting" else list(self._from_chat(passage))
        turns = {turn.id: turn for turn in passage.turns}
        memories.sort(key=lambda memory: (turns[memory.evidence[0].turn].position, memory.evidence[0].start))
        return [with_relations(memory, turns[memory.evidence[0].turn].text) for memory in memories]

    def hear(self, passage: Passage) -> None:
        """Do the slow part for some of a closed meeting's turns, so that it can be stopped between them."""
        self._hearer.hear(passage, self._encoder.get())

    def _from_chat(self, passage: Passage) -> Iterator[Memory]:
        turns = passage.turns[passage.first_new :]
        for turn, reading in zip(turns, read([*map(text_of, turns)], self._encoder.get()), strict=True):
            for stretch in personal_stretches(reading, _bar_for(turn.text)):
                yield personal_memory(passage.episode, turn, reading, stretch)

    def _from_meeting(self, passage: Passage) -> list[Memory]:
        first, encoder = first_open(passage), self._encoder.get()
        heard = self._hearer.hear(passage, encoder)
        memories = meeting_memories(passage, heard, first)
        noted = [span for memory in memories if memory.kind != "fact" for span in memory.evidence]
        for turn, each in list(zip(passage.turns, heard, strict=True))[first:]:
            # "Speaker 2" is someone else in the next meeting, so what they say of their life is nobody's.
            for stretch in [] if turn.is_memo or is_unnamed(turn.speaker) else each.personal:
                span = Span(turn.id, stretch.start, stretch.end)
                if not any(map(span.overlaps, noted)):
                    # Where both heads see a fact, this one also knows its date and whom it is about.
                    memories = [memory for memory in memories if not span.overlaps(memory.evidence[0])]
                    memories.append(personal_memory(passage.episode, turn, read_one(text_of(turn), encoder), stretch))
        return memories


def first_open(passage: Passage) -> int:
    """The first of a meeting's turns whose notes can still change: new turns may accept or refuse what came before."""
    return 0 if passage.episode.closed else max(passage.first_new - REPLY_REACH, 0)


def _bar_for(message: str) -> float:
    """How sure the head must be. It cannot tell that a word is someone's name, nor that it was asked to remember."""
    if without_lead_in(message)[1]:
        return KEEP_WHEN_ASKED
    return KEEP_ABOUT_SOMEONE if person_in(message) and len(sentences(message)) == 1 else KEEP
