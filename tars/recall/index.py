"""One persona's LanceDB database: keywords, vectors and vocabulary, each following the ledger at its own pace."""

import shutil
import threading
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

from tars import hurry
from tars.errors import StoreError, TarsError
from tars.memory.records import derived_id
from tars.memory.space import Space
from tars.models.shelf import Shelf
from tars.recall.embedded import Embedded
from tars.recall.entries import Filter, all_entries
from tars.recall.keywords import Keywords, Wanted
from tars.recall.storage import INDEX_FOLDER, remove_all_but, writing
from tars.recall.table import Table
from tars.recall.terms import plain_words
from tars.recall.vectors import VectorTable, passage
from tars.recall.vocabulary import Vocabulary
from tars.report import Reporter

CATCH_UP_SECONDS = 1.0
CHANGES_WORTH_A_PROGRESS_BAR = 500
MOST_SCANNED_IN_A_HURRY = 1000  # changes


class Nearest(NamedTuple):
    likeness: dict[str, float]
    akin: dict[str, dict[str, float]]  # for each of the query's terms, the stored terms that mean much the same
    note: str = ""  # why there is less than there should be


class Index:
    def __init__(self, space: Space, shelf: Shelf, reporter: Reporter) -> None:
        self._space = space
        self._embedder = shelf.embedder
        self._reporter = reporter
        self.keywords = Keywords(space, reporter)
        self.vectors = VectorTable(space, shelf, reporter)
        self.vocabulary = Vocabulary(space, shelf, reporter)
        self._by_word, self._by_meaning = hurry.Errand(), hurry.Errand()

    def update(self, patience: float | None = None, stopping: threading.Event | None = None) -> None:
        """Bring it up to date; all but the keywords only if the embedder can be had within `patience` seconds."""
        self._follow(self.keywords, "Indexing words", stopping)
        for table, task in ((self.vectors, "Indexing meanings"), (self.vocabulary, "Learning vocabulary")):
            if table.behind() and self._embedder.get(patience):
                self._follow(table, task, stopping)

    def drop(self) -> None:
        """Remove it all, with what other embedders left. The next update starts again from the ledger."""
        for table in (self.keywords, self.vectors, self.vocabulary):
            table.drop()
        shutil.rmtree(self._space.folder / INDEX_FOLDER, ignore_errors=True)
        Embedded(self._space.folder, self._space.key).erase()

    def damaged(self) -> list[Table]:
        """The tables that cannot be read, or whose rows are not those of the ledger. It reads them all."""
        space = self._space
        found: list[Table] = []
        with writing(space.folder) if space.is_writable else nullcontext():
            head, expected = space.ledger.head(), sorted(entry.id for entry in all_entries(space))
            for table in (self.keywords, self.vectors, self.vocabulary):
                if reached := table.cursor().seq:
                    is_comparable = table is not self.vocabulary and reached == head == space.ledger.head()
                    if (ids := table.ids()) is None or (is_comparable and sorted(ids) != expected):
                        found.append(table)
        return found

    def sweep(self) -> None:
        """Leave nothing in its files that the ledger no longer has. Nothing else is embedded again."""
        space, tables = self._space, (self.keywords, self.vectors, self.vocabulary)
        # With the lock held throughout, no row can be written that is newer than this look at the ledger.
        with writing(space.folder):
            entries = list(all_entries(space))
            ids = {entry.id for entry in entries}
            words = {term for entry in entries for term in plain_words(entry.text)}
            if space.key:
                digests = {derived_id(passage(entry)) for entry in entries}
                Embedded(space.folder, space.key).keep_only(digests | words)
                for table in tables:
                    table.drop()
                return
            self.keywords.keep_unchanged(ids)
            self.vectors.keep_unchanged(ids)
            self.vocabulary.keep_only(words)
            remove_all_but(space.folder, [table.name for table in tables])

    def matching(self, wanted: Wanted, only: Filter, limit: int) -> list[str]:
        """Ids by keyword. Sees every write, even while the table is behind or cannot be used."""
        reached, found = 0, []
        try:
            if self._ready_words():
                before = self.keywords.cursor().seq
                found = self.keywords.search(wanted, only, limit)
                reached = min(before, self.keywords.cursor().seq)  # the search may have dropped a damaged table
        except TarsError as error:
            self._reporter.warn(str(error))
        is_far = hurry.is_on() and self._space.ledger.head() - reached > MOST_SCANNED_IN_A_HURRY
        rest = self.keywords.skim if is_far else partial(self.keywords.scan, after=reached)
        return found + rest([*wanted.exact, *wanted.related], only, limit)

    def nearest(self, text: str, words: dict[str, str], only: Filter, limit: int, patience: float | None) -> Nearest:
        """`words` maps the query's terms to their words."""
        # A client does not wait for a backlog, nor queue with a crowd to catch up. Both are left to the worker.
        is_backlog = hurry.is_on() and (
            self._by_meaning.is_crowded or self.vectors.behind() > CHANGES_WORTH_A_PROGRESS_BAR
        )
        work = partial(self._nearest, text, words, only, limit, patience, 0 if is_backlog else CATCH_UP_SECONDS)
        if not hurry.is_on():
            return work()
        if not self.keywords.is_open:  # LanceDB takes seconds to import, which can pass while the embedder is awaited
            self._by_word.run(self.keywords.size, seconds=0)
        if found := self._by_meaning.run(work):
            return found
        return _by_keyword("The search by meaning took too long.") if self._embedder.get(0) else self._unloaded()

    def _unloaded(self) -> Nearest:
        return _by_keyword(self._embedder.problem or "The embedder is still loading.")

    def _ready_words(self) -> bool:
        """Whether the keywords' table is to be searched. In a hurry it is not, until it has been opened."""
        if not hurry.is_on():
            self._catch_up_words()
            return True
        if self.keywords.behind() and not self._by_meaning.is_crowded:
            self._by_word.run(self._catch_up_words, CATCH_UP_SECONDS / 2)
        if not self.keywords.is_open:
            self._by_word.run(self.keywords.size, CATCH_UP_SECONDS / 2)
        return self.keywords.is_open

    def _catch_up_words(self) -> None:
        if self._space.key:  # it starts empty in each process, and filling it takes no longer than a scan
            self._follow(self.keywords, "Indexing words", None)
        self.keywords.catch_up(CATCH_UP_SECONDS)

    def _nearest(
        self, text: str, words: dict[str, str], only: Filter, limit: int, patience: float | None, catch_up: float
    ) -> Nearest:
        embedder = self._embedder.get(patience)
        if not embedder:
            return self._unloaded()
        try:
            if self._space.key and patience is None:
                self.update()
            self.vectors.catch_up(catch_up)
            self.vocabulary.catch_up(catch_up / 4)
            cosines = self.vectors.search(embedder.embed_query(text), only, limit)
            found = Nearest({id: embedder.likeness(each) for id, each in cosines.items()}, self.vocabulary.akin(words))
        except TarsError as error:
            return _by_keyword(str(error))
        if self.vectors.behind() > CHANGES_WORTH_A_PROGRESS_BAR:
            return found._replace(
                note="Some records have no vector yet, and are found by keyword: `tars reindex` fills them in."
            )
        return found

    def _follow(self, table: Table, task: str, stopping: threading.Event | None) -> None:
        if not (self._space.key or self._space.is_writable):
            raise StoreError(f"Cannot update the index, since {self._space.folder} is read-only.")
        total = table.behind()
        is_long = total >= CHANGES_WORTH_A_PROGRESS_BAR
        try:
            while (behind := table.behind()) and not (stopping and stopping.is_set()):
                if is_long:
                    self._reporter.progress(task, max(total - behind, 0), total)
                table.catch_up(CATCH_UP_SECONDS)
            if is_long:
                table.compact()
        finally:
            if is_long:
                self._reporter.progress(task, total, total)


def _by_keyword(why: str) -> Nearest:
    return Nearest({}, {}, f"Searched by keyword only. {why}")
