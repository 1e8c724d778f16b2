"""A chat with one persona. Every message is stored before anything else is done with it."""

import threading
from collections.abc import Callable, Sequence

from tars.chat import past
from tars.chat.answering import Answering
from tars.chat.dials import dial_set_by
from tars.chat.log import END, HISTORY_TURNS
from tars.chat.missing import gap_asked_about
from tars.chat.off_record import OffRecord, OffRecordLog
from tars.chat.shapes import Attachment, Audience, Exchange, Learned, Opening, PastChat, Reply, ToolUse
from tars.chat.stored import StoredLog
from tars.errors import InputError
from tars.extract.worker import Worker
from tars.memory.records import Turn
from tars.models.llm import Llm
from tars.models.usage import Usage
from tars.recall.hits import Hit
from tars.tools.toolbox import Toolbox

OnText = Callable[[str], None] | None
OnTool = Callable[[ToolUse], None] | None
Confirm = Callable[[str], bool] | None


class Chat:
    """Its methods block, so a screen calls them from a thread. It keeps no state, so it is made anew for each use."""

    def __init__(
        self,
        tools: Toolbox,
        worker: Worker,
        llm: Llm,
        set_dial: Callable[[str, int], None],
        off_record: OffRecord | None = None,
    ) -> None:
        self._tools = tools
        self._set_dial = set_dial
        space, recall = tools.space, tools.search
        self._log = OffRecordLog(space, recall, off_record) if off_record else StoredLog(space, recall)
        self._answering = Answering(tools, self._log, worker, llm)

    def ask(
        self,
        text: str,
        on_text: OnText = None,
        cancel: threading.Event | None = None,
        *,
        on_tool: OnTool = None,
        confirm: Confirm = None,
        attachments: Sequence[Attachment] = (),
    ) -> Reply:
        """Store a message and answer it. A model's reply also arrives in fragments through `on_text`.

        `confirm` is asked before a tool forgets or hides anything. Without it, the answer is no.
        """
        speaker = self._tools.config.user.speaker
        message = self._log.add_message(text, speaker, attachments, is_recital=self._is_command(text))
        return self._answer(message, Audience(on_text, cancel, on_tool, confirm))

    def retry(
        self,
        on_text: OnText = None,
        cancel: threading.Event | None = None,
        *,
        on_tool: OnTool = None,
        confirm: Confirm = None,
    ) -> Reply:
        """Answer the last message again. What tools wrote for it is taken back, and the new reply replaces the old."""
        message = self._last_message("retry")
        if isinstance(self._log, StoredLog):
            self._log.take_back(message, with_notes=False)
        return self._answer(message, Audience(on_text, cancel, on_tool, confirm))

    def edit(
        self,
        text: str,
        on_text: OnText = None,
        cancel: threading.Event | None = None,
        *,
        on_tool: OnTool = None,
        confirm: Confirm = None,
    ) -> Reply:
        """Replace the last message, keeping its attachments. It is forgotten, with its reply and what was learned."""
        message = self._log.replace_message(self._last_message("edit"), text, is_recital=self._is_command(text))
        return self._answer(message, Audience(on_text, cancel, on_tool, confirm))

    def undo(self) -> list[Learned]:
        """Take back what the last message taught. Forgetting a note also hides its words, and the reply to them."""
        message = self._last_message("undo")
        self._answering.await_notes(message)
        learned = self._log.learned(message.id)
        if not learned or not isinstance(self._log, StoredLog):
            raise InputError("Nothing was learned from the last message, so there is nothing to undo.")
        self._log.take_back(message)
        return learned

    def clear(self) -> None:
        """End this episode. It stays in memory, and the next message starts another."""
        self._log.close()

    def exchanges(self, count: int = HISTORY_TURNS // 2, before: int | None = None) -> list[Exchange]:
        """The latest of the open chat, oldest first; or those before an exchange's position. Fewer means no more."""
        return self._log.exchanges(count, END if before is None else before)

    def history(self, count: int = HISTORY_TURNS, before: int | None = None) -> list[tuple[Turn, list[Hit]]]:
        """The same as bare turns, each with its sources. Show `turn.visible`, a recital as plain text."""
        return self._log.history(count, END if before is None else before)

    def usage(self) -> Usage:
        """The open chat's running total."""
        return self._log.usage()

    def opening(self) -> Opening:
        return past.opening(self._tools.search.spaces())

    def past(self, query: str = "", limit: int = 50, offset: int = 0) -> list[PastChat]:
        return past.past_chats(self._tools, query, limit, offset)

    def reopen(self, id: str) -> None:
        """Make a past chat the open one, so that the next message continues it."""
        if not isinstance(self._log, StoredLog):
            raise InputError("A past chat cannot be continued off the record: go back on the record first.")
        self._log.reopen(past.find_chat(self._tools.space, id))

    def _is_command(self, text: str) -> bool:
        """Whether it is only an order to TARS, and tells nothing."""
        if dial_set_by(text) and not isinstance(self._log, StoredLog):
            raise InputError("Off the record nothing is saved, not even a dial: go back on the record to set it.")
        return bool(dial_set_by(text) or gap_asked_about(text, self._tools.search.spaces()))

    def _answer(self, message: Turn, audience: Audience) -> Reply:
        if not (setting := dial_set_by(message.visible)):
            return self._answering.answer(message, audience)
        self._set_dial(*setting)
        reply = Reply(f"{setting[0].capitalize()} is now at {setting[1]}%.", [])
        self._log.add_reply(message, reply, self._tools.persona.title, [])
        return reply

    def _last_message(self, purpose: str) -> Turn:
        if message := self._log.last_message():
            return message
        raise InputError(f"There is no message to {purpose} in this chat.")
