import threading

from msgspec.structs import replace
from textual import events
from textual._xterm_parser import XTermParser
from textual.pilot import Pilot
from textual.selection import SELECT_ALL

from tars.memory.episodes import NewTurn
from tars.memory.records import Span
from tars.tui.chat.markdown import Fence
from tests.provider import Call

HOSTILE = "[/notes] [red [@click=app.quit]x"


def said(user, persona="tars"):
    return [turn.text for turn, _ in user.tars.open(persona).chat().history()]


def held(gate, first, rest):
    """A reply that stops after its first fragment until the gate opens."""

    def reply(_):
        yield first
        gate.wait(60)
        yield rest

    return reply


async def test_a_reply_is_markdown_with_its_sources_and_is_there_after_a_restart(tui, provider, space):
    space.memories.remember(f"The locker code is 4417 {HOSTILE}")
    provider.reply = ["It is **44", "17**. [/notes]"]
    shown = ("What is the locker code? [/b]", "It is 4417. [/notes]", "└ fact", f"4417 {HOSTILE}")
    async with tui(provider.settings()) as user:
        await user.ask("What is the locker code? [/b]")
        await user.sees(*shown, "test · 1,000 in · 10 out")
    async with tui(provider.settings()) as user:
        await user.sees(*shown)
        await user.press("ctrl+b")
        await user.sees(f"▌   The locker code is 4417 {HOSTILE}")
        await user.press("ctrl+l")
        await user.sees("Online. Tell me things")
        assert said(user) == []


async def test_a_source_quotes_the_turn_that_says_most_of_the_note(tui, space):
    turns = [NewTurn("Good morning. Now, the launch.", speaker="Ana"), NewTurn("It is on 12 March.", speaker="Ben")]
    episode = space.episodes.start("meeting")
    spans = tuple(Span(turn.id, 0, len(turn.text)) for turn in space.episodes.append(episode.id, turns))
    space.jobs.mark_read(episode.id, len(turns))
    space.memories.put(replace(space.memories.remember("The launch is on 12 March"), evidence=spans))
    async with tui() as user:
        await user.ask("When is the launch?")
        await user.sees("Ben · ", "“It is on 12 March.”")


async def test_without_a_model_memory_is_quoted_literally(tui, space):
    space.memories.remember("The locker code is **4417** [/notes]")
    async with tui(size=(80, 24)) as user:
        await user.ask("What is the locker code?")
        await user.sees("From memory:", "- The locker code is **4417** [/notes]", "no model · 1 memory")


async def test_what_was_learned_shows_under_the_reply_and_one_key_undoes_it(tui, provider):
    async with tui(provider.settings(), persona="coach") as user:
        await user.ask("I am allergic to peanuts.")
        await user.sees("+ noted", "Alt+Z undoes")
        await user.press("alt+z")
        await user.no_longer_sees("peanuts")
        assert user.tars.open("coach").space.memories.count() == 0


async def test_a_model_server_that_is_down_keeps_the_message_for_a_retry(tui, provider):
    provider.status = 400
    async with tui(provider.settings()) as user:
        await user.ask("Hello there")
        await user.sees("/retry")
        assert said(user) == ["Hello there"]
        provider.status = 200
        await user.say("/retry")
        await user.sees("Understood.")
        await user.no_longer_sees("/retry")
        assert said(user) == ["Hello there", "Understood."]
        provider.close()
        await user.ask("Still there?")
        await user.sees("/retry")
        assert said(user)[-1] == "Still there?"


async def test_a_reply_goes_on_for_its_own_persona_after_a_switch(tui, provider):
    gate = threading.Event()
    provider.reply = held(gate, "Lisbon is ", "lovely.")
    async with tui(provider.settings(), persona="coach") as user:
        await user.say("I live in Lisbon.")
        await user.sees("Lisbon is")
        await user.say("/persona coder")
        await user.sees("Message Coder", "Coach replying")
        gate.set()
        await user.no_longer_sees("replying")
        assert "Lisbon" not in user.screen
        provider.reply = "No idea."
        await user.ask("Where do I live?")
        assert "Lisbon" not in provider.last_prompt()
        assert said(user, "coach") == ["I live in Lisbon.", "Lisbon is lovely."]
        assert said(user, "coder") == ["Where do I live?", "No idea."]
        await user.say("/persona coach")
        await user.sees("Lisbon is lovely.")


