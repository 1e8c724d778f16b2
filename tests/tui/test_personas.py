from tars.personas import load_persona, persona_names
from tars.tui.personas.page import PersonasPage
from tests.helpers import PLANNING, meet


async def test_a_persona_from_its_form_to_its_deletion_and_back(tui, home, no_models, tmp_path):
    async with tui(size=(80, 24)) as user:
        meet(user.tars.open("tars"), *PLANNING, title="Party")
        await user.say("/personas")
        await user.sees("Personas", "Reads    scribe")
        await user.press("n")
        await user.sees("A new persona", "[ ] coach")
        await user.press("x", "slash", "enter")
        await user.sees("cannot be a persona's name")
        await user.press("backspace", "down")
        await user.paste("[/red]")
        user.app.screen.query_one("#humour").focus()
        await user.until(lambda: user.app.focused.id == "humour")
        await user.press("right", "right", "down", "down", "down", "space")
        await user.sees("[x] tars")
        await user.press("ctrl+s")
        await user.sees("Added x", "[/red]", "55%")
        assert (load_persona(home, "x").title, load_persona(home, "x").humour) == ("[/red]", 55)

        await user.press("escape")
        await user.say("/meetings")
        await user.sees("Party")
        await user.press("h")
        await user.sees("Hand it to")
        await user.press("end", "enter")
        await user.sees("Handed the meeting to [/red]")
        await user.press("escape")

        await user.say("/persona x")
        await user.until(lambda: user.app.main.desk.seat.key == "x")
        await user.say("/personas")
        await user.sees("55%")
        await user.press("x")
        await user.sees("Export x to")
        await user.press("ctrl+u")
        await user.answer(str(tmp_path / "pages"))
        await user.until(lambda: (tmp_path / "pages" / "index.md").exists())
        await user.press("d")
        await user.sees("Delete x?")
        await user.press("down", "enter")
        await user.sees("x is deleted")
        assert ("x" in persona_names(home), user.app.main.desk.seat.key) == (False, "tars")

        await user.press("escape", "i")
        await user.sees("Import a persona from")
        await user.press("enter")
        await user.sees("6 turns", "55%")
        await user.press("enter")
        await user.until(lambda: not isinstance(user.app.screen, PersonasPage) and user.app.main.desk.seat.key == "x")
