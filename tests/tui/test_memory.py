from datetime import timedelta

import pytest

from tars.dates import now
from tars.errors import TarsError
from tars.memory.episodes import NewTurn
from tars.memory.records import Memory, Span, new_id
from tars.memory.space import Space
from tars.tui.dialogs import AskText, Pick

pytestmark = pytest.mark.usefixtures("no_models", "no_jobs")


def note(space, text, kind="fact", **fields):
    return space.ledger.put(Memory(id=new_id(), kind=kind, text=text, time=now(), date=now().date(), **fields))


def said(space, text):
    episode = space.episodes.start("meeting", title="Stand-up [/notes]")
    [turn] = space.episodes.append(episode.id, [NewTurn(text, "Ivo", start=65)])
    return turn


async def pick(user, label):
    await user.until(lambda: isinstance(user.app.screen, Pick) and label in user.screen and user.app.focused)
    choices = user.app.focused
    choices.highlighted = next(at for at, each in enumerate(choices.options) if label in each.prompt.plain)
    await user.press("enter")


async def test_search_evidence_and_every_change_with_its_undo(tui, space):
    turn = said(space, "Hmm, the zebra one.")
    evidence = {"evidence": (Span(turn.id, 5, 18),), "episode": turn.episode, "edited": True, "source": "local"}
    zebra = note(space, "The mascot is a zebra [red", "decision", **evidence)
    note(space, "Invoices are paid monthly")
    async with tui(size=(80, 24)) as user:
        await user.press("f2")
        await user.sees("Invoices are paid", "zebra [red")
        await user.paste("MASC")
        await user.no_longer_sees("Invoices")
        await user.sees("Written by the local extractor", "Stand-up [/notes] · Ivo · 01:05", "Hmm, the zebra one.")
        await user.press("enter", "e")
        await user.answer("] foal")
        await user.sees("zebra [red] foal", "Changed")
        assert space.find(turn.id).status == "superseded"
        await user.press("ctrl+z")
        await user.sees("Undone")
        assert (space.find(zebra.id).text, space.find(turn.id)) == (zebra.text, turn)

        await user.press("w")
        await user.answer(" or never")
        await user.until(lambda: isinstance(user.app.screen, AskText) and user.screen.count("or never") == 2)
        await user.press("escape", "m")
        await pick(user, "Pin it")
        await user.sees("★ pinned")
        await user.press("d")
        await user.no_longer_sees("zebra")
        await user.press("f3")
        await user.sees("zebra [red")
        await user.press("ctrl+r")
        await user.sees("Restored", "Nothing matches")
        assert space.find(zebra.id).status == "active"


async def test_a_record_by_its_path_with_layers_comments_and_purging(tui, space):
    turn = said(space, "The locker is number 58.")
    locker = space.memories.put(note(space, "Locker 58", evidence=(Span(turn.id, 4, 23),), episode=turn.episode))
    async with tui(size=(120, 24)) as user:
        await user.say(f"/memory tars://episodes/{turn.episode}")
        await user.sees("1 Overview", "1 turn")
        await user.press("2")
        await user.sees("01:05 Ivo The locker")
        await user.press("down", "n")
        await user.answer("By the [/door]")
        await user.sees("Comments", "· you", "By the [/door]")
        await user.click("#found", offset=(30, 2), times=2)
        await user.sees("Transcript")
        await user.press("escape", "h")
        await user.sees("Hand it to")
        await user.press("escape", "X")
        await user.sees("This erases 1 memory")
        await pick(user, "Purge")
        await user.sees("Purged")
        assert space.memories.get(locker.id) is None