async def test_a_stalled_reply_keeps_the_next_draft_and_is_stopped_by_two_escapes(tui, provider):
    gate = threading.Event()
    provider.reply = held(gate, "Once upon", " a time")
    async with tui(provider.settings()) as user:
        await user.say("Tell a story")
        await user.sees("Once upon")
        await user.say("And another")
        await user.sees("Not sent, since a reply was on its way")
        assert user.draft == "And another"
        await user.press("escape", "escape")
        await user.sees("Stopped.")
        gate.set()
        await user.until(lambda: said(user) == ["Tell a story", "Once upon"])


async def test_the_prompt_takes_lines_history_and_an_input_method_and_keeps_each_draft(tui, no_models):
    async with tui(size=(80, 24)) as user:
        for event in XTermParser().feed("\x1b[0;;12354:12426:12364:12392:12358u"):
            user.app.post_message(event)
        await user.until(lambda: user.draft == "ありがとう")
        user.app.post_message(events.Paste("a long line\n" * 100_000))
        await user.sees("the limit is 100,000")
        await user.press("ctrl+n")
        await user.until(lambda: user.draft == "")
        await user.say("/persona tars")
        await user.until(lambda: user.draft == "ありがとう")
        await user.press("ctrl+j", "a", "enter", "b")
        await user.sees("Enter adds a line", "^d Send")
        await user.press("ctrl+d")
        await user.until(lambda: said(user)[:1] == ["ありがとう\na\nb"])
        await user.press("c", "up")
        assert user.draft == "ありがとう\na\nb"
        await user.press("down")
        assert user.draft == "c"


async def test_a_long_chat_mounts_only_what_is_near_and_scrolls_both_ways_while_a_reply_streams(
    tui, provider, space, no_models
):
    turns = [NewTurn(f"Number {at}?", role="assistant" if at % 2 else "user", is_recital=True) for at in range(2000)]
    space.episodes.append(chat := space.episodes.start("chat", source="chat").id, turns)
    space.jobs.mark_read(chat, len(turns))  # the pilot waits up to two seconds a key while any thread is busy
    gate = threading.Event()
    provider.reply = held(gate, "Once upon", " a time")
    async with tui(provider.settings(), size=(80, 24)) as user:

        async def page_until(key, text):
            for _ in range(200):
                assert len(user.app.main.query("ExchangeView")) < 30
                if text in user.screen:
                    return
                await user.press(key)
            raise AssertionError(user.screen)

        await user.sees("Number 1999?")
        await user.say("Tell a story")
        await user.sees("Once upon")
        await page_until("pageup", "Number 1960?")
        await page_until("pagedown", "Once upon")
        await user.press("ctrl+home")
        await user.sees("Number 0?")
        gate.set()
        await user.until(lambda: not user.app.main.desk.chat.is_replying)
        assert "Number 0?" in user.screen
        await user.press("escape")
        await user.sees("Number 1999?", "Once upon a time")


async def test_a_streamed_reply_is_copied_whole_by_block_or_by_selection(tui, provider, no_models):
    command = f"rsync --archive {' '.join(f'--exclude=folder{at}' for at in range(6))} here there"
    table = "| a |\n|---|\n| [/notes] |"
    reply = f"Use **<this>**:\n\n- one\n- two and more\n- three\n\n{table}\n\n```sh\n{command}\n```"
    gate, cut = threading.Event(), reply.index(" and more")
    provider.reply = held(gate, reply[:cut], reply[cut:])
    async with tui(provider.settings(), size=(80, 30)) as user:
        await user.say("How?")
        await user.sees("• two")
        gate.set()
        await user.sees("Use <this>:", "• one", "• two and more", "• three", "here there", "1,000 in · 10 out · copy")
        assert not any(isinstance(cell.tooltip, str) for cell in user.app.main.query(".cell"))
        for keys, copied in [([], reply), (["alt+up"], command), (["alt+up"], table)]:
            await user.press(*keys, "alt+c")
            assert user.app.clipboard == copied
        user.app.main.selections = {user.app.main.query_one(Fence).children[0]: SELECT_ALL}
        await user.press("ctrl+c")
        assert user.app.clipboard == command


