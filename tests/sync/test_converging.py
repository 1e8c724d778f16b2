"""Three homes act and sync in random order. TARS_SYNC_SEEDS=300 makes a long run of it."""

import os
import random
import time
from contextlib import suppress

import pytest

from tars.errors import InputError
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode, Memory, Turn, derived_id
from tests.machines import YEAR, converge, traces

STEPS = 70


class Play:
    def __init__(self, seed, machines):
        self.random = random.Random(seed)
        self.machines = machines
        self.words = (f"word{number}x" for number in range(10_000))
        self.purged = set()
        self.years_off = 0

    def step(self):
        moves = [self.sync] * 8 + [self.say, self.revise] * 3 + [self.forget, self.restore] * 2
        moves += [self.remember, self.supersede, self.repeat, self.comment, self.purge]
        moves += [self.bring_in, self.split, self.summarise, self.lose_file]
        machine = self.random.choice(self.machines)
        self.years_off = self.machines.index(machine) * 7 - 7
        with suppress(InputError, IndexError):  # it was forgotten, or there is nothing to choose from yet
            self.random.choice(moves)(machine)

    def pick(self, machine, *shapes, where="1"):
        clauses = f"WHERE {where} AND id NOT IN (SELECT id FROM tombstones) ORDER BY rowid"
        return self.random.choice(machine.space.ledger.select(self.random.choice(shapes), clauses))

    def sync(self, machine):
        machine.sync(**self.random.choice([{}, {}, {}, {"pull": False}, {"push": False}]))

    def say(self, machine):
        first, second = next(self.words), next(self.words)
        quoted = machine.space.memories.recent(limit=1)
        reply = f"As you said, {quoted[0].text}" if quoted else "Noted"
        name = self.random.choice(["one", "two"])
        turn = machine.say(f"{first} and {second}", reply=reply, quotes=[each.id for each in quoted], name=name)
        machine.note(turn, first)
        machine.note(turn, second)

    def bring_in(self, machine):
        """The same file on any machine."""
        episodes, id = machine.space.episodes, derived_id("file")
        if not episodes.get(id):
            episode = episodes.start("meeting", id=id, title="File")
            turns = episodes.append(id, [NewTurn(f"filed words {at}", time=episode.time) for at in range(4)])
            machine.note(turns[2], turns[2].text)

    def split(self, machine):
        machine.space.cutting.split(
            self.pick(machine, Episode, where="kind = 'meeting'").id, self.random.choice([1, 2])
        )

    def repeat(self, machine):
        one, other = (self.pick(machine, Memory, where="status = 'active' AND evidence = '[]'") for _ in range(2))
        if one != other:
            machine.space.truth.strengthen(one.id, other)

    def remember(self, machine):
        machine.space.memories.remember(next(self.words))

    def revise(self, machine):
        machine.space.life.revise(self.pick(machine, Memory).id, text=next(self.words))

    def comment(self, machine):
        machine.space.comments.add(self.pick(machine, Memory).id, "a comment")

    def supersede(self, machine):
        old, new = (self.pick(machine, Memory, where="status = 'active'").id for _ in range(2))
        machine.space.life.invalidate(old, new)

    def forget(self, machine):
        machine.space.forgetting.forget(self.pick(machine, Memory, Memory, Memory, Turn, Turn, Episode))

    def restore(self, machine):
        is_turn = self.random.random() < 0.3
        shapes, where = ([Turn], "veils != '[]'") if is_turn else ([Memory, Episode], "status = 'forgotten'")
        machine.space.forgetting.restore(self.pick(machine, *shapes, where=where))

    def purge(self, machine):
        record = self.pick(machine, Memory, Memory, Turn)
        with machine.space.transaction():
            machine.space.purging.apply(machine.space.purging.plan([record]))
        if isinstance(record, Memory):
            self.purged.add(record.text)

    def summarise(self, machine):
        machine.work()

    def lose_file(self, machine):
        self.random.choice(sorted(machine.target.glob("tars/*"))).unlink()


# In 205, layers that were dropped on their way in are sent on before they are built again.
@pytest.mark.parametrize("seed", sorted({205, *range(int(os.environ.get("TARS_SYNC_SEEDS", 7)))}))
def test_three_homes_end_equal(seed, machine, target, monkeypatch):
    monkeypatch.setattr("tars.app.purging.sweep", lambda *_: None)  # the index is slow, and another test's matter
    machines = [machine(name) for name in "abc"]
    for each in machines:
        each.space.ledger.rows("PRAGMA synchronous = OFF")
        handlers = each.companion._worker._local._handlers
        del handlers["extract"], handlers["reconcile"]  # the play takes its own notes
    play, now = Play(seed, machines), time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: now() + play.years_off * YEAR * (seed % 2))
    for _ in range(STEPS):
        play.step()

    converge(*machines)

    space = machines[0].space
    for words in play.purged:
        assert words not in repr(machines[0].state())
        assert not traces(target, words)
    for episode in space.ledger.select(Episode):
        turns = space.episodes.turns(episode.id)
        assert len({turn.position for turn in turns}) == len(turns)
        assert episode.status == "active" or not any(turn.visible for turn in turns)
    for memory in space.ledger.select(Memory):
        assert not space.memories.survivor(memory).merged_into
        for cause in space.purging.records([memory.forgotten_by]):  # so that restoring it brings the memory back
            assert cause.status == "forgotten"
        for turn in space.episodes.turns_by_id(memory.evidence_turns):
            words = turn.text[memory.evidence[0].start : memory.evidence[0].end]
            if memory.forgotten_by == memory.id:
                assert words not in turn.visible
                assert words not in space.episodes.require(turn.episode).overview
            assert memory.status == "forgotten" or memory.id not in {veil.by for veil in turn.forgotten}
            assert memory.status != "superseded" or words not in turn.current
