"""The open chat's turns, and what each reply drew on, used and wrote. It is either stored or off the record."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec import Struct

from tars.chat import learning
from tars.chat.deeds import Deed
from tars.chat.shapes import Attachment, Exchange, Learned, Reply
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_LABEL, MAX_TURN
from tars.memory.records import Turn
from tars.memory.space import Space
from tars.models.usage import Usage
from tars.recall.entries import load
from tars.recall.hits import Hit, hit_of
from tars.recall.search import Recall

HISTORY_TURNS = 40
# The `ref` of an attached file's turn. It follows its message as a recital, which is never searched or noted.
ATTACHED = "attachment"
END = 2**62  # a position after every turn


class Run(Struct, frozen=True):
    """One attempt to answer a message with a model."""

    usage: Usage
    tools: list[str]
    deeds: list[Deed]


class ChatLog(ABC):
    def __init__(self, space: Space, recall: Recall) -> None:
        self._space = space
        self._recall = recall

    def add_message(
        self, text: str, speaker: str, attachments: Sequence[Attachment] = (), *, is_recital: bool = False
    ) -> Turn:
        """One that only asks for a recital is like one: it is kept for the chat, and never searched or noted."""
        files = [
            NewTurn(each.text, each.name[:MAX_LABEL], "assistant", ref=ATTACHED, is_recital=True)
            for each in attachments
        ]
        return self._append([NewTurn(text, speaker, "user", is_recital=is_recital), *files])[0]

    def add_reply(self, question: Turn, reply: Reply, speaker: str, quotes: Sequence[str]) -> None:
        """It takes the place of an earlier one. `quotes` are the ids of what it repeats, to be forgotten with."""
        if not reply.answer:
            return
        turn = NewTurn(
            reply.answer[:MAX_TURN],
            speaker,
            "assistant",
            quotes=[question.id, *(each.id for each in self.after(question) if each.ref == ATTACHED), *quotes],
            cites=[f"{hit.persona}/{hit.id}".removeprefix(f"{self._space.name}/") for hit in reply.citations],
            is_recital=not reply.is_markdown,
        )
        self._answer(question, turn)

    def history(self, count: int = HISTORY_TURNS, before: int = END) -> list[tuple[Turn, list[Hit]]]:
        return self._with_sources(self.turns(count, before))

    def exchanges(self, count: int, before: int = END) -> list[Exchange]:
        found: list[Exchange] = []
        while len(found) < count and (turns := self._from_a_message(2 * count, before)):
            found, before = self._paired(turns) + found, turns[0].position
        return found[-count:]

    def last_message(self) -> Turn | None:
        before = END
        while turns := self.turns(HISTORY_TURNS, before):
            if message := next((turn for turn in reversed(turns) if turn.role == "user" and turn.visible), None):
                return message
            before = turns[0].position
        return None

    def attachments(self, message: Turn) -> list[Attachment]:
        files = [turn for turn in self.after(message) if turn.ref == ATTACHED and turn.visible]
        return [Attachment(turn.speaker, turn.visible) for turn in files]

    def replies(self, message: Turn) -> list[Turn]:
        return [turn for turn in self.after(message) if turn.ref != ATTACHED and turn.visible]

    def has_said(self, words: str) -> bool:
        return any(words in turn.visible for turn in self.turns(HISTORY_TURNS) if turn.role == "assistant")

    def learned(self, message: str) -> list[Learned]:
        return learning.learned(self._space, learning.notes_of(self._space, message), self._deeds(message))

    @abstractmethod
    def turns(self, count: int, before: int = END) -> list[Turn]:
        """The last of those before a position, oldest first."""

    @abstractmethod
    def after(self, message: Turn) -> list[Turn]:
        """Its attachments and replies."""

    @abstractmethod
    def add_run(self, message: Turn, run: Run) -> None: ...

    @abstractmethod
    def runs(self, message: str) -> list[Run]: ...

    @abstractmethod
    def usage(self) -> Usage: ...

    @abstractmethod
    def replace_message(self, old: Turn, text: str, *, is_recital: bool) -> Turn: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _append(self, turns: Sequence[NewTurn]) -> list[Turn]: ...

    @abstractmethod
    def _answer(self, question: Turn, reply: NewTurn) -> None: ...

    def _deeds(self, message: str) -> list[Deed]:
        return [deed for run in self.runs(message) for deed in run.deeds]

    def _from_a_message(self, count: int, before: int) -> list[Turn]:
        """At least that many turns if there are, so that the first exchange is whole."""
        turns = self.turns(count, before)
        while turns and turns[0].role != "user" and (earlier := self.turns(1, turns[0].position)):
            turns = earlier + turns
        return turns

    def _with_sources(self, turns: Sequence[Turn]) -> list[tuple[Turn, list[Hit]]]:
        spaces = {space.name: space for space in self._recall.spaces()}
        shown = []
        for turn in turns:
            cites = [(name or self._space.name, id) for name, _, id in (cite.rpartition("/") for cite in turn.cites)]
            hits = [hit_of(record, name) for name, id in cites if name in spaces for record in load(spaces[name], [id])]
            # Forgetting in another persona's ledger cannot reach this one, so it is honoured here.
            if turn.visible and all(hit.status != "forgotten" for hit in hits):
                shown.append((turn, hits))
        return shown

    def _paired(self, turns: Sequence[Turn]) -> list[Exchange]:
        exchanges: list[Exchange] = []
        for turn, hits in self._with_sources(turns):
            if turn.role == "user" or not exchanges or exchanges[-1].answer:
                exchanges.append(Exchange(id=turn.id, position=turn.position, time=turn.time))
            last = exchanges[-1]
            if turn.role == "user":
                runs = self.runs(turn.id)
                last.question, last.learned = turn.visible, self.learned(turn.id)
                last.usage, last.tools = sum((run.usage for run in runs), Usage()), runs[-1].tools if runs else []
            elif turn.ref == ATTACHED:
                last.attachments.append(Attachment(turn.speaker, turn.visible))
            else:
                last.answer, last.is_markdown, last.citations = turn.visible, not turn.is_recital, hits
        return exchanges
