"""Taking part in a persona's chat: sending, retrying, undoing, and going to another chat."""

from collections.abc import Callable
from functools import partial

from tars.chat.shapes import Attachment, Exchange
from tars.dates import now
from tars.errors import InputError, TarsError
from tars.text import one_line, plural
from tars.tui.actions import key_of
from tars.tui.background import attempt, in_thread
from tars.tui.chat.asking import Ask, Asking
from tars.tui.chat.reading import Reader
from tars.tui.chat.view import ExchangeView
from tars.tui.chat.viewer import ChatViewer
from tars.tui.messages import ActivityChanged, Reconfigured, Refused, ReplyEnded, ReplyGrew
from tars.tui.theme import MUTED, literal


class ChatPane(ChatViewer):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        last = self._last
        match action:
            case "cancel":
                notes = (self._attachments, self._cursor.hint, self._opening, self.arrivals, self._offer)
                return self.is_replying or any(note.display for note in notes) or not self._scrollback.is_at_end
            case "sources":
                return bool(last and last.citations)
            case "copy":
                return self._cursor.text is not None or bool(last and last.answer)
            case "attach":
                return True
            case "retry" | "edit":
                return not self.is_replying and bool(last and last.question)
            case "undo":
                return not self.is_replying and bool(last and last.learned)
        return not self.is_replying

    def send(self, text: str) -> None:
        if self.is_replying:
            reason = f"Not sent, since a reply was on its way. {key_of('cancel')} twice stops one."
            self.post_message(Refused(text, reason))
            return
        reader, attachments = self._scrollback.reader, self._attachments.files
        self._start(text, attachments, lambda: partial(reader.chat().ask, text, attachments=attachments))
        self._attachments.hold([])

    def action_retry(self) -> None:
        if last := self._last:
            reader = self._scrollback.reader
            self._start(last.question, last.attachments, lambda: reader.chat().retry, replaces=last, is_retry=True)

    @attempt()
    async def action_edit(self) -> None:
        from tars.tui.dialogs import AskText

        if last := self._last:
            about = "The new one replaces it, with its reply and what was noted from it."
            text = await self.app.push_screen_wait(AskText("Change your last message", last.question, about))
            if text and (self.is_replying or not self._last or self._last.id != last.id):
                self._refuse(text, "The chat has moved on meanwhile, so this can only be sent as a new message.")
            elif text and text != last.question:
                reader = self._scrollback.reader
                self._start(text, last.attachments, lambda: partial(reader.chat().edit, text), replaces=last)

    @attempt()
    async def action_undo(self) -> None:
        undone = await in_thread(lambda: self._scrollback.reader.chat().undo())
        self.notify(f"Undone: {plural(len(undone), 'note')}.")

    @attempt()
    async def action_attach(self, place: str = "") -> None:
        try:
            await self._attachments.add(place)
        except TarsError as error:
            self._refuse(f"/attach {place}" if place else "", str(error))

    def action_cancel(self) -> None:
        """One thing a press, the nearest to hand first."""
        if self._cursor.hint.display:
            self._cursor.choose(None)
        elif self._asking:
            self._asking.press_stop()
        elif not self._scrollback.is_at_end:
            self.jump(1)
        elif self._attachments.files:
            self._attachments.hold([])
        else:
            self._dismiss_notes()

    @attempt()
    async def action_clear(self) -> None:
        await in_thread(lambda: self._scrollback.reader.chat().clear())
        await self.reload()

    def action_private(self) -> None:
        """It holds from this moment, so a message that is typed at once is not stored."""
        self._scrollback.reader = Reader(self.seat, is_private=not self.is_private)
        self.draft.set_private(self.is_private)
        self._opening.clear()
        if not self.is_private:
            self.notify("Back on the record. What was said off it is gone.")
        self.post_message(ActivityChanged())
        self._reload_soon()

    async def reopen(self, chat_id: str) -> None:
        if self.is_replying:
            raise InputError("A reply is on its way: let it end, then reopen a chat.")
        await in_thread(lambda: self._scrollback.reader.chat().reopen(chat_id))

    @attempt()
    async def _reload_soon(self) -> None:
        await self.reload()

    def _start(
        self,
        text: str,
        attachments: list[Attachment],
        prepare: Callable[[], Ask],
        *,
        replaces: Exchange | None = None,
        is_retry: bool = False,
    ) -> None:
        exchange = Exchange(id="", position=0, time=now(), question=text, attachments=attachments)
        view = ExchangeView(self.seat.persona, exchange)
        self._asking = Asking(view, self.draft, lambda so_far: self.post_message(ReplyGrew(self.seat.key, so_far)))
        self._asking.spin()
        self._cursor.choose(None)
        self._dismiss_notes()
        self._show_welcome(False)
        self.post_message(ActivityChanged())
        self._reply(self._asking, prepare, replaces is not None, is_retry)

    @attempt()
    async def _reply(self, asking: Asking, prepare: Callable[[], Ask], replaces_last: bool, is_retry: bool) -> None:
        """A failure after the message was stored is shown under it. Before that, the message is given back."""
        sent, answer, is_stored = asking.view.exchange, "", False
        problem = "The message was stopped before it was stored."
        try:
            try:
                await self._scrollback.begin(asking.view, replaces_last=replaces_last)
                reply = await asking.run(prepare, self.seat.persona.title)
                answer, ending = (reply.answer, reply.note) if reply else (asking.text, "Stopped.")
                remark = literal(ending, MUTED)
            except TarsError as error:
                problem = one_line(str(error))
                remark = literal(problem, "$text-error")
            is_stored = await self._scrollback.finish(asking.view, remark, is_retry=is_retry)
            self._announce_dial(sent.question)
        finally:
            self._asking = None
            if not (is_stored or answer or is_retry):
                self._attachments.hold([] if replaces_last else sent.attachments)
                self._refuse(sent.question, problem)
            self.post_message(ReplyEnded(self.seat.key, answer, asking.cancel.is_set()))
            self.post_message(ActivityChanged())
        await self.reload()

    def _announce_dial(self, text: str) -> None:
        from tars.chat.dials import dial_set_by

        if dial_set_by(text):
            self.post_message(Reconfigured())

    def _refuse(self, text: str, reason: str) -> None:
        """The prompt may by now be another persona's."""
        if self.parent and self.parent.display:
            self.post_message(Refused(text, reason))
        else:
            self.draft.text = "\n".join(filter(None, [text, self.draft.text]))
            self.notify(reason, severity="error")
