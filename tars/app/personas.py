"""Copying and deleting personas, memory and all."""

import shutil
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from tars import personas
from tars.app import tokens
from tars.app.exports import whole_persona
from tars.app.locking import forget_passphrase
from tars.app.tars import Tars
from tars.dates import now
from tars.errors import ConfigError, InputError, InUseError, StoreError
from tars.exporters.persona import export_persona
from tars.files import read_toml, write_text
from tars.home import Home
from tars.importers.persona import read_export
from tars.memory.folder import alone, flush, is_locked
from tars.memory.restoring import restore
from tars.memory.space import LEDGER_FILE
from tars.text import plural

PLAIN_EXPORT = "It is locked, but its export would not be encrypted: anyone who gets that file could read all of it."


def copy_persona(tars: Tars, name: str, new_name: str, *, with_memory: bool = False) -> Path:
    """The copy's jobs then index its memory."""
    tars.persona(name)
    snapshot = whole_persona(tars, name).snapshot if with_memory else None
    path = personas.create_persona(tars.home, new_name, like=personas.persona_text(tars.home, name))
    if snapshot:
        try:
            with closing(tars.open_space(tars.home, new_name)) as space:
                restore(space, snapshot)
        except BaseException:
            path.unlink()
            raise
    return path


def what_deleting_does(home: Home, name: str) -> str:
    """For the question that comes first."""
    personas.persona_text(home, name)
    is_built_in = personas.is_built_in(name)
    said = ["Its memory is emptied, and its character is reset." if is_built_in else "Its character and memory go."]
    folder = home.space(name)
    if sounds := [path for part in ("audio", "spool") for path in (folder / part).rglob("*") if path.is_file()]:
        said.append(f"No export holds sound, so its {plural(len(sounds), 'recording')} will be lost.")
    if readers := [] if is_built_in else list(_readers(home, name)):
        said.append(f"It is taken out of what {', '.join(readers)} may read.")
    return " ".join(said)


def delete_persona(tars: Tars, name: str, *, export: bool | None = None) -> Path | None:
    """Returns the export that was written first. For a locked persona, `export` must say whether to write one."""
    home = tars.home
    personas.persona_text(home, name)
    folder = home.space(name)
    was_locked = is_locked(folder)
    if export is None and was_locked:
        raise InputError(f"{PLAIN_EXPORT} Add --export to write it all the same, or --no-export to keep nothing.")
    tars.release(name)
    with alone(folder):  # so that a refusal leaves no export behind
        pass
    path, exported = (None, None) if export is False else _back_up(tars, name)
    with alone(folder):
        if exported and exported != _version(folder):
            raise InUseError(f"The persona {name} was written to while it was exported, so it stays: try again.")
        if not personas.is_built_in(name):
            for reader, reads in _readers(home, name).items():
                text = personas.changed(personas.persona_text(home, reader), {"reads": reads})
                write_text(personas.own_file(home, reader), text)
        if folder.exists():
            shutil.rmtree(folder.resolve())
        folder.unlink(missing_ok=True)  # a link to it
        shutil.rmtree(home.clients(name), ignore_errors=True)
        tokens.revoke_all(home, name)
        personas.own_file(home, name).unlink(missing_ok=True)
        personas.replaced_file(home, name).unlink(missing_ok=True)
    if was_locked:
        forget_passphrase(tars, name)
    return path


def _back_up(tars: Tars, name: str) -> tuple[Path, tuple[int, int]]:
    """An export that is known to read back the same, and the version of the ledger that it is of."""
    tars.open_space(tars.home, name).close()  # opening may write
    version = _version(tars.home.space(name))
    export = whole_persona(tars, name)
    stem = f"{name}-{now():%Y-%m-%d-%H%M%S}"
    paths = (tars.home.exports / f"{stem}{f'-{number}' * bool(number)}.json" for number in count())
    path = next(path for path in paths if not path.exists())
    write_text(tars.home.exports / ".gitignore", "*\n")  # a project's home is inside its repository
    write_text(path, export_persona(export))
    flush(path.parent)  # it is about to be the only copy
    try:
        if read_export(path) != export:
            raise InputError("It differs from the memory.")
    except InputError as error:
        raise StoreError(f"The export {path} does not read back, so {name} was not deleted. {error}") from error
    return path, version


def _version(folder: Path) -> tuple[int, int]:
    status = (folder / LEDGER_FILE).stat()
    return status.st_mtime_ns, status.st_size


def _readers(home: Home, name: str) -> dict[str, list[str]]:
    """Each persona that reads this one, with the others that it reads."""
    readers = {}
    for other in personas.persona_names(home):
        if other != name and (path := personas.own_file(home, other)).exists():
            with suppress(ConfigError):
                if isinstance(reads := read_toml(path).get("reads"), list) and name in reads:
                    readers[other] = [each for each in reads if each != name]
    return readers
