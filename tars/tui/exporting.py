"""Taking an episode out of TARS, to a file or the clipboard."""

from pathlib import Path

from textual.widget import Widget

from tars.errors import InputError
from tars.exporters.formats import WRITERS, export_episode
from tars.files import write_text
from tars.tui.background import in_thread
from tars.tui.clipboard import copy
from tars.tui.dialogs import Confirm
from tars.tui.seat import Seat


async def copy_notes(widget: Widget, seat: Seat, episode_id: str) -> None:
    copy(widget, await in_thread(_written, seat, episode_id, "md"))


async def export_to_file(widget: Widget, seat: Seat, episode_id: str, place: str) -> str:
    """Says what was done. It may ask a question, so call it from a worker."""
    path = Path(place).expanduser().absolute()
    if (format := path.suffix[1:].lower()) not in WRITERS:
        raise InputError(f"Give a file name that ends in {', '.join(f'.{each}' for each in WRITERS)}.")
    if path.exists() and not await widget.app.push_screen_wait(Confirm("Replace this file?", "Replace", str(path))):
        return "Nothing was written"
    await in_thread(lambda: write_text(path, _written(seat, episode_id, format)))
    return f"Wrote {path}"


def _written(seat: Seat, episode_id: str, format: str) -> str:
    space = seat.companion().space
    return export_episode(space, space.episodes.require(episode_id), format)
