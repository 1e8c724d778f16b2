from datetime import timedelta

import pytest

from tars.dates import now
from tars.memory.episodes import NewTurn
from tars.memory.records import Memory, Span, new_id
from tars.memory.sifting import Sieve
from tars.memory.space import Space
from tars.memory.undoing import undoably
from tars.tools.looking import look
from tars.tools.reviewing import answer, to_review


def note(space, text, kind="fact", **fields):
    return space.memories.put(Memory(id=new_id(), kind=kind, text=text, time=now(), date=now().date(), **fields))


def ids(spaces, related=(), **fields):
    return [each.record.id for each in look(spaces, Sieve(**fields), 10, related)]


def test_letters_are_found_in_any_case_and_are_never_a_pattern(space):
    odd, plain = note(space, "Élodie wrote [a*b]? in Straße ^1"), note(space, "axb")
    for words in ("éLOD", "[a*b]?", "straße wrote", "^1", "*", odd.id[:8]):
        assert ids([space], words=words) == [odd.id]
    assert ids([space], words="%") == ids([space], words="a?b") == []
    assert ids([space], [plain.id, odd.id], words="wrote") == [odd.id, plain.id]


def test_what_is_forgotten_or_anothers_inner_life_is_not_found(space, home):
    other = Space(home.space("scribe"))
    [turn] = other.episodes.append(other.episodes.start("meeting").id, [NewTurn("Good morning. Locker 58.")])
    secret = note(other, "Locker 58", evidence=(Span(turn.id, 14, 24),))
    feeling = note(other, "Locker envy", "feeling")
    other.forgetting.forget(secret)
    assert ids([space, other], words="morning", type="turn") == [turn.id]
    for fields in ({}, {"type": "turn"}, {"status": "forgotten"}, {"kind": "feeling"}):
        assert ids([space, other], [secret.id, feeling.id], words="locker", **fields) == []
    assert ids([space, other], words=secret.id) == ids([space, other], words=feeling.id) == []
    other.close()


def test_an_expired_memory_is_listed_and_counted_as_superseded(space):
    over, _ = (note(space, "On leave", valid_to=now().date() + timedelta(days)) for days in (0, 1))
    assert ids([space], status="superseded") == [over.id]
    assert (space.memories.count(), space.memories.count(["active", "superseded"])) == (1, 2)


@pytest.mark.parametrize("given", ["replace", "older", "both", "same"])
def test_each_answer_on_a_pair_can_be_undone(space, given):
    turns = space.episodes.append(space.episodes.start("chat").id, [NewTurn("In Porto"), NewTurn("In Ghent")])
    pair = [note(space, turn.text, evidence=(Span(turn.id, 0, 8),), pinned=not turn.position) for turn in turns]
    doubt = space.truth.doubt(*pair)
    undo = answer(space, doubt, given, "test")
    assert (to_review(space), space.memories.count()) == ([], 2 if given == "both" else 1)
    undo()
    assert to_review(space) == [doubt]
    assert [space.find(each.id) for each in (*pair, *turns)] == [*pair, *turns]


def test_an_undo_brings_back_relations_and_leaves_later_changes(space):
    memory = note(space, "Ana works at Acme")
    relation = space.graph.relate("Ana", "works at", "Acme", memory=memory.id)
    undo = undoably(space, [memory.id], lambda: space.life.revise(memory.id, text="Ana left"), source="test")
    space.life.pin(memory.id)
    undo()
    assert (space.find(memory.id).text, space.find(memory.id).pinned) == (memory.text, True)
    assert [each.id for each in space.graph.around(["Ana"])] == [relation.id]
