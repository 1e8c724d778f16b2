"""What a few screens look like at 80x24, as text. After a change that is meant, run with --snapshot-update."""

from datetime import date

from tars.tui.chat.arrivals import Arrivals


async def picture(user):
    """Without the header, which shows the scratch home, and the last lines, which may show a download."""
    await user.pilot.pause()
    return "\n".join(line.rstrip() for line in user.screen.splitlines()[1:-2])


async def test_snapshots(tui, space, snapshot):
    async with tui(size=(80, 24)) as user:
        await user.sees("0 memories", "What did we decide?")
        assert await picture(user) == snapshot(name="welcome")

        await user.say("/personas")
        await user.sees("long memory")
        assert await picture(user) == snapshot(name="personas")
        await user.press("escape")

        space.memories.remember("寄合同给 Olek [/b]", kind="action", date=date(2020, 3, 13), owner="Mira")
        space.memories.remember("Book the boathouse", kind="action")
        await user.say("/agenda")
        await user.sees("Book the boathouse", "寄合同给", "o owner")
        assert await picture(user) == snapshot(name="agenda")


async def test_a_tiny_window_and_a_failing_worker_get_a_message_and_the_draft_is_kept(tui, no_models, monkeypatch):
    monkeypatch.setattr(Arrivals, "add", lambda *_: 1 / 0)
    async with tui() as user:
        await user.paste("Half a thought")
        await user.sees("ZeroDivisionError")
        await user.pilot.resize_terminal(18, 4)
        await user.sees("Window too small")
        await user.pilot.resize_terminal(80, 24)
        await user.no_longer_sees("Window too small")
        assert user.draft == "Half a thought"
