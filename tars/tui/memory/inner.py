"""What a persona keeps to itself: its scratchpad, its inner life and its private notes."""

from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.timer import Timer
from textual.widgets import OptionList, Static

from tars.dates import now
from tars.memory.records import INNER_KINDS, Memory
from tars.memory.rooms import Room
from tars.memory.scratchpad import Jotting
from tars.memory.space import Space
from tars.text import one_line, plural
from tars.tools.paths import Path
from tars.tools.specs import Forget
from tars.tui.actions import with_keys
from tars.tui.background import attempt, in_thread
from tars.tui.chip import Chip
from tars.tui.clipboard import copy
from tars.tui.dialogs import Pick
from tars.tui.memory.details import WRITERS, aside, describe_memory, minute, section
from tars.tui.page import SOURCE, Page
from tars.tui.records import Records
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, kind_label, lines, literal

PAGE = 100
PAD, LIFE, NOTES = range(3)
TABS = ("Scratchpad", "Inner life", "Private notes")
NOTHING = (
    "The scratchpad is empty. It holds working notes that outlast a chat and are never searched. "
    "Press {inner.add} to add one.",
    "No feelings, whispers, thoughts about itself or impressions yet. It can write them in a chat. "
    "Press {inner.add} to add one.",
    "No private notes yet. Only {name} writes them, in a chat or over MCP, and it may lock one until a later time.",
)


class Item(NamedTuple):
    id: str  # or a path
    record: Jotting | Memory | Room


