from datetime import date

import pytest

from tars.extract.facts.statements import Statement
from tars.extract.facts.verdicts import verdict
from tars.extract.reading import read
from tars.recall.entries import Filter
from tars.tools.specs import Briefing
from tests.helpers import tell, texts


def current(companion):
    return texts(companion.space.memories.recent())


def test_a_move_replaces_the_home_and_keeps_it_as_history(open_tars, provider):
    companion = open_tars().open("tars")
    tell(companion, "I live in Porto.", when="2026-03-01T09:00")
    companion.chat().ask("Where do I live?")  # a reply that quotes it
    tell(companion, "Finally unpacked, Ghent is home now.", when="2026-06-01T09:00")
    ghent, porto = companion.space.memories.recent(statuses=None)
    assert (porto.status, porto.superseded_by, porto.valid_to) == ("superseded", ghent.id, date(2026, 6, 1))

    search = companion.recall.search
    assert search("Where do I live?", Filter(type="memory")).cited[0].id == ghent.id
    assert "Porto" not in texts(search("Where do I live? Porto?").hits) + companion.tools("test").run(Briefing())
    then = search("Where do I live?", as_of=date(2026, 4, 1))
    assert (porto.id in [hit.id for hit in then.cited], "Ghent" in texts(then.hits)) == (True, False)
    assert "no longer true): The user lives in Porto." in search("Where did I use to live?").context

    open_tars(provider.settings()).open("tars").chat().ask("Where do I live?")
    assert ("Ghent" in provider.last_prompt(), "Porto" in provider.last_prompt()) == (True, False)


def test_a_reversed_liking_leaves_exactly_the_newer(companion):
    tell(companion, "I enjoy running", when="2026-03-01T09:00")
    tell(companion, "I can't stand running any more.", when="2026-06-01T09:00")
    assert current(companion) == "The user can't stand running any more."


def test_a_pinned_memory_is_not_replaced_on_a_guess(tars):
    older, newer = read(
        ["Ines keeps bees", "# Pruning\nCut the plum trees in summer, never in frost."], tars.shelf.encoder.get()
    )
    pair = Statement(older, 0, 15), Statement(newer, 10, 38)
    assert (verdict(*pair)[0], verdict(*pair, is_pinned=True)[0]) == ("change", "doubt")


def test_an_old_chat_imported_late_does_not_undo_a_newer_fact(companion):
    tell(companion, "I moved house, I live in Ghent now.", when="2026-06-01T09:00")
    tell(companion, "I live in Porto.", when="2026-03-01T09:00")
    assert ("Ghent" in current(companion), "Porto" in current(companion)) == (True, False)


def test_a_change_within_one_import_is_seen(companion):
    tell(companion, "I work at Initech.", "ok", "I changed jobs, I work at Globex now.")
    assert ("Globex" in current(companion), "Initech" in current(companion)) == (True, False)


def test_a_repeat_strengthens_and_forgetting_hides_every_telling(companion):
    tell(companion, "I'm allergic to sesame.", when="2026-03-01T09:00")
    tell(companion, "By the way, I am allergic to sesame!", when="2026-04-01T09:00")
    (memory,) = companion.space.memories.recent(statuses=None)
    assert (memory.confirmations, len(memory.evidence)) == (1, 2)
    companion.space.forgetting.forget(memory)
    assert "sesame" not in texts(companion.recall.search("sesame").hits)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I live in Porto.", "My parents live in Braga."),
        ("I'm allergic to peanuts.", "I'm also allergic to penicillin."),
        ("My sister Ada lives in Oslo.", "My sister Mona now lives in Rome."),
        ("我会说法语", "我也会说日语"),
    ],
)
def test_an_addition_keeps_both(companion, first, second):
    tell(companion, first, when="2026-03-01T09:00")
    tell(companion, second, when="2026-06-01T09:00")
    assert companion.space.memories.count() == 2


@pytest.mark.parametrize(
    "pattern",
    [
        "Fact number %d: the parcel is on shelf %d",
        "Locker %d belongs to team %d",
        "Person %d lives in city %d",
        "The colour of the new crate %d is shade %d",
    ],
)
def test_likeness_alone_replaces_and_merges_nothing(companion, pattern):
    for number in range(12):
        companion.space.memories.remember(pattern % (number, 7 * number))
    companion.settle()
    assert companion.space.memories.count() == 12


def test_what_is_stored_directly_is_weighed_too(companion):
    memories = companion.space.memories
    porto, again = memories.remember("I live in Porto"), memories.remember("I live in Porto.", tags=["home"])
    companion.settle()
    assert [(each.id, each.tags, each.confirmations) for each in memories.recent()] == [(porto.id, ("home",), 1)]
    assert memories.require(again.id).merged_into == porto.id
    memories.remember("I moved to Ghent")
    companion.settle()
    assert current(companion) == "I moved to Ghent"


def test_an_unclear_pair_stays_and_goes_to_the_review_list(companion):
    tell(companion, "My gym class is on Monday.", when="2026-03-01T09:00")
    tell(companion, "The gym class is on Thursday.", when="2026-06-01T09:00")
    newer, older = companion.space.memories.recent()
    assert [(doubt.older, doubt.newer) for doubt in companion.space.truth.doubts()] == [(older.id, newer.id)]


def test_relations_are_drawn_and_followed(companion):
    tell(companion, "My sister Ines keeps bees.", "My friend Omar is a chef.", when="2026-03-01T09:00")
    tell(companion, "Omar lives in Lyon.", "Ines lives in Ghent.", when="2026-03-02T09:00")
    found = {(each.subject, each.predicate, each.object) for each in companion.space.graph.around(["Ines"])}
    assert found >= {("User", "sister", "Ines"), ("Ines", "lives_in", "Ghent")}
    homes = [
        hit.text for hit in companion.recall.search("Which town does my sister live in?").hits if "lives in" in hit.text
    ]
    assert "Ghent" in homes[0]


def test_a_move_told_as_an_event_is_the_home_until_the_next(companion):
    tell(companion, "I live in Porto.", when="2026-01-05T09:00")
    tell(companion, "I moved to Ghent yesterday.", when="2026-03-02T09:00")
    (ghent,) = companion.space.memories.recent()
    assert (ghent.kind, ghent.date) == ("fact", date(2026, 3, 1))
    assert [each.object for each in companion.space.graph.around(["User"])] == ["Ghent"]
    tell(companion, "I moved to Riga last week.", when="2026-09-01T09:00")
    assert ("Riga" in current(companion), "Ghent" in current(companion)) == (True, False)


def test_what_happened_on_one_day_is_not_replaced_and_another_s_doing_is_not_the_user_s(companion):
    said = ["今天学会了做红烧肉", "今天学会了做番茄炒蛋", "昨天看了沙丘", "昨天看了奥本海默", "Ines keeps the bees"]
    for text in said:
        companion.space.memories.remember(text)
    companion.settle()
    assert sorted(each.text for each in companion.space.memories.recent()) == sorted(said)
    assert not companion.space.graph.history(["bees"])
