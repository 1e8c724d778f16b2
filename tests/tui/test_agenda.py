from datetime import timedelta

import pytest
from msgspec.structs import replace

from tars.dates import now
from tars.tools import agenda
from tars.tui.agenda.alarm import desktop_alert

pytestmark = pytest.mark.usefixtures("no_jobs")

DANA = '[user]\nname = "Dana Reyes"'


def owe(space, text, days, owner=""):
    due = None if days is None else now().date() + timedelta(days)
    return space.memories.remember(text, kind="action", date=due, owner=owner)


async def test_tasks_are_closed_in_bulk_moved_handed_over_and_added(tui, space):
    tax, tyres = owe(space, "File the [/notes] tax", -20, "Dana"), owe(space, "Change the [red tyres", -30)
    quote = owe(space, "Send the quote", None, "Ines")
    async with tui(DANA, size=(80, 24)) as user:
        await user.press("f6")
        await user.sees("Mine · 2", "Overdue · 2", "[/notes] tax", "[red tyres", "Ines: Send the quote")
        await user.click(offset=user.place_of("□"))
        await user.sees("1 marked")
        await user.press("asterisk", "x")
        await user.sees("Closed 2", "Nothing to do")
        await user.press("ctrl+z")
        await user.sees("Overdue · 2")
        await user.press("x")
        await user.sees("Overdue · 1")
        await user.press("w")
        await user.answer("blue")
        await user.sees("Cannot read 'blue'")
        await user.press("ctrl+u")
        await user.answer("tomorrow")
        await user.sees("This week · 1")
        await user.press("tab", "o")
        await user.answer("me")
        await user.sees("Mine · 2", "Nobody owes you")
        await user.press("r")
        await user.answer("Water the ferns every day at 7am")
        await user.sees("When?")
        await user.press("enter")
        await user.sees("↻ Water the ferns", "07:00 · daily")
        await user.click(offset=user.place_of(" closed"))
        await user.sees("Closed · 1", "[/notes] tax")
    tax, tyres, quote = (space.memories.require(each.id) for each in (tax, tyres, quote))
    assert (tax.status, tyres.due, quote.owner) == ("done", now().date() + timedelta(1), "Dana Reyes")


def test_a_long_group_is_cut_and_every_change_can_be_put_back(companion):
    tools, space = companion.tools("test"), companion.space
    with space.transaction():
        actions = [owe(space, f"Errand {days}", days) for days in range(10, 40)]
    reminder = agenda.add_reminder(tools, "Stretch", "weekly in 2 d")
    soon, later = agenda.groups(tools, {})
    assert (soon.tasks, later.tasks, later.total) == ([reminder], actions[: agenda.SHOWN_AT_FIRST], 30)
    for changes in ({"status": "done"}, {"status": "archived"}, {"due": "in 100 d"}):
        agenda.change(tools, [reminder, actions[0]], **changes)
        assert [group.tasks[0] for group in agenda.groups(tools, {})] != [reminder, actions[0]]
        agenda.put_back(tools, [reminder, actions[0]])
        soon, later = agenda.groups(tools, {})
        assert (soon.tasks, later.tasks[0]) == ([reminder], replace(actions[0], edited=True))


async def test_what_falls_due_is_told_once_and_to_the_desktop_when_away(tui, space, monkeypatch):
    action = owe(space, "Renew the [red permit", -1)
    space.memories.put(replace(action, time=now() - timedelta(5)))
    owe(space, "Due already when it was said", -1)
    async with tui() as user:
        await user.until(lambda: len(user.app._notifications))
        [toast] = user.app._notifications
        assert "[red permit" in toast.message and "already" not in toast.message
        written = []
        monkeypatch.setattr(user.app._driver, "write", written.append)
        user.app.app_focus = False
        space.reminders.add("Tea is ready", due=now() + timedelta(seconds=2))
        await user.until(lambda: written)
        assert written == ["\x1b]9;Due · TARS: Tea is ready\x1b\\"]
    assert space.agenda.take_fallen_due() == []
    snoozed = space.reminders.snooze(space.reminders.recent()[0], now() - timedelta(hours=1))
    assert space.agenda.take_fallen_due() == [snoozed]
    assert desktop_alert("a\x07\x1b[2J\nb\x9c") == "\x1b]9;Due · a b\x1b\\"
