"""Correcting a turn, with the spans and veils that point into it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tars.errors import InputError
from tars.extract.proposals import new_memory
from tars.memory.correcting import reword
from tars.memory.episodes import NewTurn
from tars.memory.records import Span, Turn, Veil
from tars.memory.rewording import Rewording

SAID = "Um, hello Anna. My locker is 58. Ben books the rum."


@pytest.fixture
def turn(space):
    return space.episodes.append(space.episodes.start("meeting").id, [NewTurn(SAID, "Ana")])[0]


def note_on(space, turn, words):
    span = Span(turn.id, SAID.index(words), SAID.index(words) + len(words))
    return space.memories.put(new_memory(space.episodes.require(turn.episode), turn, [span], "fact", words, "local"))


def words_of(space, note):
    (span,) = space.memories.require(note.id).evidence
    return space.find(span.turn).text[span.start : span.end]


@pytest.mark.parametrize("typed", ["Hello Ana. … Ben books the room.", "Hello Ana. Ben books the room."])
def test_spans_follow_and_forgotten_words_stay_hidden_until_restored(space, turn, typed):
    secret, room = note_on(space, turn, "My locker is 58."), note_on(space, turn, "Ben books the rum.")
    space.forgetting.forget(secret)
    corrected = reword(space, turn.id, typed, reader="local")
    assert (corrected.visible, corrected.edited) == ("Hello Ana. … Ben books the room.", True)
    assert (words_of(space, secret), words_of(space, room)) == ("My locker is 58.", "Ben books the room.")
    assert space.find(secret.id).status == "forgotten"
    space.forgetting.restore(space.find(secret.id))
    assert space.find(turn.id).visible == "Hello Ana. My locker is 58. Ben books the room."


def test_an_empty_correction_and_a_forgotten_turn_are_refused(space, turn):
    with pytest.raises(InputError, match="is empty"):
        reword(space, turn.id, " ", reader="local")
    space.forgetting.forget(turn)
    with pytest.raises(InputError, match="is forgotten"):
        reword(space, turn.id, "Hello.", reader="local")


WORDS = st.lists(st.sampled_from(["we", "We", "go", "on", ".", "…", "周五", " ", "\n"]), min_size=1, max_size=8).map(
    " ".join
)


@given(st.lists(WORDS, min_size=3, max_size=3), WORDS, st.booleans())
def test_no_correction_shows_a_forgotten_word_or_hides_a_typed_one(around, typed, overlap):
    text = f"{around[0]} XX YY {around[1]} ZZ{around[2]}"
    at = {word: text.index(word) for word in ("XX", "YY", "ZZ")}
    spans = [(at["XX"], at["YY"] + 2), (at["ZZ"], at["ZZ"] + 2), *[(at["YY"], at["YY"] + 2)] * overlap]
    veils = [Veil("x", "forgotten", *span) for span in spans]
    new = Rewording(text, veils, typed)
    carried = [Veil("x", "forgotten", *new.carry(*span)) for span in spans]
    assert [new.text[veil.start : veil.end] for veil in carried] == [text[start:end] for start, end in spans]
    turn = Turn(id="", episode="", position=0, text=new.text, time=None)
    assert letters(replace(turn, veils=tuple(carried)).visible) == letters(typed)


def letters(text):
    return "".join(filter(str.isalnum, text))
