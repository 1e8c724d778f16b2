"""`tars meeting`, through the extractor, the index and Whisper."""

import stat
import wave

import numpy as np
import pytest

from tars.app import meetings
from tars.audio.kept import keep_audio, path_of, read_audio
from tars.audio.samples import RATE, from_pcm, silence
from tars.errors import InputError, TarsError
from tars.memory.episodes import NewTurn
from tars.memory.records import Span
from tars.report import Reporter
from tests.helpers import PLANNING, meet

PITCHES = (300, 500, 700, 900)


def actions(companion, episode):
    return [note for note in companion.space.memories.of_episode(episode.id) if note.kind == "action"]


def test_notes_and_search_follow_a_split_a_trim_and_a_merge(cli, companion):
    episode = meet(companion, *PLANNING)
    turns = companion.space.episodes.turns(episode.id)
    noted = {note.id for note in companion.space.memories.of_episode(episode.id)}

    def found(within):
        hits = cli("recall", "invitations", "--episode", within, "--json")["hits"]
        return {hit["type"] for hit in hits if "invitations" in hit["text"]} - {"episode"}

    first, second = cli("meeting", "split", episode.id[:6], turns[2].id[:8], "--json")
    assert (found(first["id"]), found(second["id"])) == (set(), {"turn", "memory"})
    assert "invitations" in second["overview"] and "invitations" not in first["overview"]

    assert cli("meeting", "trim", second["id"], "--start", turns[3].id) == "Trimmed 1 turn.\n"
    assert not any("invitations" in cli("export", second["id"], "--format", each) for each in ("md", "json", "vtt"))
    cli("meeting", "untrim", second["id"])

    merged = cli("meeting", "merge", second["id"], first["id"], "--json")
    assert [turn["id"] for turn in merged["turns"]] == [turn.id for turn in turns]
    assert {note["id"] for note in merged["memories"]} == noted and found(episode.id) == {"turn", "memory"}
    assert cli("meeting", "title", episode.id, "- party -", "--json")["title"] == "- party -"


def test_untouched_notes_follow_a_correction(cli, companion):
    episode = meet(companion, "Ana: Morning.", "Ben: I will send the coat to the client by Friday.")
    turn = companion.space.episodes.turns(episode.id)[1]

    cli("meeting", "correct", turn.id, "I will send the quote to the client by Thursday.", "--speaker", "Bea")
    (note,) = actions(companion, episode)
    assert "quote" in note.text and (note.owner, f"{note.due:%a}") == ("Bea", "Thu")

    meetings.correct(companion, turn.id, text="Lovely weather today, isn't it?")
    assert actions(companion, episode) == [] and "quote" not in cli("export", episode.id)

    meetings.correct(companion, turn.id, text="I will send the invoice to the client by Friday.")
    (note,) = actions(companion, episode)
    pinned = companion.space.life.pin(note.id)
    meetings.correct(companion, turn.id, text="Lovely weather today, isn't it?")
    assert "invoice" in pinned.text and [each.text for each in actions(companion, episode)] == [pinned.text]


@pytest.fixture
def tones(no_models, companion):
    """A meeting with its sound kept, in which each turn is a second of its own pitch."""
    episodes = companion.space.episodes
    id = episodes.start("meeting").id
    episodes.append(id, [NewTurn(f"Tone {each}.", start=4 * at + 1, end=4 * at + 2) for at, each in enumerate(PITCHES)])
    episodes.close(id)
    waves = (0.3 * np.sin(2 * np.pi * each * np.arange(RATE, dtype="f") / RATE) for each in PITCHES)
    keep_audio(companion.space, id, (block for each in waves for block in (silence(RATE), each, silence(2 * RATE))))
    return id


