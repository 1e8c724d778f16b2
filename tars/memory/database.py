"""Opening a SQLite file, through SQLCipher if there is a key."""

import sqlite3
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from tars import hurry
from tars.encryption import Key

SECONDS_TO_WAIT_FOR_A_WRITER = 60
SECONDS_TO_WAIT_IN_A_HURRY = 3.5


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
        for setting in (*encrypted, "synchronous = EXTRA", "secure_delete = ON", "foreign_keys = ON"):
            db.execute(f"PRAGMA {setting}")
    except BaseException:
        db.close()
        raise
    return db
