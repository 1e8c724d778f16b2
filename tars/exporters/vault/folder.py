"""Bringing the folder up to date. Only pages that TARS wrote are replaced or removed, and none that holds news."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tars.errors import InputError
from tars.exporters.vault.pages import Pages
from tars.exporters.vault.places import FOLDERS, INDEX_FILE
from tars.files import read_text, write_text
from tars.importers.limits import MAX_JSON_MEGABYTES
from tars.importers.vault.comparing import news_in
from tars.importers.vault.reading import is_page, read_pages
from tars.memory.space import Space


class Written(NamedTuple):
    pages: int
    changed: int
    removed: int
    kept: list[Path]  # they hold what the memory lacks, or cannot be read


def export_folder(space: Space, folder: Path) -> Written:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a whole persona in Markdown is a folder: choose another path.")
    candidates = [folder / INDEX_FILE, *(path for name in FOLDERS for path in (folder / name).rglob("*.md"))]
    own = {path for path in candidates if _is_inside(folder, path) and is_page(path)}
    found, problems = read_pages(own)
    news = ((page, news_in(space, page)) for page in found)
    ahead = {page.subject.id: page.path for page, each in news if each.absent or each.edits}
    kept = {*ahead.values(), *problems}
    texts = {folder / path: text for id, path, text in Pages(space) if id not in ahead}
    stale = own - kept - texts.keys()
    for path in texts.keys() - own:
        if not _is_inside(folder, path) or (path.exists() and not is_page(path)):
            raise InputError(f"{path} is in the way, and TARS did not write it: move it, or choose another folder.")
    # First, since some file systems take two spellings of an accent for the same name.
    for path in stale:
        path.unlink()
        with suppress(OSError):  # it is not empty
            path.parent.rmdir()
    changed = [path for path in texts.keys() - kept if path not in own or not _says(path, texts[path])]
    for path in changed:
        write_text(path, texts[path])
    return Written(len(texts), len(changed), len(stale), sorted(kept))


def _is_inside(folder: Path, path: Path) -> bool:
    """A cloned folder can hold links to anywhere."""
    return path.resolve() == folder.resolve() / path.relative_to(folder)


def _says(path: Path, text: str) -> bool:
    """Git may have changed its line endings."""
    return read_text(path, MAX_JSON_MEGABYTES).replace("\r\n", "\n") == text
