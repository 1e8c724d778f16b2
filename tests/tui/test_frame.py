import socket

from textual.geometry import Region

from tars.tui.actions import ACTIONS, SCREENS


async def test_the_first_frame_offers_a_model_and_never_blocks_typing(tui, home, monkeypatch):
    monkeypatch.setattr("tars.tui.startup.serve", lambda *_: "")  # the default port belongs to the user
    async with tui(None, size=(80, 24)) as user:
        await user.sees("TARS", "/demo", "Esc skips", home.root.name, "Quit")
        await user.press("h", "ctrl+j", "i", "shift+enter", "escape")
        await user.no_longer_sees("Esc skips")
        assert user.draft == "h\ni\n"


async def test_painting_a_change_gives_the_cells_that_painting_everything_does(tui, no_jobs):
    async with tui(size=(120, 30)) as user:
        await user.sees("/demo", "Quit")
        painter = user.app.main._compositor
        for changed in ([Region(40, 12, 9, 2)], [Region(0, 0, 5, 1), Region(20, 3, 30, 4), Region(100, 27, 20, 3)]):
            painter._dirty_regions = set(changed)
            update, whole = painter.render_partial_update(), painter.render_strips()
            for y, left, right in update.spans:
                pieces = zip(update.chops[y].items(), update.chop_ends[y], strict=True)
                for x, strip, end in ((x, strip, end) for (x, strip), end in pieces if x < right and end > left):
                    assert list(strip.simplify()) == list(whole[y].crop(x, end).simplify())


async def test_commands_complete_and_a_wrong_one_stays_in_the_prompt(tui):
    async with tui() as user:
        await user.press(*"/pe", "tab", *"co", "down", "enter")
        await user.sees("Message Coder")
        await user.say("/theme nord")
        await user.until(lambda: user.app.theme == "nord")
        for text, reason in [("/persona ../x", "cannot be a persona's name"), ("/nope [/b]", "There is no /nope")]:
            await user.say(text)
            await user.sees(reason)
            assert user.draft == text
            await user.press("ctrl+u")


async def test_every_action_has_a_handler_and_shows_in_help_and_the_palette(tui):
    async with tui() as user:
        owner = user.app.main._owner
        assert [name for name in ACTIONS.keys() - SCREENS.keys() if not hasattr(owner(name), f"action_{name}")] == []
        await user.press("f1")
        await user.sees(*(action.help for action in ACTIONS.values()))
        await user.press("escape", "ctrl+p", *"tars: persona")
        await user.sees("TARS: persona")
        await user.no_longer_sees("Meeting: listen")
        await user.press("enter")
        await user.sees("Message Coach")


async def test_a_broken_persona_is_reported_and_markup_is_literal(tui, home):
    home.agents.mkdir()
    (home.agents / "broken.toml").write_text('prompt = "x"\ncolour = "[/notes]"')
    (home.agents / "odd.toml").write_text('prompt = "x"\ntitle = "[/a]"\ngreeting = "[red hi"\ndescription = "[/b]"')
    async with tui() as user:
        await user.sees("Its file is broken", "colour")
        await user.say("/persona odd")
        await user.sees("Message [/a]", "[red hi", "[/b]")
        user.tars.reporter.warn("Trouble with [/notes]")
        user.tars.reporter.progress("Downloading [/x]", 1, 4)
        await user.sees("Trouble with [/notes]", "25% Downloading [/x]")


async def test_a_taken_port_leaves_the_tui_running_with_a_note(tui):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        async with tui(server=f"[server]\nport = {port}") as user:
            await user.sees(f"MCP off: Port {port} is taken")
            await user.ask("Where is the key?")
            await user.sees("I have nothing on that.")


async def test_the_screen_says_when_text_would_leave_the_machine(tui, home, no_models):
    home.agents.mkdir()
    (home.agents / "far.toml").write_text('prompt = "Hi."\nmodel = "anthropic/claude-haiku-4-5"')
    async with tui(size=(80, 24), persona="far") as user:
        await user.sees("↑ sent to anthropic", "claude-haiku-4-5")
        await user.say("/persona tars")
        await user.sees("no model")
        await user.no_longer_sees("sent to")


async def test_a_key_paints_only_the_prompt(tui, no_models):
    async with tui() as user:
        await user.sees("0 memories")
        painter, prompt = user.app.main._compositor, user.app.main.query_one("Prompt")
        painter.render_full_update()
        painter._dirty_regions.add(prompt.region)
        update = painter.render_partial_update()
        painted = [strip for line in update.chops for strip in line.values() if strip]
        assert "Message TARS" in "".join(strip.text for strip in painted)
        assert sum(strip.cell_length for strip in painted) == prompt.region.area