@pytest.fixture
def heard(cli, tmp_path):
    def heard_(id):
        """The pitch of each turn in the clip, which must sound from its start to its end."""
        cli("meeting", "play", id, "-o", tmp_path / "clip.wav")
        with wave.open(str(tmp_path / "clip.wav")) as file:
            turns = from_pcm(file.readframes(file.getnframes())).reshape(-1, RATE + meetings.PAUSE)[:, :RATE]
        assert min(np.abs(edge).max() for each in turns for edge in (each[:320], each[-320:])) > 0.1
        return [int(np.abs(np.fft.rfft(each)).argmax()) for each in turns]

    return heard_


def test_the_sound_follows_its_turns_and_none_that_is_trimmed_is_played(cli, space, tones, heard):
    assert stat.S_IMODE(path_of(space, tones).stat().st_mode) == 0o600
    turns = space.episodes.turns(tones)
    second = cli("meeting", "split", tones, "0:03", "--json")[1]["id"]
    assert (heard(tones), heard(second), heard(turns[2].id)) == ([300], [500, 700, 900], [700])
    cli("meeting", "trim", second, "--end", "0:04")
    assert heard(second) == [500, 700]
    with pytest.raises(InputError, match="forgotten or trimmed"):
        heard(turns[3].id)


def test_deleting_the_sound_of_one_part_erases_it_and_leaves_the_other(cli, companion, space, tones, heard):
    second = cli("meeting", "split", tones, "0:08", "--json")[1]["id"]
    cli("meeting", "delete-audio", tones)
    assert not meetings.has_audio(companion, tones) and np.abs(read_audio(space, tones, 0, 8)).max() < 1e-3
    assert heard(second) == [700, 900]
    with pytest.raises(InputError, match="No sound"):
        heard(tones)
    cli("meeting", "delete-audio", second)
    assert list(path_of(space, tones).parent.iterdir()) == []


def test_a_bad_point_is_named(companion, tones):
    for point, reason in {"1:99": "is no time", "9:00": "Nothing is said", "soon": "has the id"}.items():
        with pytest.raises(TarsError, match=reason):
            meetings.split(companion, tones, point)


def test_transcribing_again_keeps_the_users_edits_and_goes_on_after_an_interruption(
    open_tars, speech, transcriber, monkeypatch
):
    monkeypatch.setattr(meetings, "lazy_transcriber", lambda *_: transcriber)  # the one that is loaded already
    tars = open_tars()
    companion = tars.open("tars")
    space, length = companion.space, 8
    id = space.episodes.start("meeting").id
    sounds = [speech.report, speech.press, speech.report, speech.press]
    misheard = [
        NewTurn("Mumble, mumble.", "Ana", start=length * at, end=length * at + len(each) / RATE)
        for at, each in enumerate(sounds)
    ]
    turns = space.episodes.append(id, [*misheard, NewTurn("Ask about it.", "User", start=1, end=1, is_memo=True)])
    space.episodes.close(id)
    keep_audio(space, id, (np.pad(each, (0, length * RATE - len(each))) for each in sounds))
    meetings.correct(companion, turns[2].id, text="As I typed it.")
    space.veils.draw("a note", "forgotten", [Span(turns[3].id, 0, 6)])

    class Interrupts(Reporter):
        def progress(self, task, done, total):
            if (done, total) == (1, 2):
                raise KeyboardInterrupt

    tars.reporter = Interrupts()
    with pytest.raises(KeyboardInterrupt):
        meetings.transcribe(tars, companion, id, "base")
    assert ["Mumble" in turn.text for turn in space.episodes.turns(id, 0, 2)] == [False, True]

    assert meetings.transcribe(tars, companion, id, "base") == (1, 1, 2)
    report, press, *rest = space.episodes.turns(id)
    assert "test report" in report.text and "press release" in press.text and not report.edited
    assert [turn.visible for turn in rest] == ["As I typed it.", "… , mumble.", "Ask about it."]
    assert any("test report" in note.text and note.owner == "Ana" for note in space.memories.of_episode(id))