class InnerPage(Page):
    DEFAULT_CSS = """
    InnerPage {
        #text { padding: 0 1; }
        &.-wide #tabs { margin-bottom: 1; }
        &.-narrow .pane#items { height: auto; max-height: 45%; }
        &.-empty #items { display: none; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "turn(1)", "Next tab", priority=True, id="inner.next"),
        Binding("left", "turn(-1)", "Previous tab", show=False, priority=True, id="inner.previous"),
        *(
            Binding(str(at + 1), f"tab({at})", name, show=False, id=f"inner.tab-{at + 1}")
            for at, name in enumerate(TABS)
        ),
        Binding("a", "add", "Add", id="inner.add"),
        Binding("e", "browse", "Edit", tooltip="Open it in the memory browser", id="inner.edit"),
        Binding("c", "copy", "Copy", id="inner.copy"),
        Binding("d,delete", "forget", "Forget", id="inner.forget"),
        Binding("x", "clear", "Clear", tooltip="Clear the scratchpad", id="inner.clear"),
    ]

    def __init__(self, seat: Seat, tab: str = TABS[PAD]) -> None:
        super().__init__(seat)
        self._tab = self._shown_tab = TABS.index(tab)
        self._limit = PAGE
        self._unlocking: Timer | None = None
        self._tabs = [Chip(name, f"tab({at})") for at, name in enumerate(TABS)]
        self._list = Records(_row, "Newest first", id="items", wrap=False)
        self._text = Static(id="text")

    def body(self) -> ComposeResult:
        yield HorizontalGroup(*self._tabs, id="tabs")
        yield Container(self._list, VerticalScroll(self._text, classes="pane"), classes="panes")

    async def load(self) -> None:
        tabs = await in_thread(lambda: _read(self.space, self._limit))
        for at, (chip, items) in enumerate(zip(self._tabs, tabs, strict=True)):
            count = f" {len(items)}{'+' * (at == LIFE and len(items) == self._limit)}" * bool(items)
            chip.show(TABS[at] + count, is_on=at == self._tab)
        is_new, self._shown_tab = self._tab != self._shown_tab, self._tab
        self._list.show(tabs[self._tab], from_top=is_new)
        self.set_heading(TABS[self._tab].lower())
        was_empty = self.has_class("-empty")
        self.set_class(not self._list.records, "-empty")
        if self._list.records and (is_new or was_empty):
            self._list.focus()
        self._wait_for_unlock(tabs[NOTES])
        self._describe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        record = self._list.chosen.record if self._list.chosen else None
        usable = {
            "add": self._tab != NOTES,
            "browse": isinstance(record, Memory),
            "copy": record is not None and bool(_text(record)),
            "forget": record is not None,
            "clear": isinstance(record, Jotting),
        }
        return usable.get(action, super().check_action(action, parameters))

    def action_tab(self, tab: int) -> None:
        self._tab = tab
        self.reload()

    def action_turn(self, step: int) -> None:
        self.action_tab((self._tab + step) % len(TABS))

    def action_browse(self) -> None:
        from tars.tui.memory.screen import MemoryScreen

        if item := self._list.chosen:
            self.app.push_screen(MemoryScreen(self.seat, item.id))

    def action_copy(self) -> None:
        if item := self._list.chosen:
            copy(self, _text(item.record))
            self.flash("Copied")

    @attempt()
    async def action_add(self) -> None:
        kinds = Pick("Add to the inner life", [(kind_label(kind), kind) for kind in INNER_KINDS])
        if not (kind := "note" if self._tab == PAD else await self.app.push_screen_wait(kinds)):
            return

        def write(text: str) -> Jotting | Memory:
            if kind == "note":
                return self.space.scratchpad.write(text, source=SOURCE)
            return self.space.memories.remember(text, kind=kind, source=SOURCE)

        async def save(text: str) -> None:
            added = await in_thread(write, text)
            self.offer_undo("Added", lambda: self.tools.forget(Forget(added.id)))
            await self.load()
            self._list.go_to(added.id)

        await self.ask_and_save(f"Add: {kind}", save)

    @attempt()
    async def action_forget(self) -> None:
        if item := self._list.chosen:
            await self.forget(item.id)

    @attempt()
    async def action_clear(self) -> None:
        cleared = await in_thread(lambda: self.space.scratchpad.clear())
        self.offer_undo(f"Cleared {plural(len(cleared), 'note')}", lambda: self.space.scratchpad.put_back(cleared))

    @on(Records.NearEnd)
    def _load_more(self) -> None:
        if self._tab == LIFE and len(self._list.records) == self._limit:
            self._limit += PAGE
            self.reload()

    @on(OptionList.OptionHighlighted)
    def _describe(self) -> None:
        self.workers.cancel_group(self, "text")
        self._show_text()
        self.refresh_bindings()

    @attempt(group="text")
    async def _show_text(self) -> None:
        if item := self._list.chosen:
            self._text.update(await in_thread(lambda: _in_full(self.space, item.record)))
        else:
            self._text.update(literal(with_keys(NOTHING[self._tab]).replace("{name}", self.seat.persona.title), MUTED))

    def _wait_for_unlock(self, items: list[Item]) -> None:
        """Nothing is written when a lock runs out."""
        if self._unlocking:
            self._unlocking.stop()
        if locks := [room.locked_until for _, room in items if isinstance(room, Room) and room.locked_until]:
            self._unlocking = self.set_timer(max((min(locks) - now()).total_seconds(), 0) + 1, self.reload)


def _read(space: Space, limit: int) -> list[list[Item]]:
    return [
        [Item(each.id, each) for each in reversed(space.scratchpad.read())],
        [Item(each.id, each) for each in space.memories.recent(kinds=INNER_KINDS, limit=limit)],
        [Item(str(Path("notes", each.name)), each) for each in space.rooms.recent()],
    ]


def _text(record: Jotting | Memory | Room) -> str:
    return "".join(note.text for note in record.notes[-1:]) if isinstance(record, Room) else record.text


def _row(item: Item) -> Content:
    record, text = item.record, literal(one_line(_text(item.record)[:200]))
    if isinstance(record, Room) and record.locked_until:
        return literal(f"Locked until {minute(record.locked_until)}", f"italic {MUTED}")
    if isinstance(record, Room):
        return literal(f"{record.time.date()}  ", MUTED) + literal(f"{record.name}  ", "$text-accent") + text
    if isinstance(record, Memory):
        return literal(f"{record.date}  ", MUTED) + kind_label(record.kind, 11) + text
    return literal(f"{minute(record.time)}  ", MUTED) + text


def _in_full(space: Space, record: Jotting | Memory | Room) -> Content:
    if isinstance(record, Memory):
        return describe_memory(space, record)
    if isinstance(record, Jotting):
        return lines(
            [
                literal(record.text),
                aside(minute(record.time), record.source and f"by {WRITERS.get(record.source, record.source)}"),
            ]
        )
    if record.locked_until:
        return literal(f"This note is locked, and opens by itself on {minute(record.locked_until)}.", MUTED)
    rows = [literal(record.name, "bold")]
    for number, note in reversed(list(enumerate(record.notes, 1))):
        details = aside(minute(note.time), note.mood, *(f"#{tag}" for tag in note.tags), note.source)
        rows += section(f"Revision {number}", [details, literal(note.text)])
    return lines(rows)
