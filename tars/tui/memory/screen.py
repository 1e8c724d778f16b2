"""The browser: search as you type, filters and the `tars://` tree, beside the chosen record in full."""

import asyncio
import threading
from pkgutil import resolve_name
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.widgets import Input, OptionList, Tree

from tars.memory.records import KINDS, Episode, Memory
from tars.memory.sifting import Sieve
from tars.tools.looking import Found, look, names_a_record, related_to, sieve_at
from tars.tools.paths import Path, is_path, parse_path
from tars.tools.specs import Forget
from tars.tui.actions import SCREENS
from tars.tui.background import attempt, in_thread
from tars.tui.memory.details import LAYERS
from tars.tui.memory.editing import Editing
from tars.tui.memory.filters import Filters, ask_filter
from tars.tui.memory.panes import Detail, Results, Search, why_nothing
from tars.tui.memory.tree import PathTree
from tars.tui.page import SOURCE
from tars.tui.records import Records
from tars.tui.seat import Seat

PAGE = 100
SECONDS_BETWEEN_KEYS = 0.04
SECONDS_BEFORE_RECALL = 0.3
# The folders that have a page of their own, with the action that opens it and any argument.
ELSEWHERE = {
    "reminders": ["agenda"],
    "review": ["review"],
    "scratchpad": ["inner"],
    "notes": ["inner", "Private notes"],
}


