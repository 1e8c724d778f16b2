"""Importing a file again, once it or the memory has changed."""

import json

import pytest

from tars.app import meetings
from tars.app.importing import import_paths, watch_paths
from tars.exporters.formats import export_episode

TALK = "Ana: Good morning, everyone.\nBen: Morning.\nAna: Right.\nBen: My locker is"


@pytest.fixture
def tars(no_models, open_tars):
    return open_tars()


@pytest.fixture
def add(tars, tmp_path):
    def add_(text):
        (tmp_path / "file").write_text(text, encoding="utf-8")
        summary = import_paths(tars, "tars", [tmp_path / "file"])
        assert summary.skipped == []
        return summary.turns

    return add_


def stored(tars):
    episodes = tars.open("tars").space.episodes
    return sorted([turn.visible for turn in episodes.turns(each.id)] for each in episodes.recent())


def test_a_last_turn_that_grew_is_completed(tars, add):
    assert [add(text) for text in (TALK, f"{TALK} number 58.\nAna: Thanks.", TALK)] == [4, 2, 0]
    assert stored(tars) == [["Good morning, everyone.", "Morning.", "Right.", "My locker is number 58.", "Thanks."]]


def test_what_a_turn_grew_by_is_read_for_notes(tars, add):
    add("Ana: Good morning, everyone.\nBen: Hello.\nBen: Right.")
    add("Ana: Good morning, everyone.\nBen: Hello.\nBen: Right. I will send the quote to the client by Friday.")
    assert [each.owner for each in tars.open("tars").space.memories.recent(kinds=["action"])] == ["Ben"]


def test_a_different_number_is_a_different_note(tars, add):
    assert [add(f"The meeting is in room {number}") for number in (1, 12)] == [1, 1]
    assert len(stored(tars)) == 2


def test_what_was_forgotten_stays_so(tars, add):
    add(TALK)
    companion = tars.open("tars")
    (episode,) = companion.space.episodes.recent()
    companion.space.forgetting.forget(companion.space.episodes.turns(episode.id)[-1])
    add(f"{TALK} number 58.")
    assert stored(tars)[0][-1] == ""
    companion.space.forgetting.forget(episode)
    assert (add(f"{TALK} number 58.\nAna: Thanks."), stored(tars)) == (0, [])


def test_a_note_gains_only_the_paragraph_that_was_put_in(tars, add):
    assert [add(text) for text in ("One.\n\nTwo.\n\nFour.", *["One.\n\nTwo.\n\nThree.\n\nFour."] * 2)] == [3, 1, 0]
    assert stored(tars) == [["One.", "Two.", "Four.", "Three."]]


def test_a_conversation_gains_only_its_new_messages(tars, add):
    def export(*texts):
        return json.dumps([{"uuid": "c", "chat_messages": [{"sender": "human", "text": text} for text in texts]}])

    assert [add(export(*texts)) for texts in (["Yes", "Tea"], ["Yes", "Coffee", "Yes"])] == [2, 2]
    assert stored(tars) == [["Yes", "Tea", "Coffee", "Yes"]]


def test_a_watched_folder_imports_what_is_added_or_changed(tars, tmp_path, monkeypatch):
    monkeypatch.setattr("tars.app.importing.WATCH_SECONDS", 0.01)
    (folder := tmp_path / "inbox").mkdir()
    for name, text in {"talk": TALK, "bad": "{", ".hidden": "Secret", "~$lock.docx": "Ana"}.items():
        (folder / name).write_text(text)
    batches = watch_paths(tars, "tars", [folder])
    first = next(batches)
    (folder / "talk").write_text(f"{TALK}\nAna: Thanks.")
    (folder / "note").write_text("Ines keeps bees.")
    assert [(each.turns, len(each.skipped)) for each in (first, next(batches))] == [(4, 1), (2, 0)]


def test_an_edited_meeting_gains_nothing_from_its_source_or_its_exports(tars, add):
    timed = "[00:01] Ana: Good morning.\n[00:10] Ben: Morning.\n[00:20] Ana: Right.\n[00:30] Ben: My locker is"
    add(timed)
    companion = tars.open("tars")
    space = companion.space
    (episode,) = space.episodes.recent()
    turns = space.episodes.turns(episode.id)
    before = export_episode(space, episode, "json")
    meetings.correct(companion, turns[0].id, text="Good evening.")
    meetings.correct(companion, turns[3].id, text="My lockers are")
    _, second = meetings.split(companion, episode.id, "0:20")
    meetings.trim(companion, episode.id, start="0:10")
    exports = [export_episode(space, each, format) for each in (episode, second) for format in ("json", "vtt")]
    assert [add(text) for text in (timed, before, *exports)] == [0] * 6

    longer = f"{timed} here.\n[00:40] Ana: Thanks."
    assert [add(longer), add(longer)] == [2, 0]
    assert stored(tars) == [["", "Morning."], ["Right.", "My lockers are here.", "Thanks."]]
    assert space.episodes.turns(second.id)[-1].start == 20


def test_a_meeting_that_was_merged_away_still_grows(tars, add):
    add("Date: 2020-01-01\nCy: Hello.\nDi: Hi.")
    add(TALK)
    companion = tars.open("tars")
    meetings.merge(companion, *(each.id for each in companion.space.episodes.recent()))
    assert [add(text) for text in (TALK, f"{TALK}\nAna: Thanks.", f"{TALK}\nAna: Thanks.")] == [0, 1, 0]
    assert [len(each) for each in stored(tars)] == [7]
