"""The homes that releases wrote, each a zip with what it holds recorded beside it. `scripts.keep_home` makes one."""

import contextlib
import io
import json
import zipfile
from pathlib import Path

import msgspec

from tars.cli.commands import app
from tars.memory.tables import RECORDS

KEPT = Path(__file__).with_name("kept")
PASSPHRASE = "correct hörse"


def names():
    return sorted(path.stem for path in KEPT.glob("*.zip"))


def complete():
    """All but the first release's, which could not yet lock, purge, keep sound, export a persona or sync."""
    return names()[1:]


def unpack(name, folder):
    """Gives `folder` a `home` and any exports of it, and returns what they should hold."""
    with zipfile.ZipFile(KEPT / f"{name}.zip") as archive:
        archive.extractall(folder)
    return json.loads((KEPT / f"{name}.json").read_text(encoding="utf-8"))


def records_of(space):
    """By table and id, in plain JSON."""
    tables = {table: space.ledger.select(shape, "ORDER BY rowid") for table, shape in RECORDS.items()}
    plain = {table: {each.id: each for each in records} for table, records in tables.items() if records}
    return json.loads(msgspec.json.encode(plain))


def run(*arguments):
    """What a command prints with --json, run in this process."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        app([*map(str, arguments), "--json"], standalone_mode=False)
    return json.loads(printed.getvalue() or "null")
