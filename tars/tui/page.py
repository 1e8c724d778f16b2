"""What the full-window screens over the desk share: a frame, undo, and staying up to date."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from tars.errors import TarsError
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
        self.flash(f"{done} · {key_of('page.undo')} undoes it")
        self.refresh_bindings()

    async def ask_and_save(
        self,
        title: str,
        save: Callable[[str], Awaitable[object]],
        text: str = "",
        about: str = "",
        *,
        or_nothing: bool = False,
    ) -> None:
        """An answer that is refused, or cannot be stored, comes back with the reason, so that nothing typed is lost."""
        while (answer := await self.app.push_screen_wait(AskText(title, text, about))) or (or_nothing and answer == ""):
            try:
                await save(answer)
                break
            except TarsError as error:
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
