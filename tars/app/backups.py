"""Putting a backup in the ledger's place, as every front end does it."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from tars.app.tars import Tars
from tars.encryption import Key
from tars.errors import NotFoundError, StoreError
from tars.memory.backups import BACKUPS_FOLDER, Backup, backups_in, next_path
from tars.memory.database import damage_in, key_for, peek
from tars.memory.erasure import Tombstone
from tars.memory.folder import LOCKED_FILE, alone, flush, guarded, is_locked, key_of
from tars.memory.migrations import check_known
from tars.memory.space import LEDGER_FILE, Space
from tars.recall.storage import INDEX_FOLDER


class Restored(Struct, frozen=True):
    backup: Backup
    replaced: str | None  # where the ledger that was there is now

    def __str__(self) -> str:
        kept = f" The ledger that it replaced is {self.replaced}." if self.replaced else ""
        return f"Restored the backup of {self.backup.time:%Y-%m-%d %H:%M}.{kept}"


def choose(tars: Tars, name: str, which: str | None = None) -> Backup:
    """By its number or its file's name; by default the newest that is whole, and that no restore set aside."""
    folder = tars.home.space(tars.persona(name).name)
    backups, passphrase = backups_in(folder), _passphrase(tars, folder)
    hint = "" if passphrase else f" If it was locked, first run `tars persona lock {name}` with that passphrase."
    if which is None:
        whole = (each for each in backups if each.reason != "replaced" and not _damage(each, passphrase))
        if backup := next(whole, None):
            return backup
        raise NotFoundError(f"{folder / BACKUPS_FOLDER} has no whole backup: put a copy of the ledger there.{hint}")
    for backup in backups:
        if Path(which).name == Path(backup.path).name or (backup.number and which.lstrip("0") == str(backup.number)):
            if damage := _damage(backup, passphrase):
                raise StoreError(f"{backup.path} is damaged ({damage}): choose another from `tars backup list`.{hint}")
            return backup
    raise NotFoundError(f"{name} has no backup {which!r}: `tars backup list` shows their numbers.")


def damaged_backups(tars: Tars, name: str) -> list[Path]:
    """It reads them all."""
    passphrase = _passphrase(tars, folder := tars.home.space(name))
    return [Path(each.path) for each in backups_in(folder) if _damage(each, passphrase)]


def restore(tars: Tars, name: str, backup: Backup) -> Restored:
    """The ledger that it replaces is kept among the backups, and what was purged stays purged."""
    folder = tars.home.space(name)
    with suppress(StoreError):  # this finishes a purge that was cut short, unless the ledger is damaged
        tars.open(name)
    passphrase = _passphrase(tars, folder)
    with tars.released(name), alone(folder), guarded():
        key, bench = key_of(folder, passphrase), folder / BACKUPS_FOLDER / "restoring.part"
        for row in peek(folder / LEDGER_FILE, key, "PRAGMA user_version"):
            check_known(folder / LEDGER_FILE, row["user_version"])
        try:
            ready = _prepared(folder, Path(backup.path), bench / name, key, passphrase)
            shutil.rmtree(folder / INDEX_FOLDER, ignore_errors=True)  # its rows may be newer than its cursor
            replaced = _set_aside(folder, key)
            ready.replace(folder / LEDGER_FILE)
            flush(folder)
        finally:
            shutil.rmtree(bench, ignore_errors=True)
    return Restored(backup, replaced)


def _prepared(folder: Path, backup: Path, bench: Path, key: Key | None, passphrase: str | None) -> Path:
    """A copy of the backup in today's format, with every purge applied that any other file knows of."""
    from tars.privacy.locking import copy_database

    shutil.rmtree(bench, ignore_errors=True)
    bench.mkdir(mode=0o700, parents=True)
    (ready := bench / LEDGER_FILE).touch(mode=0o600)
    if key:
        copy_database(backup, ready, key_for(backup, passphrase), key)
        shutil.copyfile(folder / LOCKED_FILE, bench / LOCKED_FILE)
    else:
        shutil.copyfile(backup, ready)
    witnesses = {Path(each.path): key_for(Path(each.path), passphrase) for each in backups_in(folder)}
    witnesses[folder / LEDGER_FILE] = key
    purged = {row["id"]: row for each in witnesses.items() for row in peek(*each, "SELECT * FROM tombstones")}
    with closing(Space(bench, passphrase=passphrase)) as space:
        space.purging.apply(msgspec.convert(list(purged.values()), list[Tombstone]))
        if unswept := space.purging.unswept():
            space.ledger.rows("VACUUM")
            # Sweeping again would take the replaced ledger with the other backups.
            if not peek(folder / LEDGER_FILE, key, "SELECT seq FROM unswept"):
                space.purging.mark_swept(max(unswept))
    flush(ready)
    return ready


def _set_aside(folder: Path, key: Key | None) -> str | None:
    """A copy, so that a crash leaves one ledger or the other in place."""
    ledger, kept = folder / LEDGER_FILE, next_path(folder, "replaced")
    if damage_in(ledger, key):  # locking could not convert it as a database
        kept = kept.with_suffix(".damaged")
    with suppress(FileNotFoundError):  # or SQLite would apply it to the next ledger
        Path(f"{ledger}-journal").replace(f"{kept}-journal")
    if not ledger.exists():
        return None
    draft = Path(shutil.copy(ledger, kept.with_name("fresh.part")))
    flush(draft)
    flush(draft.replace(kept).parent)
    return str(kept)


def _damage(backup: Backup, passphrase: str | None) -> str:
    return damage_in(Path(backup.path), key_for(Path(backup.path), passphrase))


def _passphrase(tars: Tars, folder: Path) -> str | None:
    return tars.passphrases.require(folder) if is_locked(folder) else None
