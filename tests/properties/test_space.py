"""A persona's memory, driven at random beside a dictionary that says what it should hold."""

import tempfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from tars.app.tars import Tars
from tars.errors import InputError, NotFoundError
from tars.home import Home
from tars.memory.records import Memory, Span, new_id
from tars.tools import specs
from tests.properties.effort import examples

SOME = st.integers(0, 20)


@dataclass
class Expected:
    word: str  # which nothing else holds
    turn: str = ""  # where it was said, as long as the memory has those words
    status: str = "active"
    is_forgotten: bool = False


class Machine(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        self.home = Home(Path(tempfile.mkdtemp(dir=folder)))
        self.words = (f"q{number:04}x" for number in count())
        self.expected = {}
        self.purged = {}
        self.replaced = []
        self.open()

    def open(self):
        self.tars = Tars(self.home)
        self.companion = self.tars.open("tars")
        self.space, self.tools = self.companion.space, self.companion.tools("test")

    def teardown(self):
        self.tars.close()

    def chosen(self, number):
        if not self.expected:
            self.remember()
        return list(self.expected.items())[number % len(self.expected)]

    @initialize()
    def begin(self):
        self.remember()
        self.hear()

    @rule()
    def remember(self):
        word = next(self.words)
        self.expected[self.tools.remember(specs.Remember(text=f"The shed holds {word}")).id] = Expected(word)

    @rule()
    def hear(self):
        """As the extractor would: the memory rests on one sentence of a turn."""
        word = next(self.words)
        text = f"The shed holds {word}"
        episode, (turn,) = self.tools.record(specs.Record(text=f"{text}. Anyway, hello."))
        grounds = {"time": turn.time, "date": turn.time.date(), "evidence": (Span(turn.id, 0, len(text)),)}
        memory = self.space.memories.put(Memory(id=new_id(), kind="fact", text=text, episode=episode.id, **grounds))
        self.expected[memory.id] = Expected(word, turn.id)

    @rule(number=SOME, status=st.sampled_from([None, None, "active", "invalid"]))
    def revise(self, number, status):
        id, expected = self.chosen(number)
        word = next(self.words)
        call = specs.Revise(id=id, status=status, text=None if status else f"The shed holds {word}")
        if expected.is_forgotten:
            with pytest.raises(InputError):
                self.tools.revise(call)
        elif status is None:
            self.tools.revise(call)
            self.replaced.append(expected.word)
            expected.word, expected.turn = word, ""
        elif (after := {"invalid": "superseded"}.get(status, status)) != expected.status:
            self.tools.revise(call)
            expected.status = after

    @rule(number=SOME)
    def forget(self, number):
        id, expected = self.chosen(number)
        self.space.forgetting.forget(self.space.find(id))
        expected.is_forgotten = True

    @rule(number=SOME)
    def restore(self, number):
        id, expected = self.chosen(number)
        if expected.is_forgotten:
            self.tools.restore(id)
            expected.is_forgotten = False
        else:
            with pytest.raises(InputError):
                self.tools.restore(id)

    @rule(number=SOME)
    def purge(self, number):
        id, expected = self.chosen(number)
        self.companion.purge(id)
        self.purged[id] = self.expected.pop(id).word
        files = [path for path in self.home.root.rglob("*") if path.is_file() and path.suffix != ".lock"]
        assert not [path for path in files if expected.word.encode() in path.read_bytes()]

    @rule()
    def reopen(self):
        self.tars.close()
        self.open()

    @rule()
    def reindex(self):
        self.companion.index.drop()
        self.companion.index.update(patience=0)

    @invariant()
    def lists_agree(self):
        listed = {each.id: (each.text.split()[-1], each.status) for each in self.space.memories.recent(statuses=None)}
        assert listed == {
            id: (each.word, "forgotten" if each.is_forgotten else each.status) for id, each in self.expected.items()
        }
        assert [each.id for each in self.space.memories.recent()] == list(self.current())[::-1]
        assert self.space.memories.count() == len(self.current())
        for id in self.purged:
            with pytest.raises(NotFoundError):
                self.tools.restore(id)

    @invariant()
    def recall_agrees(self):
        recalled = self.tools.recall(specs.Recall(query="shed", limit=200))
        assert {hit.id for hit in recalled.hits if hit.type == "memory"} == set(self.current())
        assert {each.turn for each in self.current().values() if each.turn} <= {hit.id for hit in recalled.hits}
        shown = recalled.context + " ".join(hit.text for hit in recalled.hits)
        hidden = [*self.purged.values(), *(each.word for each in self.expected.values() if each.is_forgotten)]
        assert not [word for word in hidden if word in shown]
        stale = [*self.replaced, *(each.word for each in self.expected.values() if each.status == "superseded")]
        assert not [word for word in stale if word in recalled.context]

    @rule(number=SOME)
    def recall_by_its_word(self, number):
        id, expected = self.chosen(number)
        hits = self.tools.recall(specs.Recall(query=" ".join([expected.word, *self.replaced[-3:]]))).hits
        assert [hit.id for hit in hits if hit.type == "memory"] == [id] * (id in self.current())

    def current(self):
        return {id: each for id, each in self.expected.items() if each.status == "active" and not each.is_forgotten}


def test_a_space_does_what_a_dictionary_would(no_models, tmp_path):
    run_state_machine_as_test(lambda: Machine(tmp_path), settings=examples(4, stateful_step_count=20))
