"""Decisions that reverse, repeat or stand beside one another. The notes are given: only the judging is tested."""

from datetime import UTC, datetime

import pytest

from tars.extract.filing import file_proposals
from tars.extract.judging import Judge
from tars.extract.proposals import Proposal, new_memory
from tars.memory.episodes import NewTurn
from tars.memory.records import Span
from tars.tools import specs

PAPER = "We will print the catalogue on glossy paper."
MATT = "We will print the catalogue on matt paper instead."


@pytest.fixture
def decide(open_tars):
    tars = open_tars()
    space = tars.open("tars").space
    judge = Judge(space, tars.shelf.encoder, tars.config.user)

    def meeting(day, *said):
        """Each is a decision, or a pair of the words before one and the decision."""
        time = datetime(2026, 3, day, tzinfo=UTC)
        episode = space.episodes.start("meeting", time=time)
        parts = [("", each) if isinstance(each, str) else each for each in said]
        turns = space.episodes.append(episode.id, [NewTurn(lead + text, "Mira", time=time) for lead, text in parts])
        notes = [
            new_memory(episode, turn, [Span(turn.id, len(lead), len(turn.text))], "decision", text, "local")
            for turn, (lead, text) in zip(turns, parts, strict=True)
        ]
        weighed = judge.weigh([Proposal(note) for note in notes])
        with space.transaction():
            file_proposals(space, weighed)
        return space.memories.of_episode(episode.id)

    meeting.space, meeting.tools = space, tars.open("tars").tools("test")
    meeting.in_force = lambda: {each.text for each in space.memories.recent(kinds=["decision"])}
    return meeting


@pytest.mark.parametrize("days", [(3, 10), (10, 3)])
@pytest.mark.parametrize("pair", [(PAPER, MATT), ("新品发布会定在广州办。", "新品发布会改到厦门办。")])
def test_the_later_decision_replaces_the_one_it_reverses_whichever_is_imported_first(decide, pair, days):
    for day in days:
        decide(day, pair[day == 10])
    assert decide.in_force() == {pair[1]}


def test_a_decision_that_is_changed_in_its_meeting_shows_its_final_form(decide):
    decide(3, "We will rent a marquee.", ("No wait, scrap that. ", "We will use the barn instead."))
    assert decide.in_force() == {"We will use the barn instead."}


def test_further_detail_and_other_subjects_replace_nothing(decide):
    later = ["The catalogue will have an index at the back.", "We will move the stocktake to Friday instead."]
    decide(3, PAPER)
    decide(10, *later)
    assert decide.in_force() == {PAPER, *later}


def test_a_decision_said_again_is_one_memory_that_both_meetings_list(decide):
    (first,) = decide(3, PAPER)
    (again,) = decide(17, "The catalogue stays on glossy paper, as agreed.")
    assert (again.id, again.confirmations) == (first.id, 1)
    decide(10, MATT)  # taken between the two, so it cannot undo the later one
    assert PAPER in decide.in_force()


def test_a_replacement_is_told_wherever_either_is_shown_until_one_is_forgotten(decide):
    (old,), (new,) = decide(3, PAPER), decide(10, MATT)
    tools = decide.tools
    showing_old = [specs.Read(new.id), specs.Read(new.episode), specs.Briefing(), specs.Briefing(about="catalogue")]
    assert all(PAPER in tools.run(call) and "eplaces" in tools.run(call) for call in showing_old)
    assert all(MATT in tools.run(specs.Read(id)) for id in (old.id, old.episode))
    assert MATT in tools.run(specs.Briefing(about="glossy"))
    tools.forget(specs.Forget(old.id))
    assert not any("glossy" in tools.run(call) for call in showing_old)


@pytest.mark.parametrize(
    "said",
    [
        ("We will meet on Friday and eat after.", "We will buy a kettle.", "Scrap Friday, we wait until the spring."),
        ("就订靠窗的大桌。", "菜单用去年的。", "靠窗的大桌不要了，改成包间。"),
    ],
)
def test_a_choice_that_is_given_up_by_name_is_replaced(decide, said):
    decide(2, *said)
    assert decide.in_force() == set(said[1:])
