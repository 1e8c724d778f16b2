"""Encrypting a persona's folder, and decrypting it. A whole new folder is made, and then takes the old one's place."""

from contextlib import closing
from pathlib import Path

from tars.encryption import Key, is_sealed
from tars.errors import LockedError, StoreError
from tars.memory.database import connect, driver, key_for
from tars.memory.folder import LOCKED_FILE, alone, key_of, replacing
from tars.memory.migrations import check_known
from tars.memory.space import LEDGER_FILE
from tars.memory.tape import open_tape
from tars.recall.embedded import VECTORS_FILE, Embedded
from tars.recall.storage import INDEX_FOLDER

# The index is made again, and the rest belongs to processes that have ended. Opening a database applies its journal.
LEFT_BEHIND = (INDEX_FOLDER, VECTORS_FILE, LOCKED_FILE)
SUFFIXES_LEFT_BEHIND = (".lock", ".part", ".sqlite-journal")
BYTES_IN_A_PIECE = 64 * 1024


def lock(folder: Path, passphrase: str) -> bool:
    """False if it was locked already, with this passphrase."""
    key = Key(passphrase)
    with alone(folder):
        if key_of(folder, passphrase):
            return False
        folder.mkdir(mode=0o700, exist_ok=True)
        old = key_for(folder / LEDGER_FILE, passphrase)  # it has one if only the file that says so was lost
        with replacing(folder) as new:
            _copy_folder(folder, new, old, key, passphrase, skipped=LEFT_BEHIND)
            Embedded(new, key).take_from(folder)
            _created(new / LOCKED_FILE).write_bytes(key.seal(b""))
    return True


def unlock(folder: Path, passphrase: str) -> bool:
    """False if it was not locked."""
    with alone(folder):
        if not (key := key_of(folder, passphrase)):
            return False
        with replacing(folder) as new:
            _copy_folder(folder, new, key, None, passphrase, skipped=LEFT_BEHIND)
    return True


def _copy_folder(
    source: Path, target: Path, old: Key | None, new: Key | None, passphrase: str, skipped: tuple[str, ...] = ()
) -> None:
    for path in sorted(source.iterdir()):
        if path.is_symlink():
            raise StoreError(f"{path} is a link, and TARS changes nothing outside the persona: move the files here.")
        if path.name in skipped or path.suffix in SUFFIXES_LEFT_BEHIND:
            continue
        copy = target / path.name
        if path.is_dir():
            copy.mkdir(mode=0o700)
            _copy_folder(path, copy, old, new, passphrase)
        elif path.suffix == ".sqlite":  # a backup may have been brought from elsewhere
            copy_database(path, _created(copy), key_for(path, passphrase), new)
        else:
            (_copy_tape if path.suffix == ".pcm" else _copy_file)(path, _created(copy), old, new)


def copy_database(source: Path, target: Path, old: Key | None, new: Key | None) -> None:
    """The ledger, or a backup of it."""
    sqlcipher = driver(True)
    try:
        with closing(sqlcipher.connect(target, isolation_level=None)) as db:
            db.execute("PRAGMA cipher_log_level = NONE")
            if new:
                db.execute(f"PRAGMA key = {new.for_sqlcipher()}")
            db.execute("PRAGMA temp_store = MEMORY")
            db.execute(f"ATTACH ? AS source KEY {old.for_sqlcipher() if old else repr('')}", (str(source),))
            version = db.execute("PRAGMA source.user_version").fetchone()[0]
            check_known(source, version)
            db.execute("BEGIN")
            db.execute("SELECT sqlcipher_export('main', 'source')").fetchall()
            db.execute(f"PRAGMA user_version = {version}")
            db.execute("COMMIT")
        # The original is about to go, so the copy is first opened as it will be from now on.
        with closing(connect(target, new)) as copy:
            verdict = copy.execute("PRAGMA quick_check").fetchone()[0]
    except (sqlcipher.Error, driver(False).Error) as error:
        verdict = str(error)
    if verdict != "ok":
        raise StoreError(f"Cannot copy {source} ({verdict}), so nothing was changed: check it and the free space.")


def _copy_tape(source: Path, target: Path, old: Key | None, new: Key | None) -> None:
    """Sound in the spool."""
    tape, copy = open_tape(source, old), open_tape(target, new)
    for start in range(0, tape.size(), BYTES_IN_A_PIECE):
        copy.append(tape.read(start, BYTES_IN_A_PIECE))


def _copy_file(source: Path, target: Path, old: Key | None, new: Key | None) -> None:
    content = source.read_bytes()
    try:
        # One that is not sealed was put there by hand.
        content = old.unseal(content) if old and is_sealed(content) else content
    except LockedError as error:
        raise StoreError(f"{source} is damaged, so nothing was changed: move it away and try again.") from error
    target.write_bytes(new.seal(content) if new else content)


def _created(path: Path) -> Path:
    path.touch(mode=0o600)
    return path
