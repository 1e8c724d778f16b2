"""A chat as it is stored: the open episode, its turns, and what each reply drew on."""

from datetime import timedelta

from msgspec import Struct

from tars.dates import now
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_TURN
from tars.memory.records import Episode, Turn
from tars.memory.space import Space
from tars.recall.entries import load
from tars.recall.hits import Hit, hit_of
from tars.recall.search import Recall

SOURCE = "chat"
# After this long a pause, the next message starts a new episode.
CHAT_GOES_COLD = timedelta(hours=6)
HISTORY_TURNS = 40


class Reply(Struct, frozen=True):
    answer: str
    citations: list[Hit]
    # Written by a model. Otherwise it is plain text that quotes memory, and is to be shown as it is.
    is_markdown: bool = False
    note: str = ""


class ChatLog:
    def __init__(self, space: Space, recall: Recall) -> None:
        self._space = space
        self._recall = recall

    def add_message(self, text: str, speaker: str, *, is_recital: bool = False) -> Turn:
        """One that only asks for a recital is like one: it is kept for the chat, and never searched or noted."""
        with self._space.transaction():
            episode = self._warm_episode() or self._new_episode()
            return self._space.episodes.append(episode.id, [NewTurn(text, speaker, "user", is_recital=is_recital)])[0]

    def add_reply(self, question: Turn, reply: Reply, speaker: str, quotes: list[str]) -> None:
        """`quotes` are the ids of what it repeats, so that it is forgotten with any of them."""
        if not reply.answer:
            return
        turn = NewTurn(
            reply.answer[:MAX_TURN],
            speaker,
            "assistant",
            quotes=[question.id, *quotes],
            cites=[f"{hit.persona}/{hit.id}".removeprefix(f"{self._space.name}/") for hit in reply.citations],
            is_recital=not reply.is_markdown,
        )
        with self._space.transaction():
            self._space.episodes.append(question.episode, [turn])
            self._space.strength.renew(hit.id for hit in reply.citations)

    def close(self) -> None:
        if episode := self._open_episode():
            self._space.episodes.close(episode.id)

    def history(self, count: int = HISTORY_TURNS) -> list[tuple[Turn, list[Hit]]]:
        spaces = {space.name: space for space in self._recall.spaces()}
        shown = []
        for turn in self.last_turns(count):
            cites = [(name or self._space.name, id) for name, _, id in (cite.rpartition("/") for cite in turn.cites)]
            hits = [hit_of(record, name) for name, id in cites if name in spaces for record in load(spaces[name], [id])]
            # Forgetting in another persona's ledger cannot reach this one, so it is honoured here.
            if turn.visible and all(hit.status != "forgotten" for hit in hits):
                shown.append((turn, hits))
        return shown

    def has_said(self, words: str) -> bool:
        return any(words in turn.text for turn in self.last_turns(HISTORY_TURNS) if turn.role == "assistant")

    def last_turns(self, count: int) -> list[Turn]:
        episode = self._open_episode()
        return self._space.episodes.last_turns(episode.id, count) if episode else []

    def _open_episode(self) -> Episode | None:
        return self._space.episodes.latest_open(SOURCE)

    def _warm_episode(self) -> Episode | None:
        last = self.last_turns(1)
        return self._open_episode() if last and now() - last[0].time < CHAT_GOES_COLD else None

    def _new_episode(self) -> Episode:
        self.close()
        return self._space.episodes.start("chat", source=SOURCE)
