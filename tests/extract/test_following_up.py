"""Actions that are changed later in their meeting, and those that are said to be done."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from tars.config import UserConfig
from tars.errors import InputError
from tars.extract.actions.follow_up import follow_up
from tars.extract.language.dates import due_date, with_absolute_dates
from tars.extract.proposals import new_memory
from tars.memory.episodes import NewTurn
from tars.memory.records import Span

USER = UserConfig(name="", aliases=())
AMENDMENTS = Path(__file__).with_name("amendments.txt").read_text("utf-8").splitlines()


def hold(space, *lines, day=10):
    """A meeting, read a turn at a time. Its actions are the words in brackets, whatever the extractor would find."""
    time = datetime(2026, 3, day, 10, tzinfo=UTC)
    episode = space.episodes.start("meeting", time=time)
    for line in lines:
        speaker, _, words = line.partition(": ")
        said = re.sub(r"[][]", "", words)
        (turn,) = space.episodes.append(episode.id, [NewTurn(said, speaker, time=time)])
        for task in re.findall(r"\[(.*?)\]", words):
            span = Span(turn.id, said.index(task), said.index(task) + len(task))
            text = with_absolute_dates(task, time.date(), "future", weekdays=True)
            text = text.replace("I'll", f"{speaker} will").replace("我", speaker)
            action = new_memory(episode, turn, [span], "action", text, "local")
            space.memories.put(replace(action, owner=speaker, due=due_date(task, time.date())))
        follow_up(space, [turn], USER)
    return episode


def proposed(space):
    return [space.memories.require(each.action).text for each in space.closings.open()]


def test_an_action_shows_its_final_owner_and_date(space):
    with space.transaction():
        for case in AMENDMENTS:
            expected, talk = case.split(" || ")
            first = space.memories.of_episode(hold(space, *talk.split(" / ")).id)[0]
            assert f"{first.owner} {first.due:%m-%d}" == expected, talk
            assert first.text.startswith(first.owner)
            assert "13" not in first.text or first.due.day == 13


def test_an_action_that_is_said_anew_is_listed_once_and_keeps_its_history(space):
    episode = hold(space, "Olek: [I'll send the quote by Friday].", "Dana: No, [I'll send the quote instead].")
    (action,) = space.memories.of_episode(episode.id)
    assert action.text == "Dana will send the quote by Friday 13 March 2026"
    assert space.history.of(action.id)[-1].before["owner"] == "Olek"


def test_an_action_is_reworded_when_only_its_due_date_had_followed_the_change(space):
    episode = hold(space, "Olek: [I'll send the quote by Friday].")
    (action,) = space.memories.of_episode(episode.id)
    space.memories.put(replace(action, due=action.due.replace(day=16)))
    follow_up(space, space.episodes.append(episode.id, [NewTurn("Make that Monday.", "Olek", time=action.time)]), USER)
    assert space.memories.require(action.id).text == "Olek will send the quote by Mon 16 Mar 2026"


@pytest.fixture
def owed(space):
    hold(
        space,
        "Olek: [I'll send the quote to Henley] and [I'll send the photos].",
        "Dana: [I'll order the cake].",
        "小王: [我把报告发给客户]",
    )
    return space


@pytest.mark.parametrize(
    ("talk", "closes"),
    [
        (["Mira: The quote went out on Tuesday."], "quote"),
        (["Mira: Olek, what about the photos?", "Olek: I sent them."], "photos"),
        (["Mira: Did you order the cake?", "Dana: Yep."], "cake"),
        (["Dana: I ordered it."], "cake"),
        (["小王: 报告已经发了"], "报告"),
        (["Olek: I sent it."], None),  # which of his two?
        (["Olek: I haven't sent the quote yet."], None),
        (["Mira: Did you send the quote?"], None),
        (["Olek: I drafted the quote."], None),
        (["Olek: I sent the quote to Baxter."], None),
        (["Olek: I sent the quote in January."], None),
        (["小王: 报告还没发"], None),
    ],
)
def test_saying_that_it_is_done_proposes_its_action_and_closes_nothing(owed, talk, closes):
    hold(owed, *talk, day=18)
    assert [closes in text for text in proposed(owed)] == [True] * bool(closes)
    assert len(owed.memories.recent(kinds=["action"])) == 4


def test_words_from_before_an_action_do_not_close_it(owed):
    hold(owed, "Dana: I ordered the cake.", day=3)
    assert not proposed(owed)


def test_a_dismissed_proposal_stays_away_when_its_turn_is_read_again(owed):
    episode = hold(owed, "Dana: I ordered the cake.", day=18)
    (closing,) = owed.closings.open()
    assert owed.closings.dismiss(closing).status == "active"
    follow_up(owed, owed.episodes.turns(episode.id), USER)
    assert not proposed(owed)
    with pytest.raises(InputError, match="needs no answer"):
        owed.closings.accept(closing)


@pytest.mark.parametrize("part", ["turn", "action"])
def test_a_proposal_is_forgotten_with_its_words_or_its_action(owed, part):
    hold(owed, "Dana: I ordered the cake.", day=18)
    id = getattr(owed.closings.open()[0], part)
    owed.forgetting.forget(owed.find(id))
    assert not proposed(owed)
    owed.forgetting.restore(owed.find(id))
    assert proposed(owed)
