"""A chat with one persona. Every message is stored before anything else is done with it."""

import threading
from collections.abc import Callable
from contextlib import closing

from msgspec.structs import replace

from tars.chat import plain
from tars.chat.log import HISTORY_TURNS, ChatLog, Reply
from tars.chat.missing import Gap, gap_asked_about
from tars.chat.prompt import build_prompt
from tars.config import Config
from tars.dates import now
from tars.errors import InputError, TarsError
from tars.extract.claims import claims_in
from tars.extract.worker import Worker
from tars.memory.records import Memory, Turn
from tars.memory.space import Space
from tars.models.llm import Llm, without_reasoning
from tars.personas import Persona
from tars.recall.hits import Hit, Recalled, hit_of
from tars.recall.profile import profile
from tars.recall.query import read_query
from tars.recall.search import Recall
from tars.recall.terms import content_terms
from tars.text import is_question, printable, sentences
from tars.tools.catching_up import Missed, missed, missed_text

SECONDS_TO_WAIT_FOR_NOTES = 10
RECENT_FACTS = 20


class Chat:
    """Its methods block, so a screen calls them from a thread."""

    def __init__(
        self,
        persona: Persona,
        space: Space,
        recall: Recall,
        worker: Worker,
        llm: Llm,
        config: Config,
        patience: float | None,
    ) -> None:
        self._persona = persona
        self._space = space
        self._recall = recall
        self._worker = worker
        self._llm = llm
        self._config = config
        self._patience = patience
        self._log = ChatLog(space, recall)

    def ask(
        self, text: str, on_text: Callable[[str], None] | None = None, cancel: threading.Event | None = None
    ) -> Reply:
        """Store a message and answer it. A model's reply also arrives in fragments through `on_text`."""
        is_recital = bool(gap_asked_about(text, self._recall.spaces()))
        return self._answer(
            self._log.add_message(text, self._config.user.speaker, is_recital=is_recital), on_text, cancel
        )

    def retry(self, on_text: Callable[[str], None] | None = None, cancel: threading.Event | None = None) -> Reply:
        """Answer the last message, after a failure left it without a reply."""
        last = self._log.last_turns(1)
        if not last or last[0].role != "user" or not last[0].visible:
            raise InputError("There is no unanswered message to retry.")
        return self._answer(last[0], on_text, cancel)

    def clear(self) -> None:
        """End this episode. It stays in memory, and the next message starts another."""
        self._log.close()

    def history(self, count: int = HISTORY_TURNS) -> list[tuple[Turn, list[Hit]]]:
        """The latest turns of the open episode, each with its sources. Show `turn.visible`, a recital as plain text."""
        return self._log.history(count)

    def _answer(self, turn: Turn, on_text: Callable[[str], None] | None, cancel: threading.Event | None) -> Reply:
        gap = gap_asked_about(turn.visible, self._recall.spaces())
        if not self._llm.chat_model:
            return self._recap(turn, gap) if gap else self._answer_plainly(turn)
        history = [each for each, _ in self.history() if each.id != turn.id]
        recalled = Recalled([], "", self._missed(gap)[1]) if gap else self._search(turn)
        standing = [hit_of(memory, self._space.name) for memory in profile(self._space, self._config.user)]
        prompt = build_prompt(
            self._persona,
            self._config.user.name,
            turn.visible,
            profile=standing,
            reminders=self._space.reminders.due(),
            recalled=recalled.cited,
            history=history,
            is_recap=bool(gap),
            budget=self._config.recall.budget,
            window=self._llm.prompt_tokens,
        )
        received = ""
        try:
            with closing(self._llm.stream(prompt.messages)) as fragments:
                for fragment in fragments:
                    if cancel and cancel.is_set():
                        break
                    received += fragment
                    if on_text and fragment:
                        on_text(printable(fragment))
        except TarsError as error:
            self._worker.await_notes(turn.episode, 0)  # a command ends here, and the local notes need no model
            raise type(error)(f"{error} Your message is kept.") from error
        answer = printable(without_reasoning(received))
        words = set(content_terms(answer))
        quotes = [id for id, text in prompt.shown.items() if words.intersection(content_terms(text))]
        if answer and not (cancel and cancel.is_set()) and any(claims_in(turn.visible)):
            self._worker.await_notes(turn.episode, SECONDS_TO_WAIT_FOR_NOTES)
            for action, question in self._closings(turn).items():
                answer += f"\n\n{question}"
                quotes.append(action)
                if on_text:
                    on_text(f"\n\n{question}")
        reply = Reply(answer, prompt.cited, is_markdown=True, note=recalled.note)
        self._log.add_reply(turn, reply, self._persona.title, quotes)
        return reply

    def _recap(self, turn: Turn, gap: Gap) -> Reply:
        found, hits = self._missed(gap)
        reply = Reply(missed_text(found, self._config.user, turn.visible), hits)
        self._log.add_reply(turn, reply, self._persona.title, [hit.id for hit in hits])
        return reply

    def _missed(self, gap: Gap) -> tuple[Missed, list[Hit]]:
        found = missed(gap.space, gap.meeting.id, gap.minutes, self._config.user)
        hits = [hit_of(note, gap.space.name) for note in found.notes]
        asked, gist = (
            [replace(hit_of(turn, gap.space.name), text=turn.current, status="active") for turn in turns]
            for turns in (found.asked, found.gist)
        )
        return found, [*asked, *hits, *gist]

    def _closings(self, turn: Turn) -> dict[str, str]:
        """For each action that the message says is done, by its id, the question whether to close it."""
        return {
            each.action: plain.closing(each, self._space.memories.require(each.action), self._persona.name, turn.text)
            for each in self._space.closings.open()
            if each.turn == turn.id
        }

    def _answer_plainly(self, turn: Turn) -> Reply:
        text = turn.visible
        asks = any(is_question(text[start:end]) for start, end in sentences(text))
        is_read = self._worker.await_notes(
            turn.episode, 0 if asks and len(sentences(text)) == 1 else SECONDS_TO_WAIT_FOR_NOTES
        )
        learned = [memory for memory in self._space.memories.drawn_from([turn.id]) if memory.status == "active"]
        parts = [plain.noted(learned, text)] if learned else []
        closings = self._closings(turn)
        parts += closings.values()
        hits: list[Hit] = []
        note = ""
        if plain.asks_about_user(text):
            hits = [hit_of(memory, self._space.name) for memory in self._about_user()]
            parts.append(plain.quoted(hits, "user", text))
        elif asks or not parts:
            query = read_query(text, [], now().date())
            recalled = self._search(turn)
            hits, note = plain.worth_quoting(recalled.cited, is_listing=query.is_listing), recalled.note
            # A few bare words, such as "locker number", are a search. A longer statement is not.
            if not asks and not query.is_listing and len(query.terms) > 3:
                hits = []
            if hits or (asks and not learned):
                parts.append(plain.quoted(hits, str(query.kind) if query.is_listing else "found", text))
        if not parts:
            parts = [plain.say("kept" if is_read else "pending", text)]
        hint = plain.say("hint", text)
        if not learned and not closings and not hits and not self._log.has_said(hint):
            parts.append(hint)
        due = [each for each in self._space.reminders.due() if not self._log.has_said(plain.reminder(each, text))]
        parts += [plain.reminder(each, text) for each in due]
        quotes = [memory.id for memory in learned] + [hit.id for hit in hits] + [each.id for each in due]
        quotes += closings
        reply = Reply("\n\n".join(parts), hits, note=note)
        self._log.add_reply(turn, reply, self._persona.title, quotes)
        return reply

    def _about_user(self) -> list[Memory]:
        """The profile, then what else they have lately said of themselves."""
        user = self._config.user
        own = [
            memory
            for memory in self._space.memories.recent(kinds=("fact", "preference"), limit=RECENT_FACTS)
            if memory.subject == "self" and (not memory.speaker or user.is_called(memory.speaker))
        ]
        return list({memory.id: memory for memory in (*profile(self._space, user), *own)}.values())

    def _search(self, turn: Turn) -> Recalled:
        # The message has just been stored, and it or a note of it would be its own best match.
        fresh = [
            each.id
            for each in self._space.memories.drawn_from([turn.id])
            if each.time >= turn.time and not each.confirmations
        ]
        return self._recall.search(turn.visible, without=[turn.id, turn.episode, *fresh], patience=self._patience)