async def test_a_tool_is_shown_and_forgets_only_with_consent(tui, provider, space, no_models):
    locker = space.memories.remember(f"The locker code is 4417 {HOSTILE}")
    provider.script(*[Call("forget", {"id": locker.id}), "As you wish."] * 2)
    async with tui(provider.settings()) as user:
        await user.say("Drop that")
        await user.sees("TARS: Forget", *HOSTILE.split())
        await user.press("enter")
        await user.sees("✗ forget", "As you wish.", "retry")
        assert space.memories.require(locker.id).status == "active"
        await user.press("ctrl+g")
        await user.sees("TARS: Forget")
        await user.press("down", "enter")
        await user.sees("✓ forget", "retry")
        assert space.memories.require(locker.id).status == "forgotten"


async def test_a_message_is_sent_with_a_file_edited_cleared_and_reopened(tui, provider, space, tmp_path, no_models):
    (tmp_path / "plan.txt").write_text("Paint the shed.")
    space.reminders.add("Water the ferns")
    async with tui(provider.settings()) as user:
        await user.sees("Water the ferns")
        await user.say(f"/attach {tmp_path}/none.txt")
        await user.sees("Cannot attach")
        assert user.draft == f"/attach {tmp_path}/none.txt"
        await user.press("ctrl+u")
        await user.say(f"/attach {tmp_path}/plan.txt")
        await user.sees("goes with your next message")
        await user.ask("What is first")
        await user.press("alt+e")
        await user.answer(" [/b]?")
        await user.sees("What is first [/b]?", "plan.txt · 15 characters", "retry")
        assert said(user) == ["What is first [/b]?", "Paint the shed.", "Understood."]
        assert "Paint the shed." in provider.last_prompt()
        await user.press("ctrl+l")
        await user.no_longer_sees("Understood.")
        await user.say("/chats first")
        await user.sees("past chats · 1", "Understood.")
        await user.press("enter")
        await user.sees("Understood.", "retry")


async def test_off_the_record_is_plain_to_see_and_leaves_nothing(tui, no_models):
    async with tui(size=(80, 24)) as user:
        await user.press("alt+o")
        await user.ask("I keep a secret ferret.")
        await user.sees("Off the record: nothing is stored", "secret ferret", "retry")
        assert user.tars.open("tars").space.episodes.recent() == []
        await user.press("alt+o")
        await user.no_longer_sees("ferret")
        await user.press("up")
        assert user.draft == ""
        await user.ask("humour 15")
        await user.until(lambda: user.app.main.desk.seat.persona.humour == 15)
        await user.press("/", "c", "l")
        await user.sees("/clear")
        await Pilot(user.app).click("Menu", offset=(4, 0))
        await user.no_longer_sees("humour 15")


async def test_what_is_forgotten_or_purged_leaves_the_history_and_the_arrivals(tui, no_models, no_jobs):
    async with tui() as user:
        companion = user.tars.open("tars")
        space = companion.space
        await user.sees("0 memories")
        old = space.memories.remember("The shed is green.", source="cli")
        await user.sees("+ cli · fact The shed")
        for text in ("Walnuts", "Quinces", "Medlars"):
            await user.ask(text)
        turns = {turn.text: turn for turn, _ in companion.chat().history()}
        new = space.memories.remember("The gate is blue.", source="cli")
        await user.sees("+ cli · fact The gate")
        space.life.pin(old.id, True, source="cli")
        space.forgetting.forget(turns["Medlars"])
        await user.until(lambda: user.app.main.desk.chat.draft.sent == ["Walnuts", "Quinces"])
        assert "The shed" not in user.screen
        for id in (new.id, turns["Quinces"].id):
            companion.purge(id)
        await user.no_longer_sees("The gate")
        await user.until(lambda: user.app.main.desk.chat.draft.sent == ["Walnuts"])
        await user.press("up")
        assert user.draft == "Walnuts"
