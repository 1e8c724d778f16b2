"""The full-text table. It needs no model, so text is always found by its words."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from tars.memory.space import Space
from tars.recall.entries import Entry, Filter, changed_entries, entries_for, to_arrow
from tars.recall.table import Table
from tars.report import Reporter

MOST_SKIMMED_FOR = 12  # terms
_HAVING = " UNION ALL ".join(
    f"SELECT * FROM (SELECT id FROM {table} WHERE {text} LIKE ?1 ORDER BY rowid DESC LIMIT 2000)"
    for table, text in (("memories", "text"), ("turns", "text"), ("episodes", "title || abstract"))
)
# As one row: each row is a wait for the interpreter, which the indexer is keeping busy.
_SKIM = f"SELECT json_group_array(id) FROM ({_HAVING})"


class Wanted(NamedTuple):
    exact: Sequence[str] = ()
    related: Sequence[str] = ()  # count for less
    misspelt: Sequence[str] = ()  # stand for whatever is spelled nearly like them


class Keywords(Table):
    CHANGES_PER_BATCH = 4000

    def __init__(self, space: Space, reporter: Reporter) -> None:
        # The number goes up when `terms` changes, which makes every index rebuild.
        super().__init__(space, "keywords-1", reporter)

    def search(self, wanted: Wanted, only: Filter, limit: int) -> list[str]:
        """The ids of the best matches by BM25."""
        import lancedb

        match, should = lancedb.query.MatchQuery, lancedb.query.Occur.SHOULD
        groups = [(wanted.exact, {}), (wanted.related, {"boost": 0.4})]
        groups.append((wanted.misspelt, {"boost": 0.6, "fuzziness": 2, "prefix_length": 1}))
        parts = [(should, match(" ".join(group), "words", **options)) for group, options in groups if group]

        def run(table: Any) -> list[str]:
            search = table.search(lancedb.query.BooleanQuery(parts)).where(only.expression(), prefilter=True)
            return list(search.select(["id", "_score"]).limit(limit).to_arrow()["id"].to_pylist())

        return self._search(run) if parts else []

    def scan(self, wanted: Sequence[str], only: Filter, limit: int, after: int) -> list[str]:
        """The same search, straight from the ledger, over the changes that the table has not reached."""
        matches: dict[str, set[str]] = {}
        while wanted and (changes := self._space.ledger.changes(after, self.CHANGES_PER_BATCH)):
            after = changes[-1].seq
            for entry in changed_entries(self._space, changes).values():
                if entry and only.admits(entry) and (shared := set(wanted).intersection(entry.terms)):
                    matches[entry.id] = shared
        return _best(matches, limit)

    def skim(self, wanted: Sequence[str], only: Filter, limit: int) -> list[str]:
        """Cruder than `scan`, and quick however far behind the table is: SQLite looks for each term's letters."""
        matches: dict[str, set[str]] = {}
        for term in wanted[:MOST_SKIMMED_FOR]:
            letters = term.removesuffix("i") if len(term) > 3 else term  # "happi" is the stem of "happy"
            for id in json.loads(self._space.ledger.value(_SKIM, f"%{letters}%")):
                matches.setdefault(id, set()).add(term)
        ids = _best(matches, 5 * limit)
        entries = entries_for(self._space, set(ids))
        return [id for id in ids if (entry := entries[id]) and only.admits(entry)][:limit]

    def size(self) -> int:
        return sum(self._search(lambda table: [int(table.count_rows())]))

    def _rows(self, entries: Sequence[Entry]) -> Any:
        import pyarrow as pa

        return to_arrow(entries, words=pa.array([" ".join(entry.terms) for entry in entries], pa.string()))

    def _maintain_index(self, table: Any) -> None:
        import lancedb

        if not table.list_indices():
            # The words are terms already, so LanceDB only has to split them.
            untouched = {"lower_case": False, "stem": False, "remove_stop_words": False, "ascii_folding": False}
            table.create_index(
                "words", config=lancedb.index.FTS(base_tokenizer="whitespace", max_token_length=None, **untouched)
            )


def _best(matches: dict[str, set[str]], limit: int) -> list[str]:
    """Given the terms that each record has: those with the most and the rarest."""
    counts = Counter(term for shared in matches.values() for term in shared)
    rarity = {term: math.log(1 + len(matches) / count) for term, count in counts.items()}
    return sorted(matches, key=lambda id: -sum(rarity[term] for term in matches[id]))[:limit]
