"""A locked persona's vectors, in an encrypted file, so that each process need not embed everything again."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from tars.encryption import Key
from tars.memory.database import connect, driver
from tars.memory.ledger import LIST, as_list
from tars.models.encoder import Vectors
from tars.recall.storage import INDEX_FOLDER

VECTORS_FILE = "vectors.sqlite"


class Embedded:
    """Only a saving of time: if it cannot be used, the texts are embedded again. With no key it keeps nothing."""

    def __init__(self, folder: Path, key: Key | None) -> None:
        self._path = folder / VECTORS_FILE
        self._key = key

    def vectors(
        self, table: str, texts: Mapping[str, str], embed: Callable[[list[str]], Iterable[Vectors]]
    ) -> dict[str, Vectors]:
        """Of the texts, each under the name that the table knows it by."""
        found = self._read(table, list(texts)) if self._key and texts else {}
        if new := [name for name in texts if name not in found]:
            made = dict(zip(new, embed([texts[name] for name in new]), strict=True))
            if self._key:
                self._write(table, made.items())
            found |= made
        return found

    def take_from(self, plain_folder: Path) -> None:
        """Keep the vectors of the index on disk, which locking is about to remove."""
        for path in (plain_folder / INDEX_FOLDER).glob("*.lance"):
            if column := {"vectors": "digest", "vocabulary": "id"}.get(path.stem.partition("-")[0]):
                import lancedb

                with suppress(Exception):  # LanceDB has no error class of its own
                    table = lancedb.connect(path.parent).open_table(path.stem)
                    for rows in table.search().select([column, "vector"]).limit(None).to_batches():
                        vectors = rows["vector"].to_numpy(zero_copy_only=False)
                        self._write(path.stem, zip(rows[column].to_pylist(), vectors, strict=True))

    def keep_only(self, names: Iterable[str]) -> None:
        with suppress(driver(True).Error), self._opened() as db:
            db.execute(f"DELETE FROM vectors WHERE name NOT IN {LIST}", (as_list(names),))
            db.execute("VACUUM")
            return
        self.erase()

    def erase(self) -> None:
        for path in (self._path, self._path.with_name(f"{VECTORS_FILE}-journal")):
            path.unlink(missing_ok=True)

    def _read(self, table: str, names: Sequence[str]) -> dict[str, Vectors]:
        sql = f"SELECT name, vector FROM vectors WHERE of_table = ? AND name IN {LIST}"
        with suppress(driver(True).Error), self._opened() as db:
            rows = db.execute(sql, (table, as_list(names)))
            return {name: np.frombuffer(vector, np.float32) for name, vector in rows}
        return {}

    def _write(self, table: str, vectors: Iterable[tuple[str, Vectors]]) -> None:
        rows = ((table, name, np.asarray(vector, np.float32).tobytes()) for name, vector in vectors)
        with suppress(driver(True).Error), self._opened() as db:
            db.execute("BEGIN IMMEDIATE")
            db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
            db.execute("COMMIT")

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """For a moment only, so that another process may remove the file."""
        with closing(connect(self._path, self._key)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (of_table, name, vector, PRIMARY KEY (of_table, name))")
            yield db
