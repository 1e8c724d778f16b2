"""A chat as it is stored: the open episode, and what its replies used."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import msgspec
from msgspec.structs import replace

from tars.chat import learning
from tars.chat.deeds import Deed
from tars.chat.log import END, ChatLog, Run
from tars.dates import now
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode, Turn
from tars.models.usage import Usage

SOURCE = "chat"
# After this long a pause, the next message starts a new episode.
CHAT_GOES_COLD = timedelta(hours=6)


class StoredLog(ChatLog):
    def turns(self, count: int, before: int = END) -> list[Turn]:
        episode = self.open_episode()
        clauses = "WHERE episode = ? AND position < ? ORDER BY position DESC LIMIT ?"
        return self._space.ledger.select(Turn, clauses, episode.id, before, count)[::-1] if episode else []

    def after(self, message: Turn) -> list[Turn]:
        later = self._space.episodes.turns(message.episode, message.position + 1)
        return later[: next((at for at, turn in enumerate(later) if turn.role == "user" and turn.visible), None)]

    def add_run(self, message: Turn, run: Run) -> None:
        lists = (msgspec.json.encode(each).decode() for each in (run.tools, run.deeds))
        sql = "INSERT INTO chat_runs VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._space.ledger.rows(sql, message.id, message.episode, *msgspec.structs.astuple(run.usage), *lists)

    def runs(self, message: str) -> list[Run]:
        sql = "SELECT prompt, completion, cost, tools, deeds FROM chat_runs WHERE message = ? ORDER BY rowid"
        return [
            Run(Usage(*usage), msgspec.json.decode(tools), msgspec.json.decode(deeds, type=list[Deed]))
            for *usage, tools, deeds in self._space.ledger.rows(sql, message)
        ]

    def usage(self) -> Usage:
        episode = self.open_episode()
        sql = "SELECT total(prompt), total(completion), sum(cost) FROM chat_runs WHERE episode = ?"
        ((prompt, completion, cost),) = self._space.ledger.rows(sql, episode and episode.id)
        return Usage(int(prompt), int(completion), cost)

    def take_back(self, message: Turn, *, with_notes: bool = True) -> None:
        """What the tools wrote in answer to a message, and what was noted from it."""
        with self._space.transaction():
            notes = learning.notes_of(self._space, message.id) if with_notes else []
            learning.take_back(self._space, notes, self._deeds(message.id))
            self._space.ledger.rows("UPDATE chat_runs SET deeds = '[]' WHERE message = ?", message.id)

    def replace_message(self, old: Turn, text: str, *, is_recital: bool) -> Turn:
        """The old one is forgotten, with its replies and all that was learned from it."""
        with self._space.transaction():
            attachments = self.attachments(old)
            self.take_back(old)
            self._space.forgetting.forget(old)
            return self.add_message(text, old.speaker, attachments, is_recital=is_recital)

    def keep_out_of_search(self, message: Turn) -> None:
        with self._space.transaction():
            for turn in self._space.episodes.turns_by_id([message.id]):
                self._space.ledger.put(replace(turn, is_recital=True))
            self._space.veils.clear_layers([message.episode])

    def close(self) -> None:
        while episode := self.open_episode():
            self._space.episodes.close(episode.id)

    def reopen(self, episode: Episode) -> None:
        with self._space.transaction():
            self.close()
            self._space.episodes.reopen(episode.id)
            self._space.ledger.rows("INSERT OR REPLACE INTO meta VALUES ('chat_reopened', ?)", now().isoformat())

    def open_episode(self) -> Episode | None:
        return self._space.episodes.latest_open(SOURCE)

    def _append(self, turns: Sequence[NewTurn]) -> list[Turn]:
        with self._space.transaction():
            return self._space.episodes.append((self._warm_episode() or self._new_episode()).id, turns)

    def _answer(self, question: Turn, reply: NewTurn) -> None:
        with self._space.transaction():
            for replaced in self.replies(question):
                self._space.forgetting.forget(replaced)
            self._space.episodes.append(question.episode, [reply])
            self._space.strength.renew(reply.cites)
        if any("/" in cite for cite in reply.cites):  # another persona may have purged those while it was written
            for lender in self._recall.spaces()[1:]:
                self._space.purging.honour(lender)

    def _warm_episode(self) -> Episode | None:
        times = [turn.time for turn in self.turns(1)]
        if times and (reopened := self._space.ledger.value("SELECT value FROM meta WHERE key = 'chat_reopened'")):
            times.append(datetime.fromisoformat(reopened))
        return self.open_episode() if times and now() - max(times) < CHAT_GOES_COLD else None

    def _new_episode(self) -> Episode:
        self.close()
        return self._space.episodes.start("chat", source=SOURCE)
