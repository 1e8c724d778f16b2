"""A chat that touches no file."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tars.chat.log import END, ChatLog, Run
from tars.dates import now
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_TURN, accept
from tars.memory.records import Turn, new_id
from tars.memory.space import Space
from tars.models.usage import Usage
from tars.recall.search import Recall


@dataclass
class OffRecord:
    """All that there is of such a chat. It is gone when its holder lets go of it."""

    turns: list[Turn] = field(default_factory=list)
    runs: dict[str, list[Run]] = field(default_factory=dict)


class OffRecordLog(ChatLog):
    def __init__(self, space: Space, recall: Recall, kept: OffRecord) -> None:
        super().__init__(space, recall)
        self._kept = kept

    def turns(self, count: int, before: int = END) -> list[Turn]:
        return self._kept.turns[:before][-count:]

    def after(self, message: Turn) -> list[Turn]:
        return self._kept.turns[message.position + 1 :]  # only ever asked of the last message

    def add_run(self, message: Turn, run: Run) -> None:
        self._kept.runs.setdefault(message.id, []).append(run)

    def runs(self, message: str) -> list[Run]:
        return self._kept.runs.get(message, [])

    def usage(self) -> Usage:
        return sum((run.usage for runs in self._kept.runs.values() for run in runs), Usage())

    def replace_message(self, old: Turn, text: str, *, is_recital: bool) -> Turn:
        text, attachments = accept(text, "The message", MAX_TURN), self.attachments(old)
        del self._kept.turns[old.position :]
        return self.add_message(text, old.speaker, attachments, is_recital=is_recital)

    def close(self) -> None:
        self._kept.turns.clear()
        self._kept.runs.clear()

    def _append(self, turns: Sequence[NewTurn]) -> list[Turn]:
        added = [
            Turn(
                id=new_id(),
                episode="",
                position=position,
                text=accept(new.text, "The message", MAX_TURN),
                time=now(),
                speaker=new.speaker,
                role=new.role,
                ref=new.ref,
                cites=tuple(new.cites),
                is_recital=new.is_recital,
            )
            for position, new in enumerate(turns, len(self._kept.turns))
        ]
        self._kept.turns += added
        return added

    def _answer(self, question: Turn, reply: NewTurn) -> None:
        for replaced in self.replies(question):
            del self._kept.turns[replaced.position :]
        self._append([reply])
