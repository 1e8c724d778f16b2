"""The form that adds or edits a persona. It stays open, with all that was typed, until a save succeeds."""

from collections.abc import Mapping
from typing import Any, ClassVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, ItemGrid, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static, TextArea

from tars.app.tars import Tars
from tars.errors import TarsError
from tars.personas import DIALS, Persona, create_persona, update_persona
from tars.text import printable
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import Confirm, Dialog
from tars.tui.personas.controls import COLOURS, Dial, Swatches, Tick
from tars.tui.theme import literal


class PersonaForm(Dialog[str]):
    """Answers with the name of the persona that was saved."""

    DEFAULT_CSS = """
    PersonaForm {
        .dialog { max-height: 100%; }
        VerticalScroll { height: auto; max-height: 85vh; }
        Label { width: 13; color: $foreground 60%; }
        Input, Dial, ItemGrid, TextArea { width: 1fr; }
        Input.-textual-compact { background: $surface; }
        Input.-textual-compact:focus { background: $panel; }
        #colour { width: 9; }
        ItemGrid { height: auto; }
        Tick { width: 1fr; }
        #prompt, #prompt:focus { min-height: 3; max-height: 28vh; padding: 0; scrollbar-size-vertical: 1; }
        #problem { width: 1fr; color: $text-error; }
        Button { min-width: 8; margin-left: 1; }
        &.-wide .dialog { width: 100; padding: 1 2; }
        &.-wide #prompt { min-height: 8; }
        &.-wide .section { margin-top: 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save", id="form.save"),
        Binding("escape", "cancel", "Cancel", id="form.cancel"),
        Binding("up", "app.focus_previous", "The field above", id="form.up"),
        Binding("down", "app.focus_next", "The field below", id="form.down"),
    ]
    KEYS = "Tab moves · {form.save} saves · {form.cancel} cancels"

    def __init__(self, tars: Tars, everyone: Mapping[str, Persona | None], persona: Persona | None = None) -> None:
        """In `everyone`, None stands for a persona whose file is broken."""
        self._tars = tars
        self._persona = persona
        taken = [each.colour for each in everyone.values() if each]
        shown = persona or Persona(prompt="", colour=min(COLOURS, key=taken.count))
        hints = {
            "title": "As it is shown",
            "description": "A few words for the list",
            "greeting": "What an empty chat opens with",
            "colour": "#8fb8de",
            "model": f"As in the settings: {tars.config.llm.model or 'none'}",
            "voice": f"As in the settings: {tars.config.voice.name}",
        }
        self._name_input = Input(placeholder="Lower case, for commands: pirate", compact=True, id="name")
        self._texts = {
            key: Input(printable(getattr(shown, key)), printable(hint), compact=True, id=key, select_on_focus=False)
            for key, hint in hints.items()
        }
        self._dials = {dial: Dial(getattr(shown, dial), id=dial) for dial in DIALS}
        self._reads = {
            name: Tick(literal(name), name in shown.reads, compact=True, tooltip="It may recall this one's memory")
            for name in everyone
            if name != shown.name
        }
        self._prompt = TextArea(
            printable(shown.prompt), id="prompt", highlight_cursor_line=False, placeholder="Who it is and how it talks"
        )
        self._problem = Static(id="problem")
        self._at_first = self._settings()
        buttons = Button("Save", "primary", id="save", compact=True), Button("Cancel", id="cancel", compact=True)
        super().__init__(
            f"Edit {persona.title}" if persona else "A new persona",
            "",
            VerticalScroll(*self._rows(), can_focus=False),
            HorizontalGroup(self._problem, *buttons, classes="section"),
        )

    def _rows(self) -> list[Widget]:
        def row(key: str, *controls: Widget) -> Widget:
            starts_section = key in (DIALS[0], "reads", "prompt", "model")
            return HorizontalGroup(Label(key.capitalize()), *controls, classes="section" * starts_section)

        return [
            *([] if self._persona else [row("name", self._name_input)]),
            *(row(key, text, *[Swatches(text)] * (key == "colour")) for key, text in self._texts.items()),
            *(row(key, dial) for key, dial in self._dials.items()),
            row("reads", ItemGrid(*self._reads.values(), min_column_width=11, stretch_height=False)),
            row("prompt", self._prompt),
        ]

    def _settings(self) -> dict[str, Any]:
        return {
            **{key: text.value.strip() or None for key, text in self._texts.items()},
            **{key: dial.value for key, dial in self._dials.items()},
            "reads": [name for name, box in self._reads.items() if box.value],
            "prompt": self._prompt.text if self._prompt.text.strip() else None,
        }

    @on(Input.Submitted)
    @on(Button.Pressed, "#save")
    def action_save(self) -> None:
        if not any(worker.node is self and not worker.is_finished for worker in self.workers):
            self._save()

    @attempt()
    async def _save(self) -> None:
        home, settings = self._tars.home, self._settings()
        name = self._persona.name if self._persona else self._name_input.value.strip().lower()
        try:
            if not self._persona:
                await in_thread(lambda: create_persona(home, name, **settings))
            elif changes := {key: value for key, value in settings.items() if value != self._at_first[key]}:
                await in_thread(lambda: update_persona(home, name, **changes))
        except TarsError as error:
            self._problem.update(literal(str(error)))
        else:
            self.dismiss(name)

    @on(Button.Pressed, "#cancel")
    @attempt()
    async def action_cancel(self) -> None:
        if self._settings() != self._at_first or self._name_input.value:
            discards = await self.app.push_screen_wait(Confirm("Discard what you typed?", "Discard"))
            if not discards:
                return
        self.dismiss(None)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # a stray click beside it must not throw the form away
