import asyncio

import pytest

from tars.memory.episodes import NewTurn
from tars.tui.meetings.transcript import Transcript

TALK = [
    ("Speaker 1", "Morning, how was the [red weekend?"),
    ("Speaker 1", "We have decided to launch on the twelfth of March."),
    ("Speaker 2", "Sure, I will send the test report by Friday."),
    ("Speaker 1", "Lovely weather today."),
]


@pytest.fixture
def meeting(companion):
    episodes = companion.space.episodes
    id = episodes.start("meeting", title="Launch [/notes]").id
    episodes.append(id, [NewTurn(text, who, start=at * 10, end=at * 10 + 5) for at, (who, text) in enumerate(TALK)])
    episodes.close(id)
    companion.settle()
    return id


async def open_meeting(user):
    await user.press("f4")
    await user.sees("meetings · 1", "Launch [/notes]", "Decisions")
    await user.press("enter")
    await user.sees("Notes · 2", "[red weekend")


async def test_notes_open_to_their_words_and_are_reviewed_and_sent(tui, meeting, space, tmp_path):
    async with tui(size=(80, 24)) as user:
        await open_meeting(user)
        transcript = user.app.screen.query_one(Transcript)
        await user.until(lambda: "twelfth" in transcript.chosen.text)
        await user.press("k")
        await user.sees("✓")
        await user.until(lambda: "test report" in transcript.chosen.text)

        await user.press("enter", "n")
        await user.answer("Ines")
        await user.sees("Ines will send")
        await user.press("tab", "d")
        await user.sees("Notes · 1", "I will send the test report")
        await user.press("ctrl+z")
        await user.sees("Notes · 2")
        await user.press("e")
        await user.answer(" Really.")
        await user.sees("Really.")
        await user.press("a")
        await user.answer("Omar will book the hall")
        await user.sees("Notes · 3")

        await user.press("c")
        await user.until(lambda: "Omar will book the hall" in user.app.clipboard)
        await user.press("x", "ctrl+u")
        await user.answer(str(tmp_path / "launch.srt"))
        await user.sees("Wrote")
    assert "Ines: Sure, I will send" in (tmp_path / "launch.srt").read_text()
    assert "Ines" in [note.owner for note in space.memories.of_episode(meeting)]


async def test_a_meeting_is_trimmed_split_and_merged(tui, meeting, space):
    async with tui() as user:
        await open_meeting(user)
        await user.press("tab", "left_square_bracket")
        await user.no_longer_sees("weekend")
        await user.press("ctrl+z")
        await user.sees("weekend")
        await user.press("down", "s", "down", "enter")
        await user.no_longer_sees("Lovely weather")
        await user.press("escape")
        await user.sees("meetings · 2")
        await user.press("home", "m", "down", "enter")
        await user.sees("meetings · 1")
    [merged] = space.episodes.recent()
    assert [turn.text for turn in space.episodes.turns(merged.id)] == [text for _, text in TALK]


async def test_a_chosen_microphone_is_saved_beside_the_users_comments_and_checked(tui, home, virtual_audio, speech):
    async with tui("# mine, not yours") as user:
        await user.say("/devices")
        await user.sees("● The system's default", "○")
        await user.press("down", "enter")
        await user.sees("○ The system's default")
        await user.press("c")
        await user.sees("Say a few words")
        await asyncio.to_thread(virtual_audio.say, speech.report)
        await user.sees("✓ Microphone", "✓ System audio")
    assert "# mine, not yours" in home.config.read_text()
    assert 'device = "microphone"' in home.config.read_text()
