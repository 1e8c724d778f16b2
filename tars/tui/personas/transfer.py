"""Asking where a whole persona goes to, or comes from. Call these from a worker."""

from os.path import getmtime
from pathlib import Path

from textual.widget import Widget

from tars.app.exports import Restored, import_persona, whole_persona
from tars.app.locking import is_locked
from tars.app.tars import Tars
from tars.errors import InputError
from tars.exporters.persona import export_persona
from tars.exporters.vault.folder import export_folder
from tars.exporters.vault.pages import LEFT_OUT
from tars.files import write_text
from tars.importers.persona import is_export
from tars.text import plural
from tars.tui.background import in_thread
from tars.tui.dialogs import AskText, Confirm

ABOUT_EXPORT = "A .json file holds all of its memory, what is forgotten too. With no ending, a folder of Markdown."


async def export_to_path(widget: Widget, tars: Tars, name: str) -> str:
    """Says what was done."""
    about = ABOUT_EXPORT + " It will not be encrypted." * is_locked(tars.home, name)
    if not (place := await widget.app.push_screen_wait(AskText(f"Export {name} to", f"{name}.json", about))):
        return ""
    path = Path(place).expanduser().absolute()
    if not path.suffix or path.is_dir():
        return await _export_folder(widget, tars, name, path)
    if path.exists() and not await widget.app.push_screen_wait(Confirm("Replace this file?", "Replace", str(path))):
        return "Nothing was written"
    await in_thread(lambda: write_text(path, export_persona(whole_persona(tars, name))))
    return f"Wrote {path}"


async def _export_folder(widget: Widget, tars: Tars, name: str, folder: Path) -> str:
    written = await in_thread(lambda: export_folder(tars.open(name).space, folder))
    if written.kept:
        edited = plural(len(written.kept), "edited page")
        widget.notify(f"Left {edited} alone: `tars import` on the folder takes edits up.", severity="warning")
    widget.notify(LEFT_OUT)
    return f"Wrote {plural(written.pages, 'page')} in {folder}"


async def import_from_file(widget: Widget, tars: Tars) -> Restored | None:
    """It offers the export of the persona that was deleted last."""
    latest = await in_thread(lambda: max(tars.home.exports.glob("*.json"), key=getmtime, default=""))
    asked = AskText("Import a persona from", str(latest), "It goes to the persona that it was exported from.")
    if not (place := await widget.app.push_screen_wait(asked)):
        return None
    path = Path(place).expanduser()
    if not await in_thread(is_export, path):
        raise InputError(f"{path} is not the export of a whole persona: check the path.")
    restored = await in_thread(import_persona, tars, path)
    for skipped in restored.summary.skipped:
        widget.notify(skipped.reason, severity="warning", timeout=15)
    return restored
