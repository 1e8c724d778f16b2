"""Answering a message that is in the log, with a model or without one."""

from collections.abc import Sequence

from msgspec.structs import replace

from tars.chat import dials, plain
from tars.chat.log import HISTORY_TURNS, ChatLog, Run
from tars.chat.missing import Gap, gap_asked_about
from tars.chat.prompt import OFF_RECORD_RULES, RECAP_RULES, Material
from tars.chat.rounds import Rounds
from tars.chat.shapes import Audience, Reply
from tars.chat.stored import StoredLog
from tars.chat.tooling import Tooling
from tars.dates import now
from tars.errors import TarsError
from tars.extract.actions.claims import claims_in
from tars.extract.worker import Worker
from tars.memory.records import Memory, Turn
from tars.models.llm import Llm
from tars.recall.hits import Hit, Recalled, hit_of
from tars.recall.profile import profile
from tars.recall.query import read_query
from tars.recall.terms import content_terms
from tars.text import is_question, sentences
from tars.tools.catching_up import Missed, missed, missed_text
from tars.tools.toolbox import Toolbox

SECONDS_TO_WAIT_FOR_NOTES = 10
RECENT_FACTS = 20


class Answering:
    def __init__(self, tools: Toolbox, log: ChatLog, worker: Worker, llm: Llm) -> None:
        self._tools = tools
        self._persona, self._space, self._config = tools.persona, tools.space, tools.config
        self._log = log
        self._is_stored = isinstance(log, StoredLog)
        self._worker = worker
        self._llm = llm

    def answer(self, turn: Turn, audience: Audience) -> Reply:
        gap = gap_asked_about(turn.visible, self._tools.search.spaces())
        if self._llm.chat_model:
            return self._with_model(turn, gap, audience)
        return self._recap(turn, gap) if gap else self._plainly(turn)

    def await_notes(self, turn: Turn, seconds: float = SECONDS_TO_WAIT_FOR_NOTES) -> bool:
        return self._is_stored and self._worker.await_notes(turn.episode, seconds)

    def _with_model(self, turn: Turn, gap: Gap | None, audience: Audience) -> Reply:
        recalled = Recalled([], "", self._missed(gap)[1]) if gap else self._search(turn)
        tooling = Tooling(self._tools, turn, audience, may_write=self._is_stored)
        material = self._material(turn, recalled.cited, is_recap=bool(gap))
        # The notes come first, so that a tool finds them and does not double them.
        rounds = Rounds(self._llm, material, tooling, audience, lambda: self.await_notes(turn))
        try:
            rounds.run()
        except TarsError as error:
            if not self._is_stored:
                raise
            self.await_notes(turn, 0)  # a command ends here, and the local notes need no model
            raise type(error)(f"{error} Your message is kept.") from error
        finally:
            self._log.add_run(turn, Run(rounds.usage, [use.name for use in tooling.uses], tooling.deeds))
            if isinstance(self._log, StoredLog) and _repeats(turn.text, tooling.forgotten):
                self._log.keep_out_of_search(turn)
        answer, words = rounds.answer, set(content_terms(rounds.answer))
        quotes = [id for id, text in (rounds.shown | tooling.shown).items() if words.intersection(content_terms(text))]
        cited = {id: hit for id, hit in tooling.hits.items() if id in quotes and not _is_from(hit, turn, tooling)}
        if answer and not audience.has_left and any(claims_in(turn.visible)):
            self.await_notes(turn)
            for action, question in self._closings(turn).items():
                answer += f"\n\n{question}"
                quotes.append(action)
                audience.tell(f"\n\n{question}")
        note = rounds.note or recalled.note
        sources = [] if tooling.forgotten else list((cited | rounds.cited).values())  # one may be forgotten now
        reply = Reply(answer, sources, is_markdown=True, note=note, usage=rounds.usage, tools=tuple(tooling.uses))
        if _repeats(answer, tooling.forgotten):
            self._log.add_reply(turn, Reply(plain.say("forgotten", turn.text), []), self._persona.title, [])
        else:
            self._log.add_reply(turn, reply, self._persona.title, quotes)
        return reply

    def _material(self, turn: Turn, recalled: Sequence[Hit], *, is_recap: bool) -> Material:
        return Material(
            persona=self._persona,
            user_name=self._config.user.name,
            question=turn.visible,
            attachments=self._log.attachments(turn),
            profile=[hit_of(memory, self._space.name) for memory in profile(self._space, self._config.user)],
            reminders=self._space.reminders.due(),
            recalled=recalled,
            history=self._talk_before(turn),
            budget=self._config.recall.budget,
            rules=[RECAP_RULES] * is_recap + [OFF_RECORD_RULES] * (not self._is_stored),
        )

    def _talk_before(self, message: Turn) -> list[Turn]:
        """Setting a dial or having something forgotten is no part of the talk, and neither is the reply to that."""
        talk, is_order = [], False
        for turn, _ in self._log.history(HISTORY_TURNS, message.position):
            if turn.role == "user":
                is_order = turn.is_recital and not gap_asked_about(turn.visible, self._tools.search.spaces())
            if not is_order:
                talk.append(turn)
        return talk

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

    def _plainly(self, turn: Turn) -> Reply:
        text = turn.visible
        asks = any(is_question(text[start:end]) for start, end in sentences(text))
        is_read = self.await_notes(turn, 0 if asks and len(sentences(text)) == 1 else SECONDS_TO_WAIT_FOR_NOTES)
        learned = [memory for memory in self._space.memories.drawn_from([turn.id]) if memory.status == "active"]
        parts = [plain.noted(learned, text)] if learned else []
        closings = self._closings(turn)
        parts += closings.values()
        hits: list[Hit] = []
        note = ""
        if self._log.attachments(turn):
            parts.append(plain.say("attached", text))
        elif plain.asks_about_user(text):
            hits = [hit_of(memory, self._space.name) for memory in self._about_user()]
            parts.append(plain.quoted(hits, "user", text))
        elif asks or not parts:
            query = read_query(text, [], now().date())
            recalled, most = self._search(turn), dials.most_quotes(self._persona)
            hits, note = plain.worth_quoting(recalled.cited, most, is_listing=query.is_listing), recalled.note
            # A few bare words, such as "locker number", are a search. A longer statement is not.
            if not asks and not query.is_listing and len(query.terms) > 3:
                hits = []
            if hits or (asks and not learned):
                parts.append(plain.quoted(hits, str(query.kind) if query.is_listing else "found", text))
        if not parts:
            parts = [plain.say("kept" if is_read else "pending" if self._is_stored else "unkept", text)]
        hint = plain.say("hint", text)
        if not (learned or closings or hits or dials.is_terse(self._persona) or self._log.has_said(hint)):
            parts.append(hint)
        due = [each for each in self._space.reminders.due() if not self._log.has_said(plain.reminder(each, text))]
        parts += [plain.reminder(each, text) for each in due]
        quotes = [memory.id for memory in learned] + [hit.id for hit in hits] + [each.id for each in due]
        reply = Reply("\n\n".join(parts), hits, note=note)
        self._log.add_reply(turn, reply, self._persona.title, [*quotes, *closings])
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
        # The message has just been stored, and it, a note of it or an earlier reply would be its own best match.
        fresh = [
            each.id
            for each in self._space.memories.drawn_from([turn.id])
            if each.time >= turn.time and not each.confirmations
        ]
        without = [turn.id, turn.episode, *fresh, *(each.id for each in self._log.replies(turn))]
        return self._tools.search.search(turn.visible, without=without, patience=self._tools.patience)


def _repeats(text: str, other: str) -> bool:
    return bool(other) and not set(content_terms(text)).isdisjoint(content_terms(other))


def _is_from(hit: Hit, turn: Turn, tooling: Tooling) -> bool:
    """Whether it was learned in this very exchange, and so is no source of it."""
    return turn.id in hit.evidence or any(deed.id == hit.id for deed in tooling.deeds)
