"""What can be done to the record that is chosen in the browser."""

from typing import Any, ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType

from tars.memory.records import KINDS, Episode, Memory
from tars.memory.undoing import undoably
from tars.text import clip, one_line
from tars.tools.lines import as_of_today
from tars.tools.looking import Found
from tars.tools.specs import NONE, Revise
from tars.tui.background import attempt, in_thread
from tars.tui.clipboard import copy
from tars.tui.dialogs import Confirm, Pick
from tars.tui.exporting import copy_notes
from tars.tui.memory.rows import gist
from tars.tui.page import SOURCE, Page
from tars.tui.theme import KEY, kind_label, literal

# The search box takes the letters while it has the focus, and the footer then shows an action's other key.
RECORD_KEYS = [
    Binding("e", "change('text')", "Edit", tooltip="Reword it", id="memory.edit"),
    Binding("k", "change('kind')", "Change its kind", show=False, id="memory.kind"),
    Binding("t", "change('tags')", "Change its tags", show=False, id="memory.tags"),
    Binding("w", "change('date')", "Change its date, or when it is due", show=False, id="memory.date"),
    Binding("p", "pin", "Pin it so that it never fades, or unpin", show=False, id="memory.pin"),
    Binding("n", "comment", "Add a comment", show=False, id="memory.comment"),
    Binding("c", "copy", "Copy it", show=False, id="memory.copy"),
    Binding("h", "hand", "Hand it to another persona", show=False, id="memory.hand"),
    Binding("d,ctrl+f", "forget", "Forget", tooltip="Forget it; that can be undone", id="memory.forget"),
    Binding("r,ctrl+r", "restore", "Restore", tooltip="Bring it back, as current", id="memory.restore"),
    Binding("X", "purge", "Purge it: erase it for good", show=False, id="memory.purge"),
]


class Editing(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        *RECORD_KEYS,
        Binding("m", "menu", "More", tooltip="All that can be done to it", id="memory.menu"),
    ]

    @property
    def chosen(self) -> Found | None:
        raise NotImplementedError

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        found = self.chosen
        own = found.record if found and found.is_own else None
        is_kept = own is not None and own.status != "forgotten"
        match action:
            case "change" | "pin" | "comment":
                return is_kept and isinstance(own, Memory)
            case "forget":
                return is_kept
            case "restore":
                is_past = isinstance(own, Memory) and as_of_today(own).status != "active"
                return own is not None and (is_past or not is_kept)
            case "hand":
                return is_kept and isinstance(own, Memory | Episode) and not self.seat.is_demo
            case "purge":
                return own is not None
            case "copy":
                return is_kept or bool(found and not found.is_own)
            case "menu":
                return found is not None
        return super().check_action(action, parameters)

    @attempt()
    async def action_menu(self) -> None:
        ids = {binding.id for binding in RECORD_KEYS}
        usable = {each.binding.id: each.binding for each in reversed(self.active_bindings.values())}
        choices = [
            (literal(f"{self.app.get_key_display(key):3}", KEY) + literal(key.tooltip or key.description), key.action)
            for id, key in reversed(usable.items())
            if id in ids
        ]
        found = self.chosen
        action = await self.app.push_screen_wait(Pick(_name(found), choices)) if found else None
        if action and found and self.chosen and self.chosen.id == found.id:
            await self.run_action(action)

    @attempt()
    async def action_change(self, field: str) -> None:
        if not self.chosen or not isinstance(memory := self.chosen.record, Memory):
            return
        when = "Such as 2026-06-15, “Friday” or “last Tuesday”."
        if field == "text":
            await self.ask_and_save("Edit", lambda text: self._edit(memory, text=text), memory.text)
        elif field == "kind":
            kinds = [(kind_label(kind), kind) for kind in KINDS]
            if kind := await self.app.push_screen_wait(Pick("Kind", kinds, f"It is now: {memory.kind}")):
                await self._edit(memory, kind=kind)
        elif field == "tags":

            async def retag(tags: str) -> None:
                await self._edit(memory, tags=tuple(tag.strip(" #") for tag in (tags or NONE).split(",")))

            await self.ask_and_save("Tags", retag, ", ".join(memory.tags), "With commas between them.", or_nothing=True)
        elif memory.kind == "action":
            about = f"{when} “{NONE}” clears it."
            await self.ask_and_save("Due", lambda day: self._edit(memory, due=day), str(memory.due or ""), about)
        else:
            await self.ask_and_save("Date", lambda day: self._edit(memory, date=day), str(memory.date), when)

    @attempt()
    async def action_pin(self) -> None:
        if self.chosen and isinstance(memory := self.chosen.record, Memory):
            await self._edit(memory, "Unpinned" if memory.pinned else "Pinned", pinned=not memory.pinned)

    @attempt()
    async def action_comment(self) -> None:
        if not (found := self.chosen):
            return

        async def save(text: str) -> None:
            comment = await in_thread(lambda: self.space.comments.add(found.id, text, source=SOURCE))
            self.offer_undo("Comment added", lambda: self.space.forgetting.mark(comment, "forgotten"))

        await self.ask_and_save("Comment", save, about=_name(found))

    @attempt()
    async def action_copy(self) -> None:
        if found := self.chosen:
            if isinstance(found.record, Episode) and found.is_own:
                await copy_notes(self, self.seat, found.id)
            else:
                copy(self, gist(found.record))
            self.flash("Copied")

    @attempt()
    async def action_hand(self) -> None:
        from tars.tui.personas.handing import hand_over

        if found := self.chosen:
            await hand_over(self, self.seat, found.id)

    @attempt()
    async def action_forget(self) -> None:
        if found := self.chosen:
            await self.forget(found.id)

    @attempt()
    async def action_restore(self) -> None:
        if not (found := self.chosen):
            return
        if isinstance(record := found.record, Memory) and record.status != "forgotten":
            await self._edit(record, "Restored", status="active")
        else:
            await in_thread(lambda: self.tools.restore(record.id))
            self.offer_undo("Restored", lambda: self.space.forgetting.forget(self.space.find(record.id)))

    @attempt()
    async def action_purge(self) -> None:
        if not (found := self.chosen):
            return
        companion = await in_thread(self.seat.companion)
        plan = await in_thread(companion.purge, found.id, dry_run=True)
        about = f"“{_name(found)}”\nThis erases {plan} from every file. It cannot be undone."
        if await self.app.push_screen_wait(Confirm("Purge this for good?", "Purge", about)):
            self._undoable.clear()  # they hold earlier words
            self.flash("Purging…")
            try:
                purged = await in_thread(companion.purge, found.id)
            finally:
                self.flash("")
            self.flash(f"Purged {purged}")

    async def _edit(self, memory: Memory, done: str = "Changed", **fields: Any) -> None:
        call = replace(Revise(memory.id), **fields)
        undo = await in_thread(
            lambda: undoably(self.space, [memory.id], lambda: self.tools.revise(call), source=SOURCE)
        )
        self.offer_undo(done, undo)


def _name(found: Found) -> str:
    return clip(one_line(gist(found.record)), 16)
