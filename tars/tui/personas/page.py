"""Every persona, with the character of the one that is chosen."""

from typing import TYPE_CHECKING, ClassVar, NamedTuple, cast

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from tars import personas
from tars.app.locking import is_locked
from tars.app.personas import PLAIN_EXPORT, copy_persona, delete_persona, what_deleting_does
from tars.errors import InputError
from tars.home import Home
from tars.personas import DIALS, Persona
from tars.text import one_line
from tars.tui import locking
from tars.tui.actions import key_of
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import AskText, Confirm, Notice, Pick
from tars.tui.messages import Submitted
from tars.tui.page import Page
from tars.tui.personas.controls import gauge
from tars.tui.personas.form import PersonaForm
from tars.tui.personas.transfer import export_to_path, import_from_file
from tars.tui.records import Records
from tars.tui.seat import Seat
from tars.tui.settings.saving import announce
from tars.tui.theme import MUTED, lines, literal

if TYPE_CHECKING:
    from tars.tui.app import TarsApp


class Entry(NamedTuple):
    id: str
    persona: Persona | None
    problem: str  # with its file
    is_locked: bool


class PersonasPage(Page):
    DEFAULT_CSS = """
    PersonasPage.-wide #personas { width: 64; max-width: 50%; }
    PersonasPage.-narrow #personas { height: auto; max-height: 45%; }
    PersonasPage #character Static { padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go", "Go to", priority=True, id="personas.go"),
        Binding("n", "new", "New", id="personas.new"),
        Binding("e", "edit", "Edit", id="personas.edit"),
        Binding("c", "copy", "Copy", id="personas.copy"),
        Binding("delete,d", "delete", "Delete", key_display="d", tooltip="After an export", id="personas.delete"),
        Binding("l", "lock", "Lock", tooltip="Encrypt its memory", id="personas.lock"),
        Binding("u", "unlock", "Unlock", tooltip="Decrypt its memory for good", id="personas.unlock"),
        Binding("x", "export", "Export it, as JSON or Markdown", show=False, id="personas.export"),
        Binding("i", "import", "Import a persona from a file", show=False, id="personas.import"),
    ]

    def __init__(self, seat: Seat) -> None:
        if seat.is_demo:
            raise InputError("The demo has a scratch home: /leave it to see your personas.")
        super().__init__(seat)
        self._tars = seat.tars
        self._list = Records(_row, "Each has a memory of its own", id="personas", wrap=False)
        self._character = Static()
        self._wanted = seat.persona.name  # to highlight after the next load

    def body(self) -> ComposeResult:
        yield Container(self._list, VerticalScroll(self._character, id="character", classes="pane"), classes="panes")

    async def load(self) -> None:
        self._list.show(await in_thread(_entries, self._tars.home))
        if self._list.go_to(self._wanted):
            self._wanted = ""
        self._frame.border_title = "Personas"
        self._describe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        entry = self._list.chosen
        if action in ("go", "edit", "copy"):
            return bool(entry and entry.persona)
        if action in ("lock", "unlock"):
            return bool(entry and entry.persona and entry.is_locked == (action == "unlock"))
        return super().check_action(action, parameters)

    def action_go(self) -> None:
        if (entry := self._list.chosen) and entry.persona:
            self._app.main.post_message(Submitted(f"/persona {entry.id}"))
            self.dismiss()

    @on(events.Click, "#personas")
    def _clicked(self, event: events.Click) -> None:
        """One click only chooses, so that the footer's actions can be reached by mouse."""
        if event.chain == 2:
            self.action_go()

    @attempt()
    async def action_new(self) -> None:
        if name := await self.app.push_screen_wait(PersonaForm(self._tars, self._everyone)):
            await self._changed(name, f"Added {name} · {key_of('personas.go')} goes to it")

    @attempt()
    async def action_edit(self) -> None:
        if entry := self._list.chosen:
            persona = await in_thread(self._tars.persona, entry.id)
            if await self.app.push_screen_wait(PersonaForm(self._tars, self._everyone, persona)):
                await self._changed(entry.id, "Saved")

    @attempt()
    async def action_copy(self) -> None:
        if not (entry := self._list.chosen):
            return
        asked = AskText(f"Copy {entry.id} as", f"{entry.id}-2", "Lower-case letters, digits, - and _.")
        if not (name := (await self.app.push_screen_wait(asked) or "").lower()):
            return
        personas.check_unused(self._tars.home, name)
        choices = [("Only its character", False), ("Its character and its memory", True)]
        about = "It is locked, but the copy will not be until you lock that too." * entry.is_locked
        if (with_memory := await self.app.push_screen_wait(Pick("What is copied?", choices, about))) is None:
            return
        if not with_memory or await locking.ask_to_open(self, self._tars, entry.id):
            await in_thread(copy_persona, self._tars, entry.id, name, with_memory=with_memory)
            await self._changed(name, f"Copied {entry.id} to {name}")

    @attempt()
    async def action_delete(self) -> None:
        if not (entry := self._list.chosen):
            return
        about = await in_thread(what_deleting_does, self._tars.home, entry.id)
        verb = "Reset" if personas.is_built_in(entry.id) else "Delete"
        if entry.is_locked:
            choices = [("No", None), ("Yes, after a plain export", True), ("Yes, and keep nothing", False)]
            asked = Pick[bool | None](f"{verb} {entry.id}?", choices, f"{about} {PLAIN_EXPORT}")
            export = await self.app.push_screen_wait(asked)
        else:
            about += " An export is written first, which brings it back."
            export = await self.app.push_screen_wait(Confirm(f"{verb} {entry.id}?", verb, about)) or None
        if export is None or (export and not await locking.ask_to_open(self, self._tars, entry.id)):
            return
        await self._app.main.put_away(entry.id)
        self.flash("Exporting" * export)
        try:
            path = await in_thread(delete_persona, self._tars, entry.id, export=export)
        finally:
            await self._changed(entry.id, "")
        way_back = f"To bring it back, press {key_of('personas.import')} here, or give that file to `tars import`."
        kept = f"Its export is\n{path}\n\n{way_back}"
        title = f"{entry.id} is {'reset' if verb == 'Reset' else 'deleted'}"
        self.app.push_screen(Notice(title, kept if path else "Nothing of it was kept."))

    @attempt()
    async def action_lock(self) -> None:
        if entry := self._list.chosen:
            await locking.lock(self, self._tars, entry.id)
            self.reload()

    @attempt()
    async def action_unlock(self) -> None:
        if entry := self._list.chosen:
            await locking.unlock(self, self._tars, entry.id)
            self.reload()

    @attempt()
    async def action_export(self) -> None:
        if (entry := self._list.chosen) and await locking.ask_to_open(self, self._tars, entry.id):
            self.flash(await export_to_path(self, self._tars, entry.id))

    @attempt()
    async def action_import(self) -> None:
        if restored := await import_from_file(self, self._tars):
            await self._changed(restored.name, str(restored))

    @property
    def _app(self) -> "TarsApp":
        return cast("TarsApp", self.app)

    @property
    def _everyone(self) -> dict[str, Persona | None]:
        return {entry.id: entry.persona for entry in self._list.records}

    async def _changed(self, name: str, said: str) -> None:
        await in_thread(self._tars.reconfigure)
        self._wanted = name
        self.flash(said)
        self.reload()
        announce(self)

    @on(OptionList.OptionHighlighted)
    def _describe(self) -> None:
        if entry := self._list.chosen:
            readers = [each.id for each in self._list.records if each.persona and entry.id in each.persona.reads]
            self._character.update(_character(entry, readers))
        self.refresh_bindings()


