"""Turns of the greatest length, on which work that grew with its square would hold up every other job."""

from tars.extract.actions.claims import claims_in
from tars.extract.heads.stretches import AROUND, find_stretches
from tars.extract.judging import Judge
from tars.extract.language.fluency import fluent
from tars.extract.reading import read
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_TURN
from tests.extract.test_wording import note


def longest(words):
    return words * (MAX_TURN // len(words) - 5)


def test_a_run_of_particles_that_does_not_end_the_sentence_stays():
    text = longest("吧啦") + "走"
    assert fluent(text) == text


def test_a_claim_is_found_after_thousands_of_clauses():
    text = longest("hm; ") + "I sent it"
    assert [text[claim.start : claim.end] for claim in claims_in(text)] == ["I sent it"]


def test_thousands_of_clauses_join_and_only_some_of_their_sentence_is_around_them():
    (reading,) = read([longest("ab, ")], None)
    odds = [{"fact": 0.0, "none": 1.0}] * 1000 + [{"fact": 1.0, "none": 0.0}] * (len(reading.clauses) - 1000)
    (stretch,) = find_stretches(reading, odds, keep=0.5, join=0.3, parts=lambda *_: False)
    assert (stretch.start, stretch.sentence[0]) == (4000, 4000 - AROUND)


def test_the_notes_of_one_turn_share_its_reading(no_models, tars):
    companion = tars.open("tars")
    space, facts = companion.space, [f"I am allergic to {food}." for food in ("peanuts", "shrimp", "sesame")]
    episode = space.episodes.start("chat")
    space.episodes.append(episode.id, [NewTurn(" ".join(facts))])
    companion.settle()
    judge = Judge(space, tars.shelf.encoder, tars.config.user)
    first, *others = (judge.statement(memory).reading for memory in space.memories.of_episode(episode.id))
    assert others and all(reading is first for reading in others)


def test_a_pronoun_is_spelled_out_from_the_end_of_an_endless_sentence():
    action = note(f"Ana: {longest('we need a van and ')}we need the report", "Ben: [[A1|I'll send it.]]")
    assert action.text == "Ben will send the report."
