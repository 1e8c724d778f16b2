"""Handing one memory or meeting to another persona. It gets a copy, and nothing else crosses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tars.app.tars import Tars
from tars.errors import InputError
from tars.memory.records import HANDED_BY, Episode, Memory, Span, Turn, derived_id
from tars.memory.space import Space


class Handed(NamedTuple):
    id: str  # of the receiver's copy
    what: str  # "memory" or "meeting"
    to: str  # the receiver's title
    is_new: bool

    def __str__(self) -> str:
        return f"Handed the {self.what} to {self.to}" if self.is_new else f"{self.to} has that {self.what} already"


def hand_over(tars: Tars, from_name: str, id: str, to_name: str) -> Handed:
    """The receiver's jobs then index the copy, and weigh a single memory against what it knows."""
    giver, record = tars.open(from_name).tools("").find(id)
    if not (isinstance(record, Memory) or (isinstance(record, Episode) and record.kind == "meeting")):
        raise InputError(f"{id} is neither a memory nor a meeting: `tars list` shows what can be handed over.")
    what = "memory" if isinstance(record, Memory) else "meeting"
    if record.status == "forgotten":
        raise InputError(f"That {what} is forgotten: restore it first.")
    if isinstance(record, Episode) and not record.closed:
        raise InputError("That meeting is still going on: hand it over once it has ended.")
    receiver = tars.open(to_name)
    if receiver.space is giver:
        raise InputError(f"That {what} is {receiver.persona.title}'s own: choose another persona.")
    handing = _Handing(giver, receiver.space)
    # Read before writing, so that two hand-overs in opposite directions never hold each other's ledger.
    parcel = handing.pack_memory(record) if isinstance(record, Memory) else handing.pack_meeting(record)
    with receiver.space.transaction():
        copy_id = handing.id_there(record.id)
        if any(map(receiver.space.tombstones.has, (record.id, copy_id))):
            raise InputError(f"That {what} was purged from {receiver.persona.title}'s memory, and stays out of it.")
        if known := receiver.space.ledger.get_many(type(record), [record.id, copy_id]):
            if known[0].status == "forgotten":
                raise InputError(f"{receiver.persona.title} forgot that {what}: restore {known[0].id} there instead.")
            return Handed(known[0].id, what, receiver.persona.title, is_new=False)
        handing.deliver(parcel)
    return Handed(copy_id, what, receiver.persona.title, is_new=True)


class _Parcel(NamedTuple):
    episode: Episode
    turns: Sequence[Turn]
    memories: Sequence[Memory]
    is_read: bool = True  # the extractor has been through its turns


class _Handing:
    def __init__(self, giver: Space, receiver: Space) -> None:
        self._giver = giver
        self._receiver = receiver
        self._source = HANDED_BY + giver.name
        self._key = int(derived_id(giver.name), 16) ^ int(derived_id(receiver.name), 16)

    def id_there(self, id: str) -> str:
        """Another id, since one persona may read the other; yet a copy that is handed back finds its original."""
        return f"{int(id, 16) ^ self._key:016x}"

    def pack_memory(self, memory: Memory) -> _Parcel:
        """Its evidence becomes an episode of just those words. If it was reworded, they may be what was taken out."""
        episode = Episode(
            id=derived_id("evidence", self.id_there(memory.id)),
            kind="document",
            title=f"From {self._giver.name}",
            is_titled=True,
            time=memory.time,
            scope=memory.scope,
            source=self._source,
            closed=True,
        )
        said = {turn.id: turn for turn in self._giver.episodes.turns_by_id(memory.evidence_turns)}
        turns: list[Turn] = []
        for span in () if memory.edited else memory.evidence:
            if words := _words(said, span):
                turn, at = said[span.turn], len(turns)
                quote = Turn(id=derived_id(episode.id, at), episode=episode.id, position=at, text=words, time=turn.time)
                turns.append(replace(quote, speaker=turn.speaker))
        evidence = [Span(turn.id, 0, len(turn.text)) for turn in turns]
        return _Parcel(episode, turns, [self._copy(memory, episode.id if turns else None, evidence)])

    def pack_meeting(self, meeting: Episode) -> _Parcel:
        episode = replace(meeting.without_layers(), id=self.id_there(meeting.id), source=self._source, ref=None)
        said = {turn.id: turn for turn in self._giver.episodes.turns(meeting.id) if turn.visible}
        bare = {"episode": episode.id, "veils": (), "moves": (), "wordings": (), "cites": ()}
        turns = [
            replace(turn, id=self.id_there(turn.id), position=position, text=turn.visible, **bare)
            for position, turn in enumerate(said.values())
        ]
        # A note that the meeting only repeated is worded from somewhere else.
        notes = [
            note
            for note in self._giver.memories.of_episode(meeting.id)
            if note.status != "archived" and (note.episode == meeting.id or note.evidence[0].turn in said)
        ]
        copies = []
        for note in notes:
            evidence = [found for span in note.evidence if (found := self._span_there(said, span))]
            successor = next((self.id_there(each.id) for each in notes if each.id == note.superseded_by), None)
            copies.append(replace(self._copy(note, episode.id, evidence), superseded_by=successor))
        return _Parcel(episode, turns, copies, is_read=not self._giver.jobs.is_waiting("extract", meeting.id))

    def deliver(self, parcel: _Parcel) -> None:
        space = self._receiver
        if parcel.turns or parcel.episode.kind == "meeting":
            for record in (parcel.episode, *parcel.turns):
                space.ledger.put(record)
            if parcel.is_read:
                space.jobs.mark_read(parcel.episode.id, len(parcel.turns))
            space.jobs.queue("summarise" if parcel.is_read else "extract", parcel.episode.id)
        for copy in (each for each in parcel.memories if not space.tombstones.has(each.id)):
            known = space.memories.get(copy.id)  # a note that was handed over ahead of its meeting
            memory = replace(known, evidence=(*known.evidence, *copy.evidence)) if known else copy
            space.memories.put(memory)
            if memory.status == "forgotten" or memory.status == "superseded":
                space.veils.draw(memory.forgotten_by or memory.id, memory.status, copy.evidence)
            elif parcel.episode.kind != "meeting":  # whose notes, weighed one by one, could replace each other
                space.jobs.queue("reconcile", memory.id)

    def _copy(self, memory: Memory, episode_id: str | None, evidence: Sequence[Span]) -> Memory:
        return replace(
            memory,
            id=self.id_there(memory.id),
            episode=episode_id,
            evidence=tuple(evidence),
            source=self._source,
            tags=tuple(dict.fromkeys((*memory.tags, f"from-{self._giver.name}"))),
            superseded_by=None,
            merged_into=None,
            ref=None,  # to the receiver's clients, it may name another record
        )

    def _span_there(self, said: Mapping[str, Turn], span: Span) -> Span | None:
        """The copy of a turn lacks what was forgotten of it, so the words may have moved."""
        if not (words := _words(said, span)):
            return None
        turn = said[span.turn]
        start = turn.visible.find(words, 0 if turn.forgotten else span.start)
        return Span(self.id_there(turn.id), start, start + len(words)) if start >= 0 else None


def _words(turns: Mapping[str, Turn], span: Span) -> str:
    """Nothing, if any of them are forgotten."""
    turn = turns.get(span.turn)
    if not turn or turn.has_forgotten(span.start, span.end):
        return ""
    return turn.text[span.start : span.end].strip()
