"""The personas and what each is doing: a sidebar in a wide window, a strip in a narrow one."""

from textual.app import ComposeResult
from textual.containers import ScrollableContainer, VerticalGroup
from textual.content import Content
from textual.widgets import Static

from tars.personas import Persona
from tars.tui.messages import Submitted
from tars.tui.theme import MUTED, literal


class PersonaItem(VerticalGroup):
    def __init__(self, key: str, persona: Persona | None, activity: str, *, is_current: bool, is_locked: bool) -> None:
        super().__init__(classes="-current" if is_current else "")
        self._key = key
        self._persona = persona
        self._activity = activity
        self._is_locked = is_locked

    def compose(self) -> ComposeResult:
        if not (persona := self._persona):
            yield Static(Content.assemble(("✗ ", "$text-error"), literal(self._key, MUTED)), classes="title")
            yield Static("Its file is broken", classes="about")
            return
        style = "$text-error" if self._activity == "listening" else "$text-success"
        activity = literal(f" {self._activity}" if self._activity else "", f"not bold {style}")
        title = literal(persona.title) + literal(" locked" * self._is_locked, f"not bold {MUTED}")
        yield Static(Content.assemble(("● ", persona.colour), title, activity), classes="title")
        yield Static(literal(persona.description), classes="about")

    def on_click(self) -> None:
        self.post_message(Submitted(f"/persona {self._key}"))


class PersonaList(ScrollableContainer, can_focus=False):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[str, Persona | None, str, bool]] = []
        self._current = ""

    def show(
        self, personas: dict[str, Persona | None], current: str, activities: dict[str, str], locked: set[str]
    ) -> None:
        rows = [(key, persona, activities.get(key, ""), key in locked) for key, persona in personas.items()]
        if (rows, current) != (self._rows, self._current):
            self._rows, self._current = rows, current
            self.refresh(recompose=True)

    def compose(self) -> ComposeResult:
        for key, persona, activity, is_locked in self._rows:
            item = PersonaItem(key, persona, activity, is_current=key == self._current, is_locked=is_locked)
            yield item
            if key == self._current:
                self.call_after_refresh(self.scroll_to_widget, item, animate=False)