async def test_pages_filters_the_tree_and_what_is_another_personas(tui, space, home):
    with space.transaction():
        note(space, "周五在杭州见供应商", tags=("[trip",))
        for number in range(120):
            note(space, f"Filler {number}")
    scribe = Space(home.space("scribe"))
    theirs = note(scribe, "杭州 has the warehouse")
    async with tui(size=(120, 24)) as user:
        await user.press("f2")
        await user.sees("memory · 100+")
        await user.press("enter", "end")
        await user.sees("memory · 121")
        await user.click(next(chip for chip in user.app.screen.query("Chip") if chip.content == "Tag ▾"))
        await pick(user, "[trip")
        await user.sees("#[trip ▾", "memory · 1 ")
        await user.press("a")
        await user.answer("Pack the adapter")
        await user.sees("memory · 2 ", "Written by you")
        assert space.memories.recent(limit=1)[0].tags == ("[trip",)

        await user.press("ctrl+t", "down", "down", "down", "enter")
        await user.sees("fact 122")
        await user.press("down", "enter")
        await user.sees("fact ▾", "Tag ▾")
        await user.press("slash")
        await user.paste("杭州")
        await user.sees("scribe› 杭州 has", "周五在杭州")
        await user.paste(" ware")
        await user.sees("read-only")
        await user.press("enter", "d", "e")
        assert scribe.find(theirs.id) == theirs
        assert not isinstance(user.app.screen, AskText)
    scribe.close()


async def test_review_settles_each_case_with_a_key_and_undoes_it(tui, space):
    older, newer = note(space, "Ana works at [/Acme]"), note(space, "Ana works at Initech")
    space.truth.doubt(older, newer)
    action, turn = note(space, "Send the quote", "action"), said(space, "The quote went out today.")
    space.closings.propose(action.id, Span(turn.id, 0, 18), now())
    junk = note(space, "ok thanks")
    before = space.memories.recent()
    async with tui(size=(80, 24)) as user:
        await user.press("alt+r")
        await user.sees("3 questions", "Is this action done?", "The quote went out today.")
        await user.press("y")
        await user.sees("Older", "Newer", "[/Acme]", "Closed")
        await user.press("r")
        await user.sees("small talk", "Replaced")
        await user.press("a")
        await user.sees("Nothing needs a verdict", "Archived")
        statuses = [space.find(each.id).status for each in (action, older, newer, junk)]
        assert statuses == ["done", "superseded", "active", "archived"]
        await user.press("ctrl+z", "ctrl+z", "ctrl+z")
        await user.sees("3 questions")
        assert space.memories.recent() == before


async def test_the_scratchpad_inner_life_and_private_notes(tui, space):
    note(space, "Uneasy about [red", "feeling")
    space.rooms.write("gift", "A telescope", unlocks=now() + timedelta(days=3))
    for text in ("First thought", "Second thought"):
        space.rooms.write("plans", text)
    async with tui(size=(80, 24)) as user:
        await user.press("alt+j")
        await user.sees("The scratchpad is empty")
        await user.press("a")
        await user.answer("Ask about [/notes]")
        await user.sees("Scratchpad 1", "by you")
        await user.press("x")
        await user.sees("Cleared 1 note", "is empty")
        await user.press("ctrl+z")
        space.scratchpad.write("From another process")
        await user.sees("Ask about [/notes]", "From another process")
        await user.press("right")
        await user.sees("Uneasy about [red")
        await user.press("right")
        await user.sees("Revision 1", "First thought", "Locked until")
        await user.press("down")
        await user.sees("opens by itself")
        assert "telescope" not in user.screen


async def test_a_write_by_another_connection_shows(tui, space):
    async with tui() as user:
        await user.sees("0 memories")
        space.memories.remember("The spare key is with [/Ana]", source="command")
        await user.sees("1 memory", "The spare key is with [/Ana]")


async def test_what_was_typed_outlasts_a_store_that_fails(tui, space, monkeypatch):
    def fail(*_, **__):
        raise TarsError("The disk is full.")

    async with tui() as user:
        await user.say("/memory")
        await user.sees("Nothing is noted yet")
        await user.press("ctrl+n")
        with monkeypatch.context() as failing:
            failing.setattr(type(space.memories), "remember", fail)
            await user.answer("The boiler is new")
            await user.sees("The disk is full.", "Add a memory", "The boiler is new")
        await user.until(lambda: user.app.focused)
        await user.press("enter")
        await user.until(lambda: space.memories.count() == 1)
