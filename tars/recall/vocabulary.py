"""A vector for every word that was ever stored, so that a search for "pets" also looks for "puppy"."""

from collections.abc import Sequence
from typing import Any

from tars.memory.records import derived_id
from tars.memory.space import Space
from tars.models.encoder import Vectors
from tars.models.shelf import Shelf
from tars.recall.embedded import Embedded
from tars.recall.entries import Entry
from tars.recall.table import Table
from tars.recall.terms import plain_words
from tars.recall.vectors import index_vectors, vector_column
from tars.report import Reporter

MOST_WORDS = 12  # of a query
AKIN_WORDS = 10
WORDS_KEPT = 2000
UNRELATED = 0.4  # the cosine at which two words stop counting as akin


class Vocabulary(Table):
    CHANGES_PER_BATCH = 512

    def __init__(self, space: Space, shelf: Shelf, reporter: Reporter) -> None:
        super().__init__(space, f"vocabulary-{derived_id(shelf.embedder_name, 1)}", reporter)
        self._embedder = shelf.embedder
        self._embedded = Embedded(space.folder, space.key)
        self._asked: dict[str, Vectors] = {}  # people ask about the same things again and again

    def akin(self, words: dict[str, str]) -> dict[str, dict[str, float]]:
        """For each term, given with its word: stored terms, and from 0 to 1 how close they are."""
        asked = list(words)[:MOST_WORDS]

        def run(table: Any) -> list[dict[str, Any]]:
            search = table.search(self._query_vectors([words[term] for term in asked])).distance_type("dot")
            return list(search.nprobes(1000).select(["id", "_distance"]).limit(AKIN_WORDS).to_list())

        found: dict[str, dict[str, float]] = {term: {} for term in asked}
        for row in self._search(run) if asked else []:
            if (closeness := (1 - row["_distance"] - UNRELATED) / (1 - UNRELATED)) > 0:
                found[asked[row.get("query_index", 0)]][row["id"]] = min(closeness, 1)
        return found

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
        index_vectors(self._space, table)
