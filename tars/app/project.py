"""Giving a project a home of its own."""

from pathlib import Path

from tars.files import read_text
from tars.home import PERSONAL, PROJECT_FOLDER

# Settings and personas can be shared with the project. Memories, tokens and locks stay on this machine.
IGNORED = (*(f"/{name}" for name in PERSONAL), "*.sqlite*", "*.lock", "*.bak")


def init_project(folder: Path) -> Path:
    """Doing it again only adds the lines that its .gitignore lacks."""
    root = folder / PROJECT_FOLDER
    root.mkdir(mode=0o700, exist_ok=True)
    ignore = root / ".gitignore"
    present = read_text(ignore).splitlines() if ignore.exists() else []
    lines = [*present, *(pattern for pattern in IGNORED if pattern not in present)]
    if lines != present:
        ignore.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return root
