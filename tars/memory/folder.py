"""A persona's folder as a whole: whether it is locked, who has it open, and replacing it in one step."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tars.encryption import SEAL_BYTES, Key, is_sealed, salt_of
from tars.errors import InUseError, LockedError, StoreError

if TYPE_CHECKING:
    from sqlite3 import Connection

# Marks a folder as locked. It is nothing, sealed: that gives the salt, and tells whether a passphrase is right.
LOCKED_FILE = "locked"
SECONDS_TO_WAIT_FOR_LOCKING = 30
SECONDS_TO_WAIT_FOR_OTHERS = 2


def is_locked(folder: Path) -> bool:
    # For a moment in `replacing`, the new folder is the true one and has not yet taken the name.
    is_between = _beside(folder, "old").exists() and _beside(folder, "new").exists()
    return ((_beside(folder, "new") if is_between else folder) / LOCKED_FILE).exists()


def key_of(folder: Path, passphrase: str | None) -> Key | None:
    """None if it is not locked."""
    if not (marker := folder / LOCKED_FILE).exists():
        return None
    if not passphrase or passphrase.isspace():
        raise LockedError(
            f"The persona {folder.name} is locked: give its passphrase in $TARS_PASSPHRASE, or keep it in the keyring "
            f"with `tars persona lock {folder.name} --keyring`."
        )
    with guarded():
        sealed = marker.read_bytes()
    if len(sealed) < SEAL_BYTES:
        raise StoreError(f"{marker} is cut short: delete it, then run `tars persona lock {folder.name}` as before.")
    if not is_sealed(sealed):
        raise StoreError(f"{marker} is damaged or from a newer TARS: restore it from a copy, or upgrade.")
    key = Key(passphrase, salt_of(sealed))
    try:
        key.unseal(sealed)
    except LockedError as error:
        raise LockedError(f"The persona {folder.name} is locked, and that passphrase is wrong: try again.") from error
    return key


def shared(folder: Path) -> AbstractContextManager[object]:
    """Held by everyone who has the folder open."""
    if folder.is_dir() and not _beside(folder, "lock").exists() and not os.access(folder.parent, os.W_OK):
        return nullcontext()  # a read-only copy, which nobody can lock or delete either
    busy = f"The persona {folder.name} is being locked, unlocked or deleted: try again in a moment."
    return closing(_hold(folder, ("BEGIN", "SELECT * FROM sqlite_master"), SECONDS_TO_WAIT_FOR_LOCKING, busy))


def alone(folder: Path) -> AbstractContextManager[object]:
    """Have the folder to oneself. Nobody can open it meanwhile, and it may be removed."""
    busy = (
        f"The persona {folder.name} is open elsewhere: quit the TUI, `tars serve`, `tars listen` or the assistant's "
        "`tars mcp` that uses or reads it, then try again."
    )
    return closing(_hold(folder, ("BEGIN EXCLUSIVE",), SECONDS_TO_WAIT_FOR_OTHERS, busy))


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder to fill, which then takes this one's place. For use while `alone`.

    The first rename decides: `_recover` undoes what stopped before it, and finishes what stopped after it.
    """
    new = _beside(folder, "new")
    try:
        with guarded():
            new.mkdir(mode=0o700)
            yield new
            for path in (*new.rglob("*"), new):
                flush(path)
            folder.resolve().rename(_beside(folder, "old"))
    finally:
        _recover(folder)


def refuse_newer(spaces: Path) -> None:
    """Before anything is written there. A locked ledger is checked when it is opened."""
    for path in spaces.glob("[!.]*/ledger.sqlite"):
        import sqlite3

        from tars.memory.migrations import check_known

        if not is_locked(path.parent):
            address = f"{path.absolute().as_uri()}?immutable=1"  # takes no lock, and applies no journal
            with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as db:
                check_known(path, db.execute("PRAGMA user_version").fetchone()[0])


def recover_all(spaces: Path) -> None:
    """Finish or undo what a crash left in any folder there, unless it is still going on. Needs no passphrase."""
    for name in {path.name.split(".")[1] for path in (*spaces.glob(".*.new"), *spaces.glob(".*.old"))}:
        with suppress(InUseError):
            _hold(spaces / name, ("BEGIN EXCLUSIVE",), 0, "").close()


def _recover(folder: Path) -> None:
    """Several processes may do this at once."""
    new, old = _beside(folder, "new"), _beside(folder, "old")
    if old.exists():
        with guarded():
            with suppress(FileNotFoundError):
                new.rename(folder.resolve())
            flush(old.parent)
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
        if leftover.exists():
            raise StoreError(f"Cannot remove {leftover}, a leftover copy of {folder.name}'s memory: delete it.")


def _hold(folder: Path, statements: tuple[str, ...], seconds: float, busy: str) -> "Connection":
    """An open transaction on an empty database is a shared or sole lock on every system, and dies with its process."""
    import sqlite3

    path = _beside(folder, "lock")
    with guarded():
        for each in (folder.parent.parent, folder.parent):  # the home and its spaces
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = None
    try:
        lock = sqlite3.connect(path, timeout=seconds, isolation_level=None, check_same_thread=False)
        for statement in ("PRAGMA journal_mode = OFF", *statements):
            lock.execute(statement).fetchall()
        _recover(folder)
    except BaseException as error:
        if lock:
            lock.close()
        if not isinstance(error, sqlite3.Error):
            raise
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InUseError(busy) from error
        raise StoreError(f"Cannot use {path} ({error}): see whether the disk is read-only or full.") from error
    return lock


def _beside(folder: Path, ending: str) -> Path:
    real = folder.resolve()
    return real.with_name(f".{real.name}.{ending}")


def flush(path: Path) -> None:
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder, and journals its entries itself
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def guarded() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot use {error.filename or 'the disk'}: {error.strerror}.") from error