class MemoryScreen(Editing):
    DEFAULT_CSS = """
    MemoryScreen {
        #search, #search:focus { background: $panel; padding: 0 1; }
        #detail > Static { padding: 0 1; }
        #layers { dock: top; background: $background; }
        #paths:blur > .tree--cursor { background: $panel 60%; }
        .pane#paths { width: 22; margin-right: 1; overflow-x: hidden; scrollbar-size-vertical: 1; }
        &.-narrow .pane#found { height: auto; max-height: 50%; }
        &.-wide Filters { margin-bottom: 1; }
        &.-wide #found { width: 3fr; }
        &.-wide #detail { width: 2fr; }
        &.-empty #found { display: none; }
    }
    """
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
        Binding("slash", "search", "Search", key_display="/", show=False, id="memory.search"),
        Binding("a,ctrl+n", "add", "Add", tooltip="Add a memory", id="memory.add"),
        Binding("f,f4", "filter", "Filter", tooltip="By type, kind, status, date, tag or scope", id="memory.filter"),
        Binding("ctrl+t", "tree", "Go to the tars:// tree, or hide it", show=False, id="memory.tree"),
        Binding("f3", "switch", "List what is forgotten, or what is kept", show=False, id="memory.switch"),
        *(
            Binding(str(at), f"layer({at})", f"An episode's {name.lower()}", show=False, id=f"memory.layer-{at}")
            for at, name in enumerate(LAYERS)
        ),
        Binding("f2", "dismiss", show=False),
    ]

    def __init__(self, seat: Seat, place: str = "") -> None:
        """`place` is some words to search for, a record's id, or a tars:// path."""
        super().__init__(seat)
        self._path = parse_path(place) if is_path(place) else None
        self._was_sent = names_a_record(place)  # to some records, so the list takes the focus once it has them
        self._input = Search("" if self._path else place)
        self._sieve = Sieve(self._input.value)
        self._limit = PAGE
        self._related: list[str] | None = None  # what recall found for the sieve, once it has
        self._wanted = ""  # the id to go to after the next load
        self._reading = threading.Lock()
        self._filters = Filters()
        self._tree = PathTree(self)
        self._list = Results()
        self._detail = Detail()

    @property
    def chosen(self) -> Found | None:
        return self._list.chosen

    def body(self) -> ComposeResult:
        self._tree.display = self._is_wide
        yield from (self._input, self._filters)
        yield Horizontal(self._tree, Container(self._list, self._detail, classes="panes"))

    def on_mount(self) -> None:
        if self._path:
            self._go(self._path)

    async def load(self) -> None:
        if self._list.sieve and self._list.sieve.words != self._sieve.words:
            await asyncio.sleep(SECONDS_BETWEEN_KEYS)
        await self._show_found()
        if self._related is None and self._sieve.words.strip():
            await asyncio.sleep(SECONDS_BEFORE_RECALL)
            sieve = self._sieve
            self._related = await in_thread(lambda: related_to(self.seat.companion().recall, sieve))
            await self._show_found()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "layer":
            return bool(self.chosen and isinstance(self.chosen.record, Episode))
        if action == "enter":
            return self._input.has_focus and bool(self.chosen or is_path(self._input.value))
        if action == "open":
            return bool(self._episode_id)
        return super().check_action(action, parameters)

    def action_move(self, step: int) -> None:
        if self._list.records:
            self._list.highlighted = (self._list.highlighted or 0) + step

    def action_search(self) -> None:
        self._input.focus()

    def action_enter(self) -> None:
        if is_path(self._input.value):
            self._go(parse_path(self._input.value))
        else:
            self._list.focus()

    def action_layer(self, layer: int) -> None:
        self._detail.depth = layer
        self._describe()

    def action_switch(self) -> None:
        self._sift(self._sieve._replace(status=None if self._sieve.status == "forgotten" else "forgotten"))

    def action_tree(self) -> None:
        self._tree.display = not self._tree.has_focus
        (self._tree if self._tree.display else self._input).focus()

    @attempt()
    async def action_filter(self, field: str = "") -> None:
        changes = await ask_filter(self, self._sieve, field)
        self._sift(self._sieve._replace(**changes))

    @attempt()
    async def action_add(self) -> None:
        """With the kind, tag and scope that the list is filtered by."""
        sieve = self._sieve
        kind, tags = sieve.kind if sieve.kind in KINDS else "fact", [sieve.tag or ""]

        async def save(text: str) -> None:
            memory = await in_thread(
                lambda: self.space.memories.remember(text, kind=kind, tags=tags, scope=sieve.scope or "", source=SOURCE)
            )
            self.offer_undo("Added", lambda: self.tools.forget(Forget(memory.id)))
            self._wanted = memory.id
            self._sift(Sieve(kind=sieve.kind and kind, tag=sieve.tag, scope=sieve.scope))

        await self.ask_and_save(f"Add a memory ({kind})", save, about="One sentence that stands alone.")

    @attempt()
    async def action_open(self) -> None:
        """A meeting in its own page; any other episode, or another persona's, as a list of its notes and turns."""
        from tars.tui.meetings.meeting import MeetingPage

        if (found := self.chosen) and (id := self._episode_id):
            episode = await in_thread(found.space.episodes.require, id)
            if episode.kind == "meeting" and found.is_own:
                self.app.push_screen(MeetingPage(self.seat, id, found.id if isinstance(found.record, Memory) else ""))
            elif self._sieve.words != id:
                self.app.push_screen(MemoryScreen(self.seat, id))

    @property
    def _episode_id(self) -> str | None:
        if not self.chosen or (record := self.chosen.record).status == "forgotten":
            return None
        return record.id if isinstance(record, Episode) else record.episode

    @property
    def _is_wide(self) -> bool:
        return self.app.screen_stack[0].has_class("-wide")

    @on(Input.Changed)
    def _typed(self) -> None:
        if self._input.value != self._sieve.words:
            self._was_sent = False
            self._sift(self._sieve._replace(words=self._input.value))

    @on(Tree.NodeSelected)
    def _walked(self, event: Tree.NodeSelected[object]) -> None:
        if isinstance(event.node.data, Path):
            self._go(event.node.data)

    @on(Records.NearEnd)
    def _load_more(self) -> None:
        if len(self._list.records) == self._limit:
            self._limit += PAGE
            self.reload()

    @attempt()
    async def _go(self, path: Path) -> None:
        if path.folder in ELSEWHERE:
            action, *arguments = ELSEWHERE[path.folder]
            page = await in_thread(resolve_name, f"tars.tui.{SCREENS[action]}")
            self.app.push_screen(page(self.seat, *arguments))
            return
        self._sift(await in_thread(lambda: sieve_at(self.space, path)))
        if self._tree.has_focus and not self._is_wide:
            self.action_tree()

    def _sift(self, sieve: Sieve) -> None:
        if sieve != self._sieve:
            self._sieve, self._limit, self._related = sieve, PAGE, None
            self._input.value = sieve.words
            self._filters.show(sieve)
        self.reload()

    async def _show_found(self) -> None:
        sieve, limit, related = self._sieve, self._limit, self._related or ()

        def read() -> list[Found]:
            with self._reading:  # a thread cannot be cancelled, so searches that were typed over give up their turn
                spaces = self.seat.companion().recall.spaces()
                return look(spaces, sieve, limit, related) if sieve == self._sieve else []

        found = await in_thread(read)
        self._list.answer(sieve, found)
        self._list.go_to(self._wanted)
        self._wanted = ""
        self.set_heading("memory", f"{len(found):,}{'+' * (len(found) == limit)}")
        if not found and self._list.has_focus:
            self._input.focus()
        self.set_class(not found, "-empty")
        if found and self._was_sent and sieve != Sieve():
            self._was_sent = False
            self._list.focus()
        self._describe()

    @on(OptionList.OptionHighlighted)
    def _describe(self) -> None:
        self._detail.show(self.chosen or why_nothing(self._sieve, is_recalling=self._related is None))
        self.refresh_bindings()
