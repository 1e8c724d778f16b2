"""The table of embeddings. Each embedder has its own, so vectors of two models can never mix."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tars.memory.records import derived_id
from tars.memory.space import Space
from tars.models.embedder import Embedder
from tars.models.encoder import Vectors
from tars.models.shelf import Shelf
from tars.recall.embedded import Embedded
from tars.recall.entries import Entry, Filter, to_arrow
from tars.recall.table import Table
from tars.report import Reporter
from tars.text import clip, count_tokens

# A flat search is as quick as an index up to about here.
ROWS_WORTH_AN_INDEX = 15_000
SHORT_TURN_TOKENS = 12


def passage(entry: Entry) -> str:
    """What is embedded for an entry."""
    if entry.before and count_tokens(entry.text) < SHORT_TURN_TOKENS:
        return f"{clip(entry.before, 30)} {entry.text}"
    return entry.text


class VectorTable(Table):
    CHANGES_PER_BATCH = 256

    def __init__(self, space: Space, shelf: Shelf, reporter: Reporter) -> None:
        super().__init__(space, f"vectors-{derived_id(shelf.embedder_name, 1)}", reporter)
        self._embedder = shelf.embedder
        self._embedded = Embedded(space.folder, space.key)

    def search(self, vector: Vectors, only: Filter, limit: int) -> dict[str, float]:
        """The nearest ids, each with its cosine."""

        def run(table: Any) -> list[tuple[str, float]]:
            search = table.search(vector).distance_type("l2").where(only.expression(), prefilter=True)
            # With every partition probed and the best checked exactly, the index loses nothing to a flat search.
            found = search.nprobes(1000).refine_factor(3).select(["id", "_distance"]).limit(limit).to_arrow()
            cosines = 1 - found["_distance"].to_numpy() / 2  # the distance is squared, and the vectors are of length 1
            return list(zip(found["id"].to_pylist(), cosines.tolist(), strict=True))

        return dict(self._search(run))

    def _rows(self, entries: Sequence[Entry]) -> Any:
        import pyarrow as pa

        embedder: Embedder = self._embedder.require()
        passages = {derived_id(text): text for text in map(passage, entries)}
        known = self._stored_vectors([entry.id for entry in entries])
        new = {digest: text for digest, text in passages.items() if digest not in known}
        known |= self._embedded.vectors(self.name, new, embedder.embed)
        digests = [derived_id(passage(entry)) for entry in entries]
        vectors = vector_column([known[digest] for digest in digests], embedder)
        return to_arrow(entries, digest=pa.array(digests, pa.string()), vector=vectors)

    def _stored_vectors(self, ids: list[str]) -> dict[str, Vectors]:
        """A record whose status changed and whose text did not is not embedded again."""
        import lancedb

        if not ids or not self.cursor().seq:
            return {}
        rows = (
            self._open()
            .search()
            .where(lancedb.col("id").isin(ids))
            .select(["digest", "vector"])
            .limit(len(ids))
            .to_list()
        )
        return {row["digest"]: np.array(row["vector"], np.float32) for row in rows}

    def _maintain_index(self, table: Any) -> None:
        """Not for a locked persona: each process would have to build it again, and LanceDB may use temporary files."""
        import lancedb

        if not self._space.key and not table.list_indices() and table.count_rows() >= ROWS_WORTH_AN_INDEX:
            # It ranks as the dot product does, in half the time.
            table.create_index("vector", config=lancedb.index.IvfSq(distance_type="l2"))


def vector_column(vectors: Sequence[Vectors], embedder: Embedder) -> Any:
    import pyarrow as pa

    width = len(vectors[0] if len(vectors) else embedder.embed_query("width"))
    return pa.FixedSizeListArray.from_arrays(np.array(vectors, np.float32).reshape(-1), width)
