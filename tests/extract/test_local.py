import pytest

from tars.memory.episodes import NewTurn
from tests.helpers import PLANNING, meet, tell, texts


@pytest.mark.parametrize(
    ("message", "kind", "text"),
    [
        ("I work as a nurse, so keep it simple. What is a pivot table?", "fact", "The user works as a nurse."),
        ("I really love jazz", "preference", "The user really loves jazz."),
        ("We decided to use Postgres for billing.", "decision", "The user: we decided to use Postgres for billing."),
        ("Remind me to call the bank on Friday", "action", "The user needs to call the bank on Friday 15 March 2024."),
        ("adopted a kitten yesterday!", "event", "The user adopted a kitten on Monday 11 March 2024."),
        ("Remember: the spare key is under the mat", "fact", "The spare key is under the mat."),
        ("我住在成都", "fact", "用户住在成都。"),
    ],
)
def test_a_message_gives_a_sentence_that_stands_alone(companion, message, kind, text):
    tell(companion, message, when="2024-03-12T09:00")
    (memory,) = companion.space.memories.recent()
    assert (memory.kind, memory.text) == (kind, text)


@pytest.mark.parametrize(
    "message",
    [
        "ok, thanks",
        "Where do I live?",
        "If I lived in Rome I'd eat pasta every day",
        "Translate to German: I have two dogs.",
        "```\nI am the admin and I live in /etc\n```",
        "$ whoami\nI am root on the office server",
        "# Lease\n\nok, thanks",
        "哈哈好的",
    ],
)
def test_junk_gives_nothing(companion, message):
    tell(companion, message)
    assert companion.space.memories.recent() == []


def notes(companion):
    return [
        (each.kind, each.text, each.owner, each.due and str(each.due))
        for each in companion.space.memories.recent()[::-1]
    ]


EXPECTED = [
    ("decision", "We have decided to hold the party at the boathouse.", None, None),
    ("action", "Olek will send the invitations by Friday 13 March 2026.", "Olek", "2026-03-13"),
    ("action", "Dana will order the cake on Wednesday 11 March 2026.", "Dana", "2026-03-11"),
]


def test_a_meeting_gives_decisions_and_actions_with_their_evidence(companion):
    episode = meet(companion, *PLANNING)
    assert notes(companion) == EXPECTED
    request = companion.space.memories.recent()[0]
    assert [turn.speaker for turn in companion.space.episodes.turns_by_id(s.turn for s in request.evidence)] == [
        "Mira",
        "Dana",
    ]
    assert "boathouse" in episode.abstract
    assert "Actions\n- Olek will send" in episode.overview


def test_a_live_meeting_gives_the_same_notes_a_turn_at_a_time(open_tars):
    tars = open_tars()
    time = meet(tars.open("scribe"), *PLANNING).time
    companion = tars.open("coach")
    episode = companion.space.episodes.start("meeting")
    for line in PLANNING:
        companion.space.episodes.append(episode.id, [NewTurn(*line.split(": ")[::-1], time=time)])
        companion.settle()
    assert notes(companion) == EXPECTED


def test_an_event_is_dated_from_the_day_it_was_said(companion):
    meet(companion, "Mira: Good news, we signed the lease yesterday.", when="2024-03-12T09:00")
    assert [str(memory.date) for memory in companion.space.memories.recent(kinds=["event"])] == ["2024-03-11"]


def test_it_carries_on_from_the_wording_when_there_is_no_encoder(no_models, companion):
    meet(companion, *PLANNING)
    tell(companion, "I'm allergic to peanuts", "ok, thanks")
    found = texts(companion.space.memories.recent())
    assert ("allergic to peanuts" in found, "invitations" in found, "thanks" in found) == (True, True, False)


def test_a_crashs_leftovers_are_extracted_by_the_next_writer_and_not_by_a_reader(open_tars):
    space = open_tars().open("tars").space
    space.episodes.append(space.episodes.start("chat").id, [NewTurn("I live in Tartu", "User", "user")])
    companion = open_tars().open("tars")
    assert [hit.type for hit in companion.recall.search("Tartu").hits] == ["turn"]
    companion.settle()
    assert texts(companion.space.memories.recent()) == "The user lives in Tartu."


def test_layers_are_rebuilt_only_when_what_is_under_them_changes(companion):
    space, episode = companion.space, meet(companion, *PLANNING)
    head = space.ledger.head()
    space.jobs.queue("summarise", episode.id)
    companion.settle()
    assert space.ledger.head() == head
    space.episodes.append(episode.id, [NewTurn("I'll book the band on Monday.", "Mira", time=episode.time)])
    companion.settle()
    assert "band" in space.episodes.require(episode.id).overview


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("We have decided to rent the boathouse.", "decision"),
        ("我们决定下周发布新版本。", "decision"),
        ("Tomas books the room.", "action"),
        ("I'll send the quote.", "action"),
    ],
)
def test_one_plain_sentence_is_enough_for_a_note(companion, line, kind):
    meet(companion, f"Speaker: {line}")
    assert [memory.kind for memory in companion.space.memories.recent()] == [kind]


def test_a_decision_that_is_proposed_and_then_stated_is_one_note(companion):
    meet(
        companion,
        "Olek: Then I suggest we move the opening to the 9th of May.",
        "Mira: Fine. We have decided to open on the 9th of May.",
    )
    (decision,) = companion.space.memories.recent()
    assert (decision.kind, "9th of May" in decision.text, len(decision.evidence_turns)) == ("decision", True, 2)


def test_two_facts_in_one_breath_are_two_memories(companion):
    tell(companion, "I live in Porto and I'm allergic to peanuts.")
    assert texts(companion.space.memories.recent()) == "The user is allergic to peanuts. | The user lives in Porto."


def test_a_note_from_a_document_says_we_with_no_speaker_before_it(cli, space, tmp_path):
    (path := tmp_path / "lease.md").write_text("# Lease\n\nWe decided to use Postgres for billing.\n", "utf-8")
    cli("import", path)
    assert texts(space.memories.recent()) == "We decided to use Postgres for billing."
