"""Copies of a ledger in its persona's folder: making them, and letting the old ones go."""

import re
import shutil
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout
from msgspec import Struct

from tars.dates import now
from tars.errors import InUseError
from tars.memory.database import damage_in, damaged, peek
from tars.memory.folder import flush, guarded
from tars.memory.ledger import Ledger

BACKUPS_FOLDER = "backups"
SECONDS_BETWEEN_LOOKS = 300

Reason = Literal["daily", "manual", "upgrade", "purge", "replaced"]
# A ledger that a restore replaced may hold what no other file does, so it stays until its owner deletes it.
KEPT: dict[Reason, int] = {"daily": 7, "manual": 7, "upgrade": 3, "purge": 1}

# The number gives the order, whatever the clock has done.
_NAME = re.compile(r"(\d+)-(\d{8}T\d{6})-([a-z]+)")
_TIME = "%Y%m%dT%H%M%S"


class Backup(Struct, frozen=True, order=True):
    number: int  # 0 for a file that was put there by hand
    time: datetime
    reason: str
    path: str
    bytes: int


def backups_in(persona_folder: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for path in (persona_folder / BACKUPS_FOLDER).glob("*.sqlite"):
        with suppress(FileNotFoundError):  # rotated away meanwhile
            found.append(_described(path))
    return sorted(found, reverse=True)


def next_path(persona_folder: Path, reason: Reason) -> Path:
    folder = persona_folder / BACKUPS_FOLDER
    numbers = [int(named[1]) for path in folder.glob("*") if (named := _NAME.fullmatch(path.stem))]
    return folder / f"{max(numbers, default=0) + 1:04}-{now():{_TIME}}-{reason}.sqlite"


def copying(persona_folder: Path) -> BaseFileLock:
    """Held to make a backup and to sweep after a purge, so that no copy from before a purge lands after it."""
    return FileLock(persona_folder / "purge.lock", is_singleton=True)


class Backups:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._home = ledger.path.parent
        self._folder = self._home / BACKUPS_FOLDER
        self._next_look = 0.0

    def make(self, reason: Reason) -> Backup:
        """Only a copy that was checked gets a name, so a damaged ledger never pushes out a good backup."""
        with guarded(), copying(self._home):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            draft = self._folder / "fresh.part"
            draft.unlink(missing_ok=True)
            try:
                self._ledger.copy_to(draft, gives_way=reason == "daily")
                if damage := damage_in(draft, self._ledger.key):
                    raise damaged(self._ledger.path, damage)
                flush(draft)
                path = draft.replace(next_path(self._home, reason))
            finally:
                draft.unlink(missing_ok=True)
            flush(self._folder)
            for old in [each for each in backups_in(self._home) if each.reason == reason][KEPT[reason] :]:
                Path(old.path).unlink()
            return _described(path)

    def make_daily(self) -> None:
        """If one is due. It waits for nobody, nobody waits for it, and it costs nothing to call often."""
        if time.monotonic() < self._next_look or not self._ledger.head():
            return
        self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
        with guarded(), suppress(Timeout, InUseError), copying(self._home).acquire(timeout=0):
            if self._is_due():
                self.make("daily")

    def replace_all(self) -> None:
        """One fresh copy takes the place of everything in the folder."""
        with guarded(), copying(self._home):
            if old := list(self._folder.glob("*")):
                self.make("purge")
            for path in old:
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)

    def _is_due(self) -> bool:
        latest = next((each for each in backups_in(self._home) if each.reason in ("daily", "purge")), None)
        if not latest:
            return True
        if latest.time.date() == now().date():
            return False
        # Idle days must not push out older backups with copies of the same.
        sql = "SELECT clock FROM changes ORDER BY seq DESC LIMIT 1"
        return [row["clock"] for row in peek(Path(latest.path), self._ledger.key, sql)] != self._ledger.column(sql)


def _described(path: Path) -> Backup:
    status = path.stat()
    if named := _NAME.fullmatch(path.stem):
        with suppress(ValueError):
            made = datetime.strptime(named[2], _TIME).astimezone()
            return Backup(int(named[1]), made, named[3], str(path), status.st_size)
    return Backup(0, datetime.fromtimestamp(int(status.st_mtime)).astimezone(), "other", str(path), status.st_size)
