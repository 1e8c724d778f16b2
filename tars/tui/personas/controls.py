"""The controls of a persona's form that Textual lacks."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Checkbox, Input

from tars.tui.actions import with_keys
from tars.tui.theme import MUTED, literal

STEP = 5
CELLS = 100 // STEP
COLOURS = ("#f2b84b", "#f08a7a", "#d99ad1", "#b49cf5", "#7fb2f0", "#62c6d9", "#6cc7a1", "#b5c96a", "#c9ced8")


def gauge(value: int | None, colour: str = "$text-primary") -> Content:
    filled = round((value or 0) / STEP)
    bar = literal("━" * filled, colour) + literal("─" * (CELLS - filled), "$foreground 25%")
    return bar + (literal(" as the prompt says", MUTED) if value is None else literal(f" {value}%"))


class Dial(Widget, can_focus=True):
    DEFAULT_CSS = "Dial { height: 1; } Dial:focus { background: $panel; }"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,minus", f"turn(-{STEP})", "Less", id="dial.less"),
        Binding("right,plus", f"turn({STEP})", "More", id="dial.more"),
        Binding("delete,backspace", "unset", "Leave it to the prompt", id="dial.unset"),
    ]

    value: reactive[int | None] = reactive(None)

    def __init__(self, value: int | None, *, id: str) -> None:
        super().__init__(id=id)
        self.value = value

    def render(self) -> Content:
        return gauge(self.value) + literal(
            with_keys("  {dial.less} {dial.more} turn · {dial.unset} unsets") * self.has_focus, MUTED
        )

    def action_turn(self, by: int) -> None:
        self.value = 50 if self.value is None else min(max(self.value + by, 0), 100)

    def action_unset(self) -> None:
        self.value = None

    def on_click(self, event: events.Click) -> None:
        if event.x < CELLS:
            self.value = (event.x + 1) * STEP


class Tick(Checkbox):
    """Textual's own tells on from off by colour alone."""

    def render(self) -> Content:
        mark = literal("[x] ", "$text-success") if self.value else literal("[ ] ", MUTED)
        return mark + self.label.stylize("reverse" * self.has_focus)


class Swatches(Widget, can_focus=True):
    """Fills in the colour beside it."""

    DEFAULT_CSS = "Swatches { height: 1; width: 1fr; } Swatches:focus { background: $panel; }"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1)", "The colour before", id="swatches.before"),
        Binding("right", "move(1)", "The next colour", id="swatches.next"),
    ]

    def __init__(self, colour: Input) -> None:
        super().__init__()
        self._colour = colour

    def on_mount(self) -> None:
        self.watch(self._colour, "value", self._redraw)

    def render(self) -> Content:
        swatches = (literal("[●]" if each == self._colour.value else " ● ", each) for each in COLOURS)
        return Content.assemble(
            *swatches, literal(with_keys("  {swatches.before} {swatches.next} choose") * self.has_focus, MUTED)
        )

    def _redraw(self) -> None:
        self.refresh()

    def action_move(self, by: int) -> None:
        at = COLOURS.index(self._colour.value) + by if self._colour.value in COLOURS else 0
        self._colour.value = COLOURS[at % len(COLOURS)]

    def on_click(self, event: events.Click) -> None:
        if event.x // 3 < len(COLOURS):
            self._colour.value = COLOURS[event.x // 3]
