"""What the full-window screens over the desk share: a frame, a list of records, and staying up to date."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, Generic, Protocol, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.screen import ModalScreen
from textual.visual import Visual
from textual.widgets import OptionList, Static

from tars.errors import InputError
from tars.tools.specs import Forget, Revise
from tars.tui.actions import key_of
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import AskText
from tars.tui.frame.jump import Jump
from tars.tui.frame.keys import KeyLine
from tars.tui.messages import Written
from tars.tui.seat import Seat
from tars.tui.theme import literal

if TYPE_CHECKING:
    from tars.memory.space import Space
    from tars.tools.toolbox import Toolbox

SOURCE = "tui"
ROWS_AHEAD = 20


class Identified(Protocol):
    @property
    def id(self) -> str: ...


R = TypeVar("R", bound=Identified)


class Records(OptionList, Generic[R]):
    """A list whose highlight stays on its record, so that a write from elsewhere cannot move another under a key."""

    class NearEnd(Message):
        """The last rows are coming into view: a list that is loaded in pages needs its next."""

    def __init__(self, row: Callable[[R], Visual], title: str, *, id: str | None = None, wrap: bool = True) -> None:
        super().__init__(id=id, classes="pane" if wrap else "pane lines")
        self.border_title = literal(f" {title} ")
        self.records: list[R] = []
        self._row = row

    @property
    def chosen(self) -> R | None:
        return None if self.highlighted is None else self.records[self.highlighted]

    def show(self, records: Sequence[R], *, from_top: bool = False) -> None:
        if list(records) == self.records and not from_top:
            return
        if self.records and list(records[: len(self.records)]) == self.records and not from_top:
            added, self.records = records[len(self.records) :], list(records)
            self.add_options(map(self._row, added))
            return
        at, chosen, scrolled = 0 if from_top else self.highlighted or 0, self.chosen, self.scroll_y
        self.records = list(records)
        self.set_options(map(self._row, records))
        if not from_top:
            self.scroll_y = scrolled
        if from_top or not chosen or not self.go_to(chosen.id):
            self.highlighted = min(at, len(records) - 1) if records else None

    def go_to(self, id: str) -> bool:
        at = next((at for at, record in enumerate(self.records) if record.id == id), None)
        if at is not None:
            self.highlighted = at
        return at is not None

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value > old_value and self.max_scroll_y - new_value < ROWS_AHEAD:
            self.post_message(self.NearEnd())


class Chip(Static):
    """A word to click, which runs one of its page's actions. It is lit while what it stands for is on."""

    ALLOW_SELECT = False
    DEFAULT_CSS = """
    Chip {
        width: auto;
        max-width: 32;
        height: 1;
        padding: 0 1;
        color: $foreground 60%;
        text-wrap: nowrap;
        text-overflow: ellipsis;
        &:hover { background: $panel; color: $foreground; }
        &.-on { background: $primary 20%; color: $text-primary; text-style: bold; }
    }
    """

    def __init__(self, label: str, action: str) -> None:
        super().__init__(literal(label))
        self._action = action

    def show(self, label: str, *, is_on: bool) -> None:
        if self.content != literal(label):
            self.update(literal(label))
        self.set_class(is_on, "-on")

    async def on_click(self) -> None:
        await self.screen.run_action(self._action)


class Page(ModalScreen[None]):
    """A subclass lays itself out in `body`, and fills itself in `load`, which runs again after every write."""

    DEFAULT_CSS = """
    Page {
        background: $background 0%;
        .panes { layout: horizontal; }
        .pane, .pane:focus {
            width: 1fr;
            height: 1fr;
            max-height: 100%;
            padding: 0;
            background: $background;
            background-tint: transparent;
            border: none;
            border-top: solid $foreground 15%;
            border-title-color: $foreground 60%;
        }
        .pane:focus { border-top: solid $primary 70%; border-title-color: $text-primary; }
        .panes > .pane:last-child { margin-left: 2; }
        &.-narrow .panes { layout: vertical; }
        &.-narrow .panes > .pane:last-child { margin-left: 0; }
        .lines { text-wrap: nowrap; text-overflow: ellipsis; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+z", "undo", "Undo", id="page.undo"),
        Binding("ctrl+o", "jump", "Jump to a pane", show=False, id="page.jump"),
        Binding("escape", "dismiss", "Close", id="page.close"),
        Binding("f1", "app.help", "Keys", id="page.help"),
    ]

    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self.seat = seat
        self._frame = Vertical(classes="dialog frame")
        self._undoable: list[Callable[[], object]] = []
        self._undoing = asyncio.Lock()

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """The keys that every page has come last in the footer."""
        return dict(sorted(super().active_bindings.items(), key=lambda each: each[1].binding in Page.BINDINGS))

    @property
    def space(self) -> "Space":
        """Opening it can block, so ask for it in a thread."""
        return self.seat.companion().space

    @property
    def tools(self) -> "Toolbox":
        """As `space`."""
        return self.seat.companion().tools(SOURCE)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    async def load(self) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self._frame:
            yield from self.body()
        yield KeyLine()

    def on_mount(self) -> None:
        self.reload()

    @on(Written)
    def reload(self) -> None:
        self.workers.cancel_group(self, "load")
        self._load()

    def set_heading(self, *parts: str) -> None:
        self._frame.border_title = literal(" · ".join(filter(None, (self.seat.persona.title, *parts))))

    def flash(self, text: str) -> None:
        """A small confirmation, in the frame."""
        self._frame.border_subtitle = literal(text)

    def offer_undo(self, done: str, undo: Callable[[], object]) -> None:
        """`undo` will be called in a thread."""
        self._undoable.append(undo)
        self.flash(f"{done} · {key_of('page.undo', 'ctrl+z')} undoes it")
        self.refresh_bindings()

    async def ask_and_save(
        self,
        title: str,
        save: Callable[[str], Awaitable[None]],
        text: str = "",
        about: str = "",
        *,
        or_nothing: bool = False,
    ) -> None:
        """An answer that is refused comes back with the reason, so that nothing typed is lost."""
        while (answer := await self.app.push_screen_wait(AskText(title, text, about))) or (or_nothing and answer == ""):
            try:
                await save(answer)
                break
            except InputError as error:
                text, about = answer, str(error)

    async def revise(self, call: Revise) -> None:
        await in_thread(lambda: self.tools.revise(call))

    async def forget(self, id: str) -> None:
        await in_thread(lambda: self.tools.forget(Forget(id)))
        self.offer_undo("Forgotten", lambda: self.tools.restore(id))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "undo" or bool(self._undoable)

    @attempt()
    async def action_jump(self) -> None:
        if pane := await self.app.push_screen_wait(Jump(self.focus_chain)):
            pane.focus()

    @attempt()
    async def action_undo(self) -> None:
        async with self._undoing:  # two changes to one record must be undone in order
            if self._undoable:
                await in_thread(self._undoable.pop())
                self.flash("Undone")
        self.refresh_bindings()

    @attempt(group="load")
    async def _load(self) -> None:
        await self.load()
        self.refresh_bindings()
