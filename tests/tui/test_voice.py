import asyncio
import subprocess

from tars.app.talking import Mouth
from tars.speech.speaking import sayable


def test_only_the_words_of_a_reply_are_said():
    reply = "# Plan\n\nRun **this** <b>now</b>, see https://example.org/a."
    reply += " Then:\n\n```sh\nrm -r x\n```\n\n- `stop`\n- 好的。"
    assert sayable(reply) == ["Plan", "Run this <b>now</b>, see a link.", "Then:", "stop", "好的。"]


async def test_dictation_fills_the_prompt_and_a_spoken_reply_is_not_heard_as_the_user(
    tui, space, provider, virtual_audio, speech
):
    provider.reply = "Good, the report is on my list. I will remind you about it tomorrow morning."
    async with tui(f'{provider.settings()}\n[speech]\nmodel = "base"\n', size=(80, 24)) as user:
        await user.press("alt+v")
        await user.sees("● Dictating")
        await asyncio.to_thread(virtual_audio.say, speech.launch)
        await user.press("alt+v")
        await user.until(lambda: "March" in user.draft)
        assert space.episodes.recent() == []

        # Loudspeakers beside the microphone.
        loop = ["module-loopback", "source=speakers.monitor", "sink=mic", "latency_msec=60"]
        subprocess.run(["pactl", "load-module", *loop], check=True, capture_output=True)
        await user.press("alt+s")
        await user.sees("Replies are spoken")
        await user.press("alt+t")
        await user.sees("● Listening")
        await asyncio.to_thread(virtual_audio.say, speech.report)
        await user.sees("♪ Speaking")
        await user.sees("● Listening")
        await asyncio.to_thread(virtual_audio.say, speech.press)
        await user.sees("press release")
        await user.press("alt+t")
        assert "remind" not in user.draft
    [chat] = space.episodes.recent()
    first, second = [turn.text for turn in space.episodes.turns(chat.id) if turn.role == "user"]
    assert "report" in first
    assert "press release" in second and "remind" not in second


def test_a_sentence_is_said_once_it_is_whole_and_only_once(open_tars):
    tars = open_tars()
    mouth = Mouth(tars, tars.persona("tars"))
    sentences = mouth.sentences()
    mouth.follow("<think>Hm. So.</think>It costs 3.5 euros. And th")
    assert next(sentences) == "It costs 3.5 euros."
    mouth.follow("<think>Hm. So.</think>It costs 3.5 euros. And that is all", is_whole=True)
    assert list(sentences) == ["And that is all"]
