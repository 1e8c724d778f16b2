"""A vector for every word that was ever stored, so that a search for "pets" also looks for "puppy"."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tars.memory.records import derived_id
from tars.memory.space import Space
from tars.models.encoder import Vectors
from tars.models.shelf import Shelf
from tars.recall.embedded import Embedded
from tars.recall.entries import Entry
from tars.recall.table import Table
from tars.recall.terms import plain_words
from tars.recall.vectors import vector_column
from tars.report import Reporter

MOST_WORDS = 12  # of a query
AKIN_WORDS = 10
WORDS_KEPT = 2000
UNRELATED = 0.4  # the cosine at which two words stop counting as akin


class _Stored(NamedTuple):
    state: tuple[int, int]  # of the table that it was read from
    terms: list[str]
    vectors: Vectors


class Vocabulary(Table):
    CHANGES_PER_BATCH = 512

    def __init__(self, space: Space, shelf: Shelf, reporter: Reporter) -> None:
        super().__init__(space, f"vocabulary-{derived_id(shelf.embedder_name, 1)}", reporter)
        self._embedder = shelf.embedder
        self._embedded = Embedded(space.folder, space.key)
        self._asked: dict[str, Vectors] = {}  # people ask about the same things again and again
        self._stored: _Stored | None = None

    def akin(self, words: dict[str, str]) -> dict[str, dict[str, float]]:
        """For each term, given with its word: stored terms, and from 0 to 1 how close they are."""
        asked = list(words)[:MOST_WORDS]
        found: dict[str, dict[str, float]] = {term: {} for term in asked}
        for stored in self._search(lambda table: [self._read(table)]) if asked else []:
            cosines = np.array(self._query_vectors([words[term] for term in asked])) @ stored.vectors.T
            for term, closeness in zip(asked, (cosines - UNRELATED) / (1 - UNRELATED), strict=True):
                akin = np.flatnonzero(closeness > 0)
                for at in akin[np.argsort(-closeness[akin])[:AKIN_WORDS]]:
                    found[term][stored.terms[at]] = min(float(closeness[at]), 1)
        return found

    def _read(self, table: Any) -> _Stored:
        """Kept until it changes. There are few words, and a search of the table would read them all for each query."""
        state = table.version, table.count_rows()
        if not self._stored or self._stored.state != state:
            rows = table.to_arrow()
            column = rows["vector"].combine_chunks()
            vectors = column.flatten().to_numpy().reshape(-1, column.type.list_size)
            self._stored = _Stored(state, rows["id"].to_pylist(), vectors)
        return self._stored

    def _query_vectors(self, words: list[str]) -> list[Vectors]:
        known = self._asked if len(self._asked) < WORDS_KEPT else {}
        if new := [word for word in words if word not in known]:
            known.update(zip(new, self._embedder.require().embed_words(new), strict=True))
        self._asked = known
        return [known[word] for word in words]

    def _rows(self, entries: Sequence[Entry]) -> Any:
        import lancedb
        import pyarrow as pa

        words = {term: word for entry in entries for term, word in plain_words(entry.text).items()}
        if words and self.cursor().seq:
            stored = self._open().search().where(lancedb.col("id").isin(list(words))).select(["id"]).limit(len(words))
            for term in stored.to_arrow()["id"].to_pylist():
                del words[term]
        embedder = self._embedder.require()
        vectors = self._embedded.vectors(self.name, words, embedder.embed_words)
        column = vector_column(list(vectors.values()), embedder)
        return pa.table({"id": pa.array(list(vectors), pa.string()), "vector": column})

    def _maintain_index(self, table: Any) -> None:
        """It is searched in memory."""
