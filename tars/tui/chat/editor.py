"""Writing a draft in the user's own editor."""

import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported

from tars.app.editor import chosen_editor
from tars.errors import InputError


def edit_outside(app: App[Any], text: str) -> str:
    """The editor has the terminal until it ends. Replies and recordings go on in their threads."""
    editor = chosen_editor()
    if not editor:
        raise InputError("No editor is set: put its command in $EDITOR.")
    with tempfile.TemporaryDirectory(prefix="tars-draft-") as folder:
        path = Path(folder, "message.md")
        path.write_text(text, encoding="utf-8")
        try:
            with app.suspend():  # which takes the terminal back only if nothing is raised inside it
                problem = _run(editor, path)
        except SuspendNotSupported:
            problem = "it needs a terminal"
        if problem:
            raise InputError(f"{editor} did not edit the draft ({problem}), which is kept as it was.")
        return path.read_text(encoding="utf-8-sig", errors="replace").rstrip()


def _run(editor: str, path: Path) -> str:
    try:
        status = subprocess.call([*shlex.split(editor), path])
    except (OSError, ValueError) as error:
        return str(error)
    return f"it ended with status {status}" if status else ""
