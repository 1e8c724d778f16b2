"""A meeting's notes, and going over them: keep, fix, add and drop."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType

from tars.app.meetings import add_note
from tars.memory.records import KINDS, Memory
from tars.tools.specs import NONE, Revise
from tars.tui.actions import key_of, with_keys
from tars.tui.background import attempt, in_thread
from tars.tui.hanging import Hanging
from tars.tui.page import Page
from tars.tui.records import Records
from tars.tui.theme import MUTED, kind_label, literal, note_text

FIRST = ("decision", "action", "question", "blocker")
LAST_KEPT = "That was the last · {notes.add} adds what was missed · {meeting.copy} copies the notes"
ORDER = (*FIRST, *(kind for kind in KINDS if kind not in FIRST))


class Notes(Records[Memory]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "keep", "Keep", tooltip="It is right: on to the next", id="notes.keep"),
        Binding("e", "fix", "Fix", tooltip="Reword it", id="notes.fix"),
        Binding("a", "add", "Add", tooltip="Add a note that was missed", id="notes.add"),
        Binding("delete,d", "drop", "Drop", key_display="d", tooltip="It is no note", id="notes.drop"),
        Binding("o", "change('owner')", "Change an action's owner", show=False, id="notes.owner"),
        Binding("w", "change('due')", "Change when an action is due", show=False, id="notes.due"),
    ]

    def __init__(self, page: Page, episode_id: str) -> None:
        super().__init__(_row, "Notes", id="notes")
        self._page = page
        self._episode_id = episode_id

    def show_notes(self, notes: Sequence[Memory]) -> None:
        """One that was changed within the meeting shows only in its final form."""
        own = {note.id for note in notes}
        standing = [note for note in notes if note.status != "archived" and note.superseded_by not in own]
        self.show(sorted(standing, key=lambda note: ORDER.index(note.kind)))
        kept = sum(bool(note.confirmations) for note in standing)
        count = len(standing) or f"none: {key_of('notes.add')} adds one"
        self.border_title = literal(f" Notes · {count}{f' · {kept} kept' * bool(kept)} ")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "change":
            return bool(self.chosen and self.chosen.kind == "action")
        return bool(self.chosen) or action not in ("keep", "fix", "drop")

    @attempt()
    async def action_keep(self) -> None:
        if note := self.chosen:
            if note == self.records[-1]:
                self._page.flash(with_keys(LAST_KEPT))
            else:
                self.action_cursor_down()
            if note.status == "active":
                await self._page.revise(Revise(note.id, status="confirmed"))

    @attempt()
    async def action_fix(self) -> None:
        if note := self.chosen:
            await self._page.ask_and_save("Fix the note", partial(self._revise, note, "text"), note.text)

    @attempt()
    async def action_change(self, field: str) -> None:
        if note := self.chosen:
            now = str(getattr(note, field) or "")
            await self._page.ask_and_save(field.title(), partial(self._revise, note, field), now, or_nothing=True)

    @attempt()
    async def action_add(self) -> None:
        seat = self._page.seat

        async def add(text: str) -> None:
            await in_thread(lambda: add_note(seat.tars, seat.companion(), self._episode_id, text))

        about = "Such as “Ana will send the quote by Friday” or “Decision: we launch in May”."
        await self._page.ask_and_save("Add a note", add, about=about)

    @attempt()
    async def action_drop(self) -> None:
        """Archived, since forgetting it would also take its words out of the transcript."""
        if note := self.chosen:
            await self._page.revise(Revise(note.id, status="archived"))
            self._page.offer_undo("Dropped", lambda: self._page.tools.revise(Revise(note.id, status="active")))

    async def _revise(self, note: Memory, field: str, value: str) -> None:
        await self._page.revise(replace(Revise(note.id), **{field: value or NONE}))


def _row(note: Memory) -> Hanging:
    state = {"done": " · done", "superseded": " · since replaced"}.get(note.status, "")
    kept = literal("✓ ", "$text-success") if note.confirmations else literal("· ", MUTED)
    return Hanging((kept + kind_label(note.kind, 8) + " ", note_text(note) + literal(state, MUTED)))
