"""Splitting, merging and trimming, in the ledger."""

from datetime import datetime, timedelta

import pytest

from tars.errors import InputError, StoreError
from tars.extract.proposals import new_memory
from tars.memory.episodes import NewTurn
from tars.memory.feed import Feed
from tars.memory.records import Span
from tars.memory.voices import Print

TEN = datetime(2026, 3, 10, 10).astimezone()


def meeting(space, *speakers, minutes=0, title=""):
    """A turn every ten seconds, each with a note."""
    episode = space.episodes.start("meeting", time=TEN + timedelta(minutes=minutes), title=title)
    said = [NewTurn(f"Point {at}.", name, start=10 * at + 0.5, end=10 * at + 4) for at, name in enumerate(speakers)]
    for turn in space.episodes.append(episode.id, said):
        text = f"{turn.speaker} sees to point {turn.position}."
        space.memories.put(new_memory(episode, turn, [Span(turn.id, 0, 8)], "action", text, "local"))
    return space.episodes.close(episode.id).id


def layout(space, id):
    return [(turn.position, turn.speaker, turn.start) for turn in space.episodes.turns(id)]


def notes(space, id):
    found = space.memories.of_episode(id)
    assert {note.episode for note in found} <= {id}
    return [note.text for note in found]


def test_a_split_takes_notes_veils_and_prints_along(space):
    id = meeting(space, "Ana", "Ben", "Ana", "Cy", "Ana")
    space.voices.add(id, [Print(name, "model", name.encode(), 3) for name in ("Ana", "Ben", "Cy")])
    turns = space.episodes.turns(id)
    space.forgetting.forget(turns[4])
    feed = Feed(space.ledger)

    _, second = space.cutting.split(id, 2)
    assert layout(space, second.id) == [(0, "Ana", 0.5), (1, "Cy", 10.5), (2, "Ana", 20.5)]
    assert (second.time, second.closed) == (TEN + timedelta(seconds=20), True)
    assert notes(space, second.id) == ["Ana sees to point 2.", "Cy sees to point 3."]
    assert notes(space, id) == ["Ana sees to point 0.", "Ben sees to point 1."]
    assert [[voice.name for voice in space.voices.all(each)] for each in (id, second.id)] == [
        ["Ana", "Ben"],
        ["Ana", "Cy"],
    ]
    assert {turn.id for turn in turns[2:]} <= {record.id for record in feed.poll()}

    space.forgetting.restore(space.find(turns[4].id))
    assert notes(space, second.id)[-1] == "Ana sees to point 4."


def test_a_turn_added_after_a_split_takes_no_moved_turns_id(space):
    id = meeting(space, "Ana", "Ben")
    _, second = space.cutting.split(id, 1)
    space.episodes.append(id, [NewTurn("More.", "Cy")])
    assert [turn.text for each in (id, second.id) for turn in space.episodes.turns(each)] == [
        "Point 0.",
        "More.",
        "Point 1.",
    ]


def test_a_merge_is_in_time_order_and_keeps_numbered_voices_apart(space):
    later = meeting(space, "Speaker 1", "Ana", "Speaker 3", minutes=2, title="Budget")
    earlier = meeting(space, "Speaker 1", "Ana", "Speaker 2")
    space.voices.add(later, [Print("Speaker 1", "model", b"1", 3)])

    merged = space.cutting.merge(later, earlier)
    assert (merged.id, merged.title) == (earlier, "Budget")
    assert layout(space, earlier)[2:] == [
        (2, "Speaker 2", 20.5),
        (3, "Speaker 4", 120.5),
        (4, "Ana", 130.5),
        (5, "Speaker 3", 140.5),
    ]
    assert notes(space, earlier)[::3] == ["Speaker 1 sees to point 0.", "Speaker 4 sees to point 0."]
    assert [(voice.name, voice.episode) for voice in space.voices.all()] == [("Speaker 4", earlier)]
    assert [each.id for each in space.episodes.recent()] == [earlier]
    with pytest.raises(InputError, match=f"merged into {earlier}"):
        space.forgetting.restore(space.episodes.require(later))


