"""The browser: search as you type, filters and the `tars://` tree, beside the chosen record in full."""

import asyncio
from pkgutil import resolve_name
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Input, OptionList, Static, Tree

from tars.memory.records import KINDS, Episode, Memory
from tars.memory.sifting import Sieve
from tars.tools.looking import Found, look, names_a_record, related_to, sieve_at
from tars.tools.paths import Path, is_path, parse_path
from tars.tools.specs import Forget
from tars.tui.actions import SCREENS
from tars.tui.background import attempt, in_thread
from tars.tui.memory.details import LAYERS, describe
from tars.tui.memory.editing import Editing
from tars.tui.memory.filters import Filters, ask_filter, is_filtered
from tars.tui.memory.rows import row
from tars.tui.memory.tree import PathTree
from tars.tui.page import SOURCE, Chip, Records
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, literal

PAGE = 100
LONGEST_SEARCH = 300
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
        self._sieve = Sieve("" if is_path(place) else place[:LONGEST_SEARCH])
        self._shown: Sieve | None = None  # what the list is the answer to
        self._limit = PAGE
        self._related: list[str] | None = None  # what recall found for the sieve, once it has
        self._wanted = ""  # the id to go to after the next load
        self._layer = 1
        self._input = _Search(self._sieve.words)
        self._filters = Filters()
        self._tree = PathTree(self)
        self._list = _List(lambda found: row(found, self._sieve.words), "Newest first", id="found", wrap=False)
        self._layers = [Chip(f"{at} {name}", f"layer({at})") for at, name in enumerate(LAYERS)]
        self._text = Static()
        self._detail = VerticalScroll(HorizontalGroup(*self._layers, id="layers"), self._text, id="detail")

    @property
    def chosen(self) -> Found | None:
        return self._list.chosen

    def body(self) -> ComposeResult:
        self._tree.display = self._is_wide
        self._detail.add_class("pane")
        yield from (self._input, self._filters)
        yield Horizontal(self._tree, Container(self._list, self._detail, classes="panes"))

    def on_mount(self) -> None:
        self.query_one("#layers").display = False
        if self._path:
            self._go(self._path)

    async def load(self) -> None:
        if self._shown and self._shown.words != self._sieve.words:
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
        self._layer = layer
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
        found = await in_thread(lambda: look(self.seat.companion().recall.spaces(), sieve, limit, related))
        is_new, self._shown = sieve != self._shown, sieve
        self._list.show(found, from_top=is_new)
        self._list.go_to(self._wanted)
        self._wanted = ""
        self.set_heading("memory", f"{len(found):,}{'+' * (len(found) == limit)}")
        self._list.border_title = f" {_title(sieve, found)} "
        if not found and self._list.has_focus:
            self._input.focus()
        self.set_class(not found, "-empty")
        if found and self._was_sent and sieve != Sieve():
            self._was_sent = False
            self._list.focus()
        self._describe()

    @on(OptionList.OptionHighlighted)
    def _describe(self) -> None:
        self.workers.cancel_group(self, "detail")
        self._show_detail()
        self.refresh_bindings()

    @attempt(group="detail")
    async def _show_detail(self) -> None:
        found = self.chosen
        text = await in_thread(describe, found, self._layer) if found else self._nothing()
        if text != self._text.content:
            self._detail.scroll_home(animate=False)
        self._text.update(text)
        self.query_one("#layers").display = self.check_action("layer", ())
        for at, chip in enumerate(self._layers):
            chip.set_class(at == self._layer, "-on")

    def _nothing(self) -> Content:
        sieve = self._sieve
        if is_path(sieve.words):
            text = "Enter goes to this path."
        elif sieve == Sieve(status="forgotten"):
            text = "Nothing is forgotten. F3 goes back to what is kept."
        elif sieve.words.strip() and self._related is None:
            text = "Nothing holds those words. Searching by meaning…"
        elif is_filtered(sieve):
            text = "Nothing matches with these filters. F4 changes them, and Ctrl+N adds a memory."
        elif sieve.words.strip():
            text = "Nothing matches that. Ctrl+N adds a memory, and F3 searches what is forgotten."
        else:
            text = "Nothing is noted yet. Ctrl+N adds a memory; so does a chat, or /listen in a meeting."
        return literal(text, MUTED)


def _title(sieve: Sieve, found: list[Found]) -> str:
    if not sieve.words.strip():
        return "Newest first"
    return "Matches, then ≈ by meaning" if any(each.is_related for each in found) else "Matches"


class _Search(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.enter", "To the list", tooltip="Go to the list, to edit", id="memory.list")
    ]

    def __init__(self, words: str) -> None:
        hint = "Search by word or meaning, or give an id or a tars:// path"
        super().__init__(words, hint, max_length=LONGEST_SEARCH, select_on_focus=False, compact=True, id="search")


class _List(Records[Found]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.open", "Open", tooltip="Open its meeting or chat", id="memory.open")
    ]

    async def on_click(self, event: events.Click) -> None:
        if event.chain == 2:
            await self.screen.run_action("open")
