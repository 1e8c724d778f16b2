"""Opening a SQLite file, through SQLCipher if there is a key."""

import sqlite3
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from tars import hurry
from tars.encryption import SALT_BYTES, Key
from tars.errors import DamagedError, StoreError

SECONDS_TO_WAIT_FOR_A_WRITER = 300  # the first sync or the import of a large persona is one write
SECONDS_TO_WAIT_IN_A_HURRY = 3.5

_PLAIN_OPENING = b"SQLite format 3\0"
_ADVICE = {
    "disk is full": "make room, and try again",
    "disk I/O error": "see whether the disk is full or failing, and try again",
    "readonly": "it is read-only, so make its folder and files writable",
    "unable to open": "see whether its folder is read-only or the disk is full",
}


def seconds_to_wait() -> float:
    return SECONDS_TO_WAIT_IN_A_HURRY if hurry.is_on() else SECONDS_TO_WAIT_FOR_A_WRITER


def driver(is_encrypted: bool) -> Any:
    """The two modules work alike, but each has its own errors and rows."""
    return import_module("sqlcipher3") if is_encrypted else sqlite3


def connect(path: Path, key: Key | None) -> sqlite3.Connection:
    """It commits each statement unless told to begin, and any thread may use it."""
    with suppress(OSError):  # SQLite would make it readable by all; and it says what is wrong with the path
        path.touch(mode=0o600, exist_ok=False)
    module = driver(key is not None)
    db: sqlite3.Connection = module.connect(
        path, timeout=seconds_to_wait(), isolation_level=None, check_same_thread=False
    )
    db.row_factory = module.Row
    # Its log would go to standard error, and a large sort to a temporary file.
    encrypted = ("cipher_log_level = NONE", f"key = {key.for_sqlcipher()}", "temp_store = MEMORY") if key else ()
    try:
        # The default rollback journal leaves no old pages beside the file; EXTRA outlasts a power cut.
        # On macOS that takes fullfsync, since a plain fsync stops at the drive's cache.
        for setting in (*encrypted, "synchronous = EXTRA", "fullfsync = ON", "secure_delete = ON", "foreign_keys = ON"):
            db.execute(f"PRAGMA {setting}")
    except BaseException:
        db.close()
        raise
    return db


def key_for(path: Path, passphrase: str | None) -> Key | None:
    """The one that this file would have, whenever and wherever it was locked: it begins with its salt."""
    with suppress(OSError), path.open("rb") as file:  # connecting says what is wrong
        opening = file.read(SALT_BYTES)
        if passphrase and len(opening) == SALT_BYTES and opening != _PLAIN_OPENING:
            return Key(passphrase, opening)
    return None


def peek(path: Path, key: Key | None, sql: str) -> list[dict[str, Any]]:
    """Rows from a file that is not migrated first. There are none if it is missing, damaged or too old."""
    if path.exists():
        with suppress(driver(key is not None).Error), closing(connect(path, key)) as db:
            return [dict(row) for row in db.execute(sql)]
    return []


def damage_in(path: Path, key: Key | None) -> str:
    """What is wrong with a ledger's file, if anything. It reads every page."""
    if not path.exists():
        return "it is missing"
    try:
        with closing(connect(path, key)) as db:
            verdict = db.execute("PRAGMA quick_check(1)").fetchone()[0]
            is_empty = not db.execute("PRAGMA user_version").fetchone()[0]
    except driver(key is not None).Error as error:
        if not is_damage(error):
            raise explained(path, error) from error
        return str(error)
    return "it is empty" if is_empty else "" if verdict == "ok" else verdict.splitlines()[-1]


def is_damage(error: Exception) -> bool:
    return any(sign in str(error) for sign in ("malformed", "not a database"))


def explained(ledger: Path, error: Exception) -> StoreError:
    """By its words, since SQLCipher's errors carry no code."""
    if is_damage(error):
        return damaged(ledger, str(error))
    if "readonly" in str(error) and not ledger.exists():  # SQLite's word for a file that went while it was open
        return damaged(ledger, "it is missing")
    advice = next((advice for sign, advice in _ADVICE.items() if sign in str(error)), "run `tars doctor`")
    return StoreError(f"Cannot use the ledger {ledger} ({error}): {advice}.")


def damaged(ledger: Path, how: str) -> DamagedError:
    return DamagedError(f"The ledger {ledger} is damaged ({how}): `tars doctor --fix` restores it from a backup.")
