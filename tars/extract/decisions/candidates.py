"""Choosing the decisions that a new one is compared with, where either was taken in a meeting."""

from collections.abc import Sequence

from tars.extract.decisions.decision import Decision, said_around
from tars.extract.decisions.reversals import common_topics, decision_verdict
from tars.extract.facts.verdicts import Verdict
from tars.extract.language.topic_terms import topic_terms
from tars.extract.proposals import Proposal, readable
from tars.extract.reading import read_one
from tars.memory.records import Memory, Turn
from tars.memory.space import Space
from tars.models.encoder import Encoder
from tars.models.lazy import Lazy

COMPARED = 8
# Of its own meeting's, a decision is compared with this many whatever their words.
NEIGHBOURS = 3
IN_VIEW = 30
DECISIONS_KEPT = 512


class Deciding:
    def __init__(self, space: Space, encoder: Lazy[Encoder]) -> None:
        self._space = space
        self._encoder = encoder
        self._decisions: dict[object, Decision] = {}
        self._is_meeting: dict[str, bool] = {}

    def concerns(self, *memories: Memory) -> bool:
        for id in filter(None, (memory.episode for memory in memories)):
            if id not in self._is_meeting:
                self._is_meeting[id] = self._space.episodes.require(id).kind == "meeting"
        return any(self._is_meeting[memory.episode] for memory in memories if memory.episode)

    def weigh(self, proposal: Proposal, known: Sequence[Memory]) -> Proposal:
        """`known` is newest first. The new one may replace one, and be replaced by one that was taken after it."""
        candidates = _likeliest(proposal.memory, known)
        if not candidates:
            return proposal
        new = self._decision(proposal.memory)
        others = {memory.id: self._decision(memory) for memory in candidates}
        nearby = [each for each in (new, *others.values()) if each.episode == new.episode]
        common = common_topics([memory.text for memory in known[:IN_VIEW]])
        found: list[tuple[float, Verdict, str, bool]] = []
        for id, other in others.items():
            older, newer = sorted((other, new), key=lambda each: (each.time, each.position * (other in nearby)))
            if (older.episode, older.position) == (newer.episode, newer.position) and not newer.takes_back:
                continue  # two things said in one breath are both meant
            is_previous = not any(older.position < each.position < newer.position for each in nearby)
            verdict, chance = decision_verdict(older, newer, is_previous=is_previous, common=common)
            found.append((chance, verdict, id, older is new))
        found.sort(reverse=True)
        if repeated := [id for _, verdict, id, _ in found if verdict == "repeat"]:
            return proposal._replace(repeats=repeated[0])
        replaced = [id for _, verdict, id, is_stale in found if verdict == "change" and not is_stale][:1]
        successor = next((id for _, verdict, id, is_stale in found if verdict == "change" and is_stale), None)
        replaces = list(dict.fromkeys([*proposal.replaces, *replaced]))
        # Of two that it surely seems to replace, the second is for the user to judge.
        doubts = [id for _, verdict, id, _ in found if verdict == "change" or (verdict == "doubt" and not replaces)]
        doubts = [id for id in (*proposal.doubts, *doubts) if id not in (*replaces, successor)]
        return proposal._replace(replaces=replaces, replaced_by=successor, doubts=doubts[:1])

    def _decision(self, memory: Memory) -> Decision:
        key = (memory.id, memory.text, memory.evidence)
        if key not in self._decisions:
            if len(self._decisions) >= DECISIONS_KEPT:
                del self._decisions[next(iter(self._decisions))]
            note = read_one(memory.text, self._encoder.get())
            turns = self._space.episodes.turns_by_id(memory.evidence_turns)
            # One that was said again counts from when it was last said.
            time = max([memory.time, *(turn.time for turn in turns if turn.episode != memory.episode)])
            main = next((turn for turn in turns if turn.id == memory.evidence[0].turn), None)
            self._decisions[key] = (
                Decision(note, *self._said(memory, main), time, main.episode, main.position)
                if main
                else Decision(note, memory.text, "", time, memory.id)
            )
        return self._decisions[key]

    def _said(self, memory: Memory, turn: Turn) -> tuple[str, str]:
        before = self._space.episodes.turns_at([(turn.episode, turn.position - 1)])
        span = memory.evidence[0]
        return said_around(readable(turn), span.start, span.end, "".join(map(readable, before)))


def _likeliest(new: Memory, known: Sequence[Memory]) -> list[Memory]:
    """Only these are put through the encoder."""
    topics = topic_terms(new.text)
    shared = {old.id: len(topics & topic_terms(old.text)) for old in known}
    alike = sorted((old for old in known if shared[old.id]), key=lambda old: -shared[old.id])[:COMPARED]
    neighbours = [old for old in known if new.episode and old.episode == new.episode][:NEIGHBOURS]
    return list({old.id: old for old in (*alike, *neighbours)}.values())