def _entries(home: Home) -> list[Entry]:
    found, problems = personas.read_personas(home)
    broken = [Entry(name, None, problem, is_locked(home, name)) for name, problem in problems.items()]
    return [*(Entry(each.name, each, "", is_locked(home, each.name)) for each in found), *broken]


def _row(entry: Entry) -> Content:
    if not (persona := entry.persona):
        return Content.assemble(("✗ ", "$text-error"), literal(entry.id), literal("  Its file is broken", MUTED))
    title = literal(one_line(persona.title)) + literal(" locked" * entry.is_locked, "$text-warning")
    gap = " " * max(14 - title.cell_length, 2)
    return Content.assemble(("● ", persona.colour), title, gap, literal(one_line(persona.description), MUTED))


def _character(entry: Entry, readers: list[str]) -> Content:
    if not (persona := entry.persona):
        return lines([literal(entry.problem, "$text-error"), literal(f"`tars persona edit {entry.id}` opens it.")])
    dials = {dial: getattr(persona, dial) for dial in DIALS}
    facts = {
        "Model": literal(persona.model),
        "Voice": literal(persona.voice),
        **{dial.capitalize(): gauge(value, persona.colour) for dial, value in dials.items() if value is not None},
        "Reads": literal(", ".join(persona.reads)),
        "Read by": literal(", ".join(readers)),
    }
    state = [entry.id, "built in" * personas.is_built_in(entry.id), "locked" * entry.is_locked]
    return lines(
        [
            literal(persona.title, f"bold {persona.colour}") + literal("  " + " · ".join(filter(None, state)), MUTED),
            *(literal(label.ljust(9), MUTED) + fact for label, fact in facts.items() if fact),
            Content(),
            literal(persona.prompt.strip()),
        ]
    )
