"""Asking in the chat about a meeting that is running, and saying there that an action is done."""

from datetime import timedelta

import pytest

from tars.dates import now
from tars.memory.episodes import NewTurn

TALK = (
    (20, "Mira", "The lift in the east wing is broken again."),
    (12, "Dana", "I need to step out."),
    (9, "Mira", "So we have decided to hold the party at the boathouse."),
    (4, "Olek", "The kitchen there is tiny and the kitchen tap drips."),
    (1, "Mira", "Dana, what did the caterer quote?"),
)


def with_meeting(tars):
    scribe = tars.open("scribe")
    episode = scribe.space.episodes.start("meeting", time=now() - timedelta(minutes=20))
    turns = [NewTurn(text, who, time=now() - timedelta(minutes=ago)) for ago, who, text in TALK]
    turns = scribe.space.episodes.append(episode.id, turns)
    scribe.settle()
    return scribe.space, turns


def test_what_was_missed_is_told_from_a_meeting_that_another_persona_records(open_tars):
    tars = open_tars('[user]\nname = "Dana"')
    scribe, turns = with_meeting(tars)
    companion = tars.open("tars")
    chat = companion.chat()

    answer = chat.ask("I had to take a call from my landlord, what did I miss?").answer
    assert answer.index("caterer") < answer.index("boathouse.") < answer.index("kitchen")
    assert "lift" not in answer
    assert "boathouse." not in chat.ask("最近五分钟我错过了什么？").answer
    companion.settle()
    assert companion.space.memories.recent() == []

    scribe.forgetting.forget(turns[3])
    assert not any("kitchen" in turn.visible for turn, _ in chat.history())
    assert "kitchen" not in chat.ask("catch me up").answer


def test_a_model_is_given_what_was_missed(open_tars, provider):
    tars = open_tars(provider.settings())
    with_meeting(tars)
    tars.open("tars").chat().ask("What did I miss?")
    assert "boathouse" in provider.chats[-1]["messages"][0]["content"].partition("<memory>")[2]


@pytest.mark.parametrize("has_model", [False, True])
def test_the_reply_offers_to_close_what_the_user_says_is_done(open_tars, provider, has_model):
    companion = open_tars(provider.settings() if has_model else None).open("tars")
    action = companion.space.memories.remember("Send the quote to Henley.", kind="action")
    answer = companion.chat().ask("I sent the Henley quote this morning").answer
    (closing,) = companion.space.closings.open()
    assert f"tars review {closing.id[:8]} accept" in answer
    assert companion.space.memories.require(action.id).status == "active"
