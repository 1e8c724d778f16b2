"""Asking who is to get a memory or a meeting."""

from textual.content import Content
from textual.widget import Widget

from tars.app import handing
from tars.app.locking import is_locked
from tars.errors import InputError
from tars.personas import read_personas
from tars.tui.background import in_thread
from tars.tui.dialogs import Pick
from tars.tui.locking import ask_to_open
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, literal


async def hand_over(widget: Widget, seat: Seat, id: str) -> None:
    """Picks the persona and reports. It asks a question, so call it from a worker."""
    if seat.is_demo:
        raise InputError("The demo keeps nothing, so there is nobody to hand it to: /leave it first.")
    personas, _ = await in_thread(read_personas, seat.tars.home)
    choices = [
        (Content.assemble(("● ", each.colour), literal(each.title), literal(f"  {each.description}", MUTED)), each.name)
        for each in personas
        if each.name != seat.persona.name
    ]
    about = "It gets a copy of this, and of nothing else. Forgetting it here will not reach the copy."
    if is_locked(seat.tars.home, seat.persona.name):
        about += " The copy is encrypted only if that persona is locked too."
    name = await widget.app.push_screen_wait(Pick("Hand it to", choices, about))
    if name and await ask_to_open(widget, seat.tars, name):
        handed = await in_thread(handing.hand_over, seat.tars, seat.persona.name, id, name)
        widget.notify(f"{handed}.")
        await in_thread(lambda: seat.tars.open(name).start_working())
