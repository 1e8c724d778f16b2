import asyncio
import re

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tars.capture.spool import Spool

SPEECH = '[speech]\nmodel = "base"\n'


async def call(url, token, tool, **arguments):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        return (await client.call_tool(tool, arguments)).content[0].text


async def test_speech_heard_by_the_tui_is_recalled_over_mcp_by_its_persona_only(tui, home, virtual_audio, speech):
    async with tui(SPEECH, server="[server]\nport = 0", persona="scribe") as user:
        await user.sees("/mcp/scribe")
        address, token = re.search(r"http://\S+/mcp", user.screen)[0], home.token.read_text()
        await user.say("/listen Planning [/notes]")
        await user.sees("● Recording", "Waiting for someone to speak")
        await user.say("/persona coder")
        await user.sees("Message Coder", "REC Scribe", "Scribe listening")
        await asyncio.to_thread(virtual_audio.say, speech.launch)
        await user.say("/persona scribe")
        await user.sees("March", "Planning [/notes]")
        await user.press("f5")
        await user.sees("‖ Paused", "Scribe paused")
        await user.say("/memo Budget is [/tight]")
        await user.sees("✎ Budget is [/tight]")
        await user.say("/missed")
        await user.sees("What you missed")
        await user.press("escape", "f5")
        await user.sees("● Recording")
        await user.say("/export")
        await user.until(lambda: "March" in user.app.clipboard)
        await user.say("/stop")
        await user.sees("■ Ended", "decision", "keep, fix, add, copy")

        assert "March" in await call(f"{address}/scribe", token, "recall", query="When is the launch?")
        assert "March" not in await call(f"{address}/coder", token, "recall", query="When is the launch?")
        async with httpx2.AsyncClient(trust_env=False) as http:
            refused = await http.post(f"{address}/scribe", headers={"Authorization": "Bearer wrong"}, json={})
        assert refused.status_code == 401

        await call(f"{address}/scribe", token, "remember", text="The venue is the old library")
        await user.sees("The venue is the old library")


async def test_quitting_while_recording_transcribes_first(tui, space, virtual_audio, speech):
    async with tui(SPEECH) as user:
        await user.press("ctrl+r")
        await user.sees("● Recording")
        await asyncio.to_thread(virtual_audio.say, speech.report)
        await user.press("ctrl+q")
        await user.until(lambda: not user.app.is_running)
    [meeting] = space.episodes.recent()
    assert meeting.closed
    assert "report" in " ".join(turn.text for turn in space.episodes.turns(meeting.id))


async def test_the_demo_can_be_asked_about_and_leaves_nothing(tui, space):
    async with tui(SPEECH, size=(80, 24)) as user:
        await user.say("/demo")
        await user.sees("demo home", "● Playing")
        await user.until(lambda: user.app.main.desk.live.query(".transcript .text"))  # stored, and no mere preview
        scratch = user.app.main.desk.seat.tars.home.root
        await user.ask("Who said good morning?")
        await user.sees("launch planning at 00:0")
        await user.press("alt+i")
        await user.sees("The demo has no settings")
        await user.say("/leave")
        await user.sees("Message TARS")
        await user.until(lambda: not scratch.exists())
    assert space.episodes.recent() == []


async def test_sound_left_by_an_earlier_run_is_transcribed_at_the_start(tui, space, speech):
    meeting = space.episodes.start("meeting", title="Cut [/short]", source="listen")
    spool = Spool(space, meeting.id)
    spool.create({"mic": "Ivo"})
    spool.append("mic", speech.report)
    spool.release()
    async with tui(SPEECH, persona="coder") as user:
        await user.sees("TARS finished transcribing “Cut [/short]”")
    assert "report" in " ".join(turn.text for turn in space.episodes.turns(meeting.id))
