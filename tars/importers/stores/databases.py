"""Another program's SQLite file. It is read from a copy, since even a reader writes beside a database in WAL mode."""

import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tars.importers.stores.found import Entry, damaged
from tars.importers.stores.reading import guarded

Row = dict[str, Any]

_COMPANIONS = ("-wal", "-shm", "-journal")
_MOST_JUMPS = 48  # over damaged pages, each twice as far


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def files_of(path: Path) -> list[Path]:
    """What a store that is this database claims."""
    return [path, *(path.with_name(path.name + ending) for ending in _COMPANIONS)]


def tables_of(path: Path) -> dict[str, set[str]]:
    """Each table's columns, to recognise a database by. Empty for any other file."""
    if not is_database(path):
        return {}
    # With no log beside it, all is in the file, and `immutable` reads that in place.
    is_whole = not any(each.exists() for each in files_of(path)[1:])
    with _connected(f"{path.resolve().as_uri()}?immutable=1") if is_whole else opened(path) as database:
        return database.tables()


@contextmanager
def opened(path: Path) -> Iterator["Database"]:
    with TemporaryDirectory(prefix="tars-") as folder:
        copy, source = Path(folder, "copy"), path.resolve()
        shutil.copyfile(source, copy)
        for ending in ("-wal", "-journal"):
            if (log := source.with_name(source.name + ending)).is_file() and not log.is_symlink():
                shutil.copyfile(log, f"{copy}{ending}")
        with _connected(copy.as_uri()) as database:
            yield database


@contextmanager
def _connected(uri: str) -> Iterator["Database"]:
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        connection.text_factory = lambda stored: stored.decode(errors="replace")
        with suppress(sqlite3.Error):  # without it, SQLite refuses the whole of a file that was cut short
            connection.execute("PRAGMA writable_schema = ON")
        yield Database(connection)


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def tables(self) -> dict[str, set[str]]:
        tables = {}
        plain = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'"
        with suppress(sqlite3.Error):
            for (name,) in self._connection.execute(plain):
                columns = self._connection.execute("SELECT name FROM pragma_table_info(?)", [name])
                tables[name] = {column for (column,) in columns}
        return tables

    def entries(self, table: str, read: Callable[[Row], Iterable[Entry]]) -> Iterator[Entry]:
        """What `read` makes of each row, in order. A row that it fails on, or that is damaged, is named and passed."""
        if table not in self.tables():
            return
        last, jumps = -1, 0
        while jumps < _MOST_JUMPS:
            try:
                for rowid, row in self._rows(table, last + 2**jumps - 1):
                    last, jumps = rowid, 0
                    yield from guarded(f"{table} row {rowid}", read, row)
                return
            except sqlite3.Error as error:
                if not jumps:
                    yield damaged(f"{table} after row {last}" if last >= 0 else f"the table {table}", error)
                jumps += 1

    def _rows(self, table: str, after: int) -> Iterator[tuple[int, Row]]:
        # One at a time: a cursor reads ahead, and would lose the last row before a damaged page.
        sql = f'SELECT rowid AS _rowid, * FROM "{table}" WHERE rowid > ? ORDER BY rowid LIMIT 1'
        while found := self._connection.execute(sql, [after]).fetchone():
            row = dict(found)
            after = row.pop("_rowid")
            yield after, row
