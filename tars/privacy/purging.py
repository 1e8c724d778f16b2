"""Sweeping a persona's folder of what its ledger has purged. Every step can be repeated, so a crash loses none."""

import shutil
from collections.abc import Callable, Sequence

from filelock import FileLock

from tars.audio.clips import erase_purged_audio
from tars.memory.space import LEDGER_FILE, Space
from tars.recall.index import Index

BACKUPS_FOLDER = "backups"


def sweep(space: Space, index: Index, sweep_spool: Callable[[Space, str], None]) -> None:
    """`sweep_spool` is given the id of each recording that lost words."""
    with FileLock(space.folder / "purge.lock"):
        if not (unswept := space.purging.unswept()):
            return
        space.ledger.rows("VACUUM")  # `secure_delete` may miss a copy left by moving a row between pages
        _replace_backups(space)
        index.sweep()
        for origin in _recordings(space, list(unswept.values())):
            sweep_spool(space, origin)  # first, since the kept sound is made from it
            erase_purged_audio(space, origin)
        space.purging.mark_swept(max(unswept))


def _replace_backups(space: Space) -> None:
    """One fresh copy takes the place of them all, under the latest one's name."""
    folder = space.folder / BACKUPS_FOLDER
    if not (old := list(folder.glob("*"))):
        return
    copies = [path for path in old if path.suffix == ".sqlite" and path.is_file()]
    latest = max(copies, key=lambda path: path.stat().st_mtime, default=folder / LEDGER_FILE)
    fresh = folder / "fresh.part"
    fresh.unlink(missing_ok=True)
    fresh.touch(mode=0o600)
    space.ledger.copy_to(fresh)
    for path in set(old) - {latest, fresh}:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
    fresh.replace(latest)


def _recordings(space: Space, ids: Sequence[str]) -> set[str]:
    return {turn.origin for turn in space.episodes.turns_by_id(ids)} | set(filter(space.episodes.get, ids))
