from datetime import date, datetime

import pytest

from tars.extract import layering
from tars.memory.episodes import NewTurn
from tars.memory.records import Memory

TALK = [
    ("Ana", "The water tank on the allotment leaks at the seam."),
    ("Ben", "We could move the water tank to the orchard and forget about the seam."),
    ("Ana", "No, the orchard floods."),
    ("Ben", "The compost bins have been full since the middle of January."),
    ("Ana", "Rats got into the compost bins twice, and the water tank is beside the compost bins."),
]


def summarise(space, episode):
    with space.transaction():
        layering.summarise(space, space.episodes.require(episode.id))()
    return space.episodes.require(episode.id)


def meeting(space, lines, title=""):
    episode = space.episodes.start("meeting", title=title)
    space.episodes.append(episode.id, [NewTurn(text, speaker) for speaker, text in lines])
    return summarise(space, episode)


def test_a_talk_gets_a_title_topics_and_a_summary_without_what_was_turned_down(space):
    episode = meeting(space, TALK)
    assert episode.title.startswith("Water tank, compost bins")
    assert episode.topics[:2] == ("water tank", "compost bins")
    assert episode.overview.startswith("Summary\nThe discussion covered the water tank, the compost bins")
    assert "- Rats got into the compost bins" in episode.overview
    assert "move" not in episode.overview
    assert meeting(space, TALK, "Committee").title == "Committee"


@pytest.mark.parametrize(("topic", "lead"), [("报价单", "主要谈到报价单"), ("報價單", "主要談到報價單")])
def test_a_chinese_summary_keeps_the_script(space, topic, lead):
    episode = meeting(space, [("阿芳", f"{topic}在哪"), ("小雷", f"我在等{topic}")])
    assert (episode.title, lead in episode.overview) == (topic, True)


def test_forgotten_words_leave_the_title_and_topics(space):
    episode = meeting(space, TALK)
    for turn in space.episodes.turns(episode.id)[3:]:
        space.forgetting.forget(turn)
    assert "compost" not in repr(space.episodes.require(episode.id))
    rebuilt = summarise(space, episode)
    assert ("compost" in repr(rebuilt), rebuilt.topics[0]) == (False, "water tank")


def test_a_live_meeting_is_not_read_whole_after_every_turn(space, monkeypatch):
    read, summarised = [], layering.summarised
    monkeypatch.setattr(
        layering, "summarised", lambda contents: read.append(len(contents.turns)) or summarised(contents)
    )
    episode = space.episodes.start("meeting")
    with space.transaction():
        for speaker, text in TALK * 40:
            space.episodes.append(episode.id, [NewTurn(text, speaker)])
            summarise(space, episode)
    assert sum(read) < 15 * 200
    space.episodes.close(episode.id)
    summarise(space, episode)
    assert read[-1] == 200


@pytest.mark.parametrize(
    ("when", "is_stated"),
    [
        ("by Friday 13 March 2026", True),
        ("by Fri 13 Mar 2026", True),
        ("by 13 March", True),
        ("by 2026-03-13", True),
        ("2026年3月13日前", True),
        ("by Friday", False),
        ("in the week of 9 March 2026", False),
        ("with the 2026 budget", False),
        ("by Thursday 12 March 2026", False),
    ],
)
def test_a_due_date_is_added_unless_the_note_names_that_day(when, is_stated):
    said, due = datetime(2026, 3, 10), date(2026, 3, 13)
    note = Memory(id="", kind="action", text=f"Ben will send it {when}.", time=said, date=said.date(), due=due)
    assert note.unstated_due == (None if is_stated else due)
