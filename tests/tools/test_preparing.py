"""Preparing for a person or a topic, and settling what was said to be done."""

import pytest

from tars.errors import InputError
from tars.memory.episodes import NewTurn
from tars.memory.records import Span
from tars.tools import specs
from tars.tools.catching_up import related_notes
from tests.helpers import PLANNING, meet


def section(text, title):
    return text.partition(f"{title}:\n")[2].partition("\n\n")[0]


def test_a_briefing_prepares_for_a_person_or_a_topic(open_tars):
    companion = open_tars('[user]\nname = "Dana"').open("tars")
    meet(companion, *PLANNING, title="Party")
    meet(companion, "Ravi: We have decided to repaint the warehouse floor.", title="Depot", when="2026-03-11T10:00")
    tools = companion.tools("test")

    person = tools.run(specs.Briefing(about="olek"))
    assert "Party" in section(person, "Last meetings")
    assert "boathouse" in section(person, "Decisions in force")
    assert "invitations" in section(person, "olek owes")
    assert "cake" in section(person, "The user owes")
    assert "warehouse" not in person

    topic = tools.run(specs.Briefing(about="the warehouse"))
    assert "Depot" in topic and "repaint" in topic and "boathouse" not in topic
    assert tools.run(specs.Briefing(about="Zanzibar")) == "Nothing is remembered about Zanzibar."

    space = companion.space
    live = space.episodes.start("meeting")
    space.episodes.append(live.id, [NewTurn("The printer is out of toner again.", "Mira")])
    assert related_notes(companion.recall, space, live.id) == []
    space.episodes.append(live.id, [NewTurn("About the party, is there parking at the boathouse?", "Mira")])
    assert "boathouse" in related_notes(companion.recall, space, live.id)[0].text
    assert not space.ledger.value("SELECT count(*) FROM uses")


def test_an_action_said_to_be_done_waits_in_the_review_list(space, cli):
    action = space.memories.remember("Olek will send the quote.", kind="action", owner="Olek")
    (turn,) = space.episodes.append(space.episodes.start("meeting").id, [NewTurn("I sent it.", "Olek")])
    space.closings.propose(action.id, Span(turn.id, 0, 10), turn.time)

    (entry,) = cli("review", "--json")
    assert (entry["action"]["id"], entry["words"]) == (action.id, "I sent it.")
    assert "I sent it." in section(cli("briefing"), "Said to be done")
    assert "I sent it." in cli("briefing", "--about", "Olek")
    with pytest.raises(InputError, match="accept or dismiss"):
        cli("review", entry["id"], "replace")
    assert cli("review", entry["id"][:8], "accept", "--json")["status"] == "done"
    assert cli("review", "--json") == []
