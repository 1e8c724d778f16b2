import pytest
from msgspec.structs import replace

from tars.errors import InputError, NotFoundError
from tars.memory.episodes import NewTurn
from tars.memory.records import Memory, Span, new_id
from tars.memory.voices import Print, is_unnamed
from tests.helpers import meet


def meeting(space, *speakers):
    episode = space.episodes.start("meeting")
    return episode.id, space.episodes.append(episode.id, [NewTurn("Words", speaker) for speaker in speakers])


def note(space, turn, text, owner=None):
    about = {"episode": turn.episode, "speaker": turn.speaker, "evidence": (Span(turn.id, 0, 5),), "owner": owner}
    return space.memories.put(
        Memory(id=new_id(), kind="action", text=text, time=turn.time, date=turn.time.date(), **about)
    )


def test_labels_that_name_nobody():
    assert all(map(is_unnamed, ["", "Speaker", "Others", "Speaker 12"]))
    assert not any(map(is_unnamed, ["Speaker Pelosi", "Otherston", "Priya"]))


@pytest.mark.parametrize(
    ("label", "name", "before", "after"),
    [
        ("Speaker 2", "Ana", "Speaker 2 will send Speaker 20 Speaker 2's plan", "Ana will send Speaker 20 Ana's plan"),
        ("Speaker", r"A\1 [b]", "Speaker will call Speaker 20", r"A\1 [b] will call Speaker 20"),
        ("Speaker 2", "王芳", "Speaker 2负责发给Speaker 20", "王芳负责发给Speaker 20"),
        ("Ren", "Ren Ito", "Ren will ask René about Ren Ito", "Ren Ito will ask René about Ren Ito"),
    ],
)
def test_naming_corrects_turns_owners_and_wording_and_keeps_history(space, label, name, before, after):
    episode, (turn, _) = meeting(space, label, "Speaker 20")
    memory = note(space, turn, before, owner=label)
    elsewhere = note(space, meeting(space, label)[1][0], before, owner=label)
    assert space.voices.name(episode, label, name) == (name, 1, 1, False)
    assert space.episodes.participants(episode) == [name, "Speaker 20"]
    assert space.memories.require(memory.id) == replace(memory, text=after, owner=name, speaker=name)
    assert [revision.before["text"] for revision in space.history.of(memory.id)] == [before]
    assert space.memories.require(elsewhere.id) == elsewhere


def test_a_turn_that_moves_takes_only_its_own_notes_and_relations_along(space):
    episode, turns = meeting(space, "Ana", "Ana", "Ana", "Bo")
    notes = [note(space, turn, "Ana will call Lyon", owner="Ana") for turn in turns[:2]]
    relation = space.graph.relate("Ana", "calls", "Lyon", memory=notes[1].id)
    space.voices.reassign(episode, {turns[1].id: "Bo"})
    assert [space.memories.require(each.id).owner for each in notes] == ["Ana", "Bo"]
    assert space.find_any(relation.id).subject == "Bo"


def test_naming_refuses_what_it_cannot_do(space):
    episode, _ = meeting(space, "Speaker 1", "Bo")
    with pytest.raises(NotFoundError, match="choose from Speaker 1, Bo"):
        space.voices.name(episode, "Speaker 9", "Ana")
    with pytest.raises(InputError, match="name is empty"):
        space.voices.name(episode, "Speaker 1", " \n")


def test_the_command_names_a_voice_in_the_notes_the_layers_and_recall(cli, companion):
    episode = meet(companion, "Speaker 1: Who has the invitations?", "Speaker 2: I'll send the invitations by Friday.")
    assert cli("voice", "name", episode.id[:6], "Speaker 2", "Olek", "--json")["turns"] == 1
    shown = cli("show", episode.id, "--json")
    assert "Olek will send" in shown["overview"] and "Speaker 2" not in str(shown)
    assert cli("recall", "Olek", "--type", "memory", "--json")["hits"][0]["text"].startswith("Olek will send")


def test_prints_are_listed_and_deleted(cli, space):
    first, second = (meeting(space, "Speaker 1", "Speaker 2")[0] for _ in range(2))
    for episode in (first, second):
        space.voices.add(episode, [Print(label, "model", bytes(8), 9) for label in ("Speaker 1", "Speaker 2")])
    space.voices.name(second, "Speaker 2", "Ana")
    assert cli("voice", "list").split()[:2] == ["Ana", "known"]
    for unclear in (["Speaker 1"], [], ["Ana", "--all"], ["Bo"], [""]):
        with pytest.raises(InputError):
            cli("voice", "forget", *unclear)
    cli("voice", "forget", "ana")
    cli("voice", "forget", "Speaker 1", "--episode", first)
    left = [(row["episode"], row["name"]) for row in cli("voice", "list", "--json")]
    assert left == [(first, "Speaker 2"), (second, "Speaker 1")]
    assert cli("voice", "forget", "--all") == "Deleted 2 prints.\n"
    assert space.episodes.participants(second) == ["Speaker 1", "Ana"]
