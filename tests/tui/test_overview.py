from datetime import date, datetime, timedelta

import pytest
from mcp import Client, types

from tars.memory.episodes import NewTurn
from tars.server.protocol import mcp_server
from tars.tools.neighbourhood import neighbourhood
from tars.tui.overview.drawing import Fan, draw

pytestmark = pytest.mark.usefixtures("no_jobs")


async def test_the_timeline_pages_jumps_and_opens_a_meeting(tui, space):
    with space.transaction():
        for day in range(20):
            space.memories.remember(f"Walk [red {day}", kind="event", date=date(2025, 5, 1) + timedelta(day))
        meeting = space.episodes.start("meeting", title="Launch [/notes]", time=datetime(2024, 3, 12, 10))
        space.episodes.append(meeting.id, [NewTurn("Lovely weather.", "Ines")])
    async with tui(size=(80, 24)) as user:
        await user.say("/timeline")
        await user.sees("Tue 20 May 2025", "Walk [red 19")
        await user.press("left")
        await user.sees("Tue 12 Mar 2024 – Tue 6 May 2025")
        await user.press("ctrl+o")
        await user.until(lambda: type(user.app.screen).__name__ == "Jump")
        await user.press("escape")
        await user.sees("Go to date")
        await user.press("g")
        await user.answer("March 2024")
        await user.sees("10:00 Launch [/notes]")
        await user.no_longer_sees("Walk")
        await user.press("enter")
        await user.sees("Transcript", "Lovely weather")


async def test_the_graph_is_walked_by_keys_and_clicks(tui, space):
    graph = space.graph
    with space.transaction():
        for triple in ("Ana/works at/Mill", "Mill/is in/杭州", "杭州/part of/[red China", "Bo/founded/Mill"):
            graph.relate(*triple.split("/"))
        graph.end("Bo", "founded", "Mill", date(2020, 1, 1))
        space.memories.remember("Ana keeps [/notes] bees")
        space.memories.remember("Anatomy is hard")
    async with tui(size=(80, 24)) as user:
        await user.say("/graph")
        await user.sees("│ Mill ├", "is in ─▶ 杭州", "1 ended")
        assert "founded" not in user.screen
        await user.press("e")
        await user.sees("╌ founded ╌")
        await user.press("right", "enter")
        await user.sees("Mill › 杭州", "[red China")
        await user.press("backspace")
        await user.sees("│ Mill ├")
        await user.click(offset=user.place_of("Ana ─"))
        await user.sees("About Ana · 1", "keeps [/notes] bees")
        await user.press("slash")
        await user.sees("A person, a place")
        await user.press("c", "h", "enter")
        await user.sees("│ [red China │")
        await user.press("a")
        await user.answer("borders, Laos")
        await user.sees("borders ─▶ Laos")


@pytest.mark.parametrize(("width", "height"), [(76, 11), (156, 30), (56, 3)])
def test_a_crowded_drawing_fits_and_keeps_its_columns(space, width, height):
    centre = "杭州的一家很长名字的面粉供应商"
    with space.transaction():
        for at in range(14):
            space.graph.relate(f"{'名' * at} {at}", "supplies_flour" * (at % 3 + 1), centre)
            space.graph.relate(centre, "拥有", f"{'Mill ' * at}{at}")
            space.graph.relate(f"{'Mill ' * at}{at}", "is in", "Ghent")
    edges = neighbourhood(space, space.graph.entity(centre)).edges
    fans = tuple(Fan([edge for edge in edges if edge.is_outgoing == side], side) for side in (False, True))
    rows = draw(centre, fans, edges[0], width, height)
    [length] = {row.cell_length for row in rows}
    assert length <= width and len(rows) == height
    assert any(" more" in row.plain for row in rows) == (height < 14)


async def test_the_dashboard_shows_counts_failed_jobs_and_who_called(tui, space, user_folder, monkeypatch):
    space.memories.remember("We launch in May", kind="decision")
    space.jobs.queue("narrate", "0" * 16)
    space.jobs.retry_later(space.jobs.next_due(["narrate"]), "The [red provider is down.")
    async with tui() as user:
        caller = types.Implementation(name="[/notes] editor", version="1")
        async with Client(mcp_server(user.tars, "tars"), client_info=caller) as client:
            await client.call_tool("remind", {})
            await user.press("f7")
            await user.sees(
                "1 memory", "decision   █", "1 noted in 14 days", "1 failed", "[red provider", "none is set"
            )
            await user.sees("● [/notes] editor  connected · remind just now · 1 call")
        monkeypatch.setattr("tars.app.health.examine", lambda _: [])
        await user.press("c")
        await user.sees("Health · 0 problems", "none is registered")
