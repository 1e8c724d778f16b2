import pytest

from tars.errors import InputError
from tars.tools.specs import Briefing, Read
from tests.helpers import PLANNING, meet, texts


def everything_said_about(companion, query):
    tools, found = companion.tools("test"), companion.recall.search(query, limit=100)
    pages = [tools.run(Read(each.id, layer)) for each in companion.space.episodes.recent() for layer in (0, 1, 2)]
    history = [turn.visible for turn, _ in companion.chat().history()]
    return "\n".join([texts(found.hits), found.context, tools.run(Briefing()), *pages, *history])


def test_what_is_forgotten_comes_back_through_nothing_until_it_is_restored(companion):
    chat = companion.chat()
    chat.ask("My locker is number 5813. Nice weather, eh")
    assert "5813" in chat.ask("Which locker is mine?").answer
    companion.settle()
    (memory,) = companion.space.memories.recent()

    companion.space.forgetting.forget(memory)
    assert "5813" not in everything_said_about(companion, "locker 5813")  # before any job has run
    companion.index.drop()
    companion.settle()
    assert "5813" not in everything_said_about(companion, "locker 5813")
    assert "Nice weather" in everything_said_about(companion, "weather")
    assert "5813" not in chat.ask("Which locker is mine?").answer

    companion.space.forgetting.restore(companion.space.find(memory.id))
    companion.settle()
    assert companion.recall.search("locker").hits[0].text.count("5813") == 1
    assert companion.space.memories.recent() == [memory]


def test_reading_the_turns_again_does_not_bring_it_back(companion):
    companion.chat().ask("My locker is number 5813.")
    companion.space.forgetting.forget(companion.space.memories.recent()[0])
    companion.space.ledger.rows("UPDATE jobs SET position = 0, requested = requested + 1")
    companion.settle()
    assert companion.space.memories.recent() == []


def test_an_episode_takes_its_notes_with_it_and_brings_back_only_those(companion):
    space, episode = companion.space, meet(companion, *PLANNING)
    apart, *others = space.memories.recent()
    space.forgetting.forget(apart)
    space.forgetting.forget(episode)
    assert (space.memories.recent(), companion.recall.search("boathouse").hits) == ([], [])
    with pytest.raises(InputError, match=f"along with {episode.id}"):
        space.forgetting.restore(space.find(others[0].id))
    space.forgetting.restore(space.find(episode.id))
    assert space.memories.recent() == others


def test_a_reply_that_quoted_another_persona_goes_when_that_one_forgets(open_tars):
    tars = open_tars()
    memory = tars.open("scribe").space.memories.remember("The vault code word is marzipan")
    assert "marzipan" in tars.open("tars").chat().ask("What is the vault code word?").answer
    tars.open("scribe").space.forgetting.forget(memory)
    tars.open("tars").settle()
    assert "marzipan" not in everything_said_about(tars.open("tars"), "vault marzipan")


def test_a_note_goes_with_the_turn_that_it_borrowed_words_from(companion):
    meeting = meet(companion, "Mira: Who has the merger contract?", "Olek: I do. I'll send it by Friday.")
    space = companion.space
    [action] = [note for note in space.memories.of_episode(meeting.id) if note.kind == "action"]
    assert "merger" in action.text
    space.forgetting.forget(space.episodes.turns(meeting.id)[0])
    assert space.memories.require(action.id).status == "forgotten"