@pytest.mark.parametrize("minutes", [0, 3 * 24 * 60])
def test_meetings_that_overlap_or_are_days_apart_run_straight_on(space, minutes):
    id = space.cutting.merge(meeting(space, "Ana", "Ben"), meeting(space, "Cy", minutes=minutes)).id
    assert layout(space, id)[-1] == (2, "Cy", 14.5)


def test_merging_undoes_a_split(space):
    id = meeting(space, "Speaker 1", "Speaker 2", "Speaker 1", "Speaker 2")
    before = layout(space, id), notes(space, id)
    for _ in range(2):
        space.cutting.merge(space.cutting.split(id, 2)[1].id, id)
        assert (layout(space, id), notes(space, id)) == before


def test_readings_go_on_where_they_were_and_one_under_way_is_refused(space):
    id = meeting(space, "Ana", "Ben", "Ana", "Ben")
    space.jobs.advance(space.jobs.next_due(["extract"]), 3)
    under_way = space.jobs.next_due(["extract"])
    _, second = space.cutting.split(id, 2)
    assert [space.jobs.positions(each) for each in (id, second.id)] == [{"extract": 2}, {"extract": 1}]
    with pytest.raises(StoreError, match="was edited"):
        space.jobs.advance(under_way, 4)
    space.cutting.merge(id, second.id)
    assert space.jobs.positions(id) == {"extract": 3}


def test_a_trim_is_undone_without_what_was_forgotten_otherwise(space):
    id = meeting(space, "Ana", "Ben", "Cy", "Di")
    space.episodes.set_heading(id, "Point 0", ["point"])
    assert [turn.speaker for turn in space.cutting.trim(id, 2, 3)] == ["Ana", "Ben", "Di"]
    assert notes(space, id) == ["Cy sees to point 2."]
    assert (space.episodes.require(id).title, space.episodes.require(id).topics) == ("Meeting", ())
    with pytest.raises(InputError, match="untrim"):
        space.forgetting.restore(space.episodes.turns(id)[0])

    space.forgetting.forget(space.episodes.turns(id)[1])
    space.cutting.untrim(id)
    assert [turn.speaker for turn in space.episodes.turns(id) if turn.visible] == ["Ana", "Cy", "Di"]
    assert [text.split()[0] for text in notes(space, id)] == ["Ana", "Cy", "Di"]


def test_what_cannot_be_cut_is_left_as_it_is(space):
    id = meeting(space, "Ana", "Ben")
    live = space.episodes.start("meeting", source="listen").id
    space.episodes.append(live, [NewTurn("Hello.", start=0, end=1), NewTurn("Hi.", start=2, end=3)])
    chat = space.episodes.start("chat").id
    head = space.ledger.head()
    for attempt, reason in [
        (lambda: space.cutting.split(id, 0), "Nothing is said"),
        (lambda: space.cutting.split(id, 2), "Nothing is said"),
        (lambda: space.cutting.trim(id, 1, 1), "leave nothing"),
        (lambda: space.cutting.untrim(id), "Nothing was trimmed"),
        (lambda: space.cutting.merge(id, id), "with itself"),
        (lambda: space.cutting.merge(id, chat), "is a chat"),
        (lambda: space.cutting.merge(id, live), "still being recorded"),
        (lambda: space.cutting.split(live, 1), "still being recorded"),
    ]:
        with pytest.raises(InputError, match=reason):
            attempt()
    assert space.ledger.head() == head


def test_a_given_title_outlasts_a_made_up_one(space):
    id = meeting(space, "Ana")
    space.episodes.retitle(id, "Budget")
    space.episodes.set_heading(id, "Point", ["point"])
    assert (space.episodes.require(id).title, space.episodes.require(id).topics) == ("Budget", ("point",))
    space.episodes.retitle(id, "")
    space.episodes.set_heading(id, "Point", [])
    assert space.episodes.require(id).title == "Point"
