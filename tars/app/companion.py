"""One persona, opened: its memory, index, recall and job worker."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tars.app import purging
from tars.chat.conversation import Chat
from tars.chat.off_record import OffRecord
from tars.errors import LockedError
from tars.extract.handlers import Extraction
from tars.extract.worker import Worker
from tars.memory.records import CHAT_MODEL
from tars.memory.space import LEDGER_FILE
from tars.personas import Persona, load_persona, persona_names, update_persona
from tars.recall.index import Index
from tars.recall.search import Recall, Source
from tars.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from tars.app.tars import Tars


class Companion:
    def __init__(self, tars: "Tars", persona: Persona) -> None:
        self._tars = tars
        self.persona = persona
        self.space = tars.open_space(tars.home, persona.name)
        self.index = Index(self.space, tars.shelf, tars.reporter)
        self.source = Source(self.space, self.index, persona.name)
        self._global = list(self._global_sources())
        self._is_working = False
        self._wire()
        purging.catch_up(tars, self, [source.space for source in self._global])

    def reconfigure(self) -> None:
        """Take up changed settings and a changed persona file. A recording or a reply goes on meanwhile."""
        self.persona = self._tars.persona(self.persona.name)
        if self._wired_for != self._tars.config:
            self._worker.stop()
            self._wire()
            if self._is_working:
                self.start_working()

    def chat(self, off_record: OffRecord | None = None) -> Chat:
        """With `off_record`, the chat is kept in that object and nothing is stored."""
        llm = self._tars.shelf.llm.for_persona(self.persona.model)
        return Chat(self.tools(CHAT_MODEL), self._worker, llm, self._set_dial, off_record)

    def tools(self, source: str, *, read_only: bool = False) -> Toolbox:
        """`source` is recorded as the writer of whatever they store."""
        tars = self._tars
        return Toolbox(self.persona, self.space, self.recall, tars.config, tars.patience, source, read_only)

    def purge(self, id: str, *, dry_run: bool = False) -> purging.Purge:
        """Erase a record for good, from every file. A dry run says what would go. Not inside a transaction."""
        return purging.purge(self._tars, self, id, dry_run=dry_run)

    def start_working(self) -> None:
        """Run jobs in the background, a crash's leftovers included, and begin to load the embedder."""
        self._tars.shelf.embedder.get(patience=0)
        self._worker.start()
        self._is_working = True

    def settle(self) -> None:
        """Run what is due and index it, then return."""
        self._worker.settle()

    def close(self) -> None:
        self._worker.stop()
        for source in (self.source, *self._global):
            source.space.close()

    def _set_dial(self, dial: str, level: int) -> None:
        update_persona(self._tars.home, self.persona.name, **{dial: level})
        self._tars.reconfigure()

    def _wire(self) -> None:
        tars = self._tars
        self._wired_for = tars.config
        self.recall = Recall(self.source, self._readable, tars.shelf.reranker, tars.config)
        extraction = Extraction(self.space, tars.shelf, tars.config.user)
        self._worker = Worker(self.space, self.index, extraction.local_jobs, extraction.model_jobs, tars.reporter)

    def _readable(self) -> list[Source]:
        names = [name for name in self.persona.reads if name != self.persona.name and self._tars.can_open(name)]
        here = [self._tars.open(name).source for name in names if (self._tars.home.space(name) / LEDGER_FILE).exists()]
        return here + self._global

    def _global_sources(self) -> Iterator[Source]:
        tars = self._tars
        if not tars.also_read:
            return
        # A project's persona files may come with a clone, so the user's own file says whom this name may read.
        reads = (
            load_persona(tars.also_read, self.persona.name).reads
            if self.persona.name in persona_names(tars.also_read)
            else ()
        )
        for name in dict.fromkeys((self.persona.name, *reads)):
            if (tars.also_read.space(name) / LEDGER_FILE).exists():
                try:
                    space = tars.open_space(tars.also_read, name, f"global {name}")
                except LockedError as error:
                    tars.reporter.warn(f"{error} Your own memory of that name is left out.")
                    continue
                yield Source(space, Index(space, tars.shelf, tars.reporter), space.name)
