"""The browser's search box, its list, and the pane with the chosen record."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Static

from tars.memory.records import Episode
from tars.memory.sifting import Sieve
from tars.tools.looking import Found
from tars.tools.paths import is_path
from tars.tui.actions import key_of
from tars.tui.background import attempt, in_thread
from tars.tui.chip import Chip
from tars.tui.memory.details import LAYERS, describe
from tars.tui.memory.filters import is_filtered
from tars.tui.memory.rows import row
from tars.tui.records import Records
from tars.tui.theme import MUTED, literal

LONGEST_SEARCH = 300


class Search(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.enter", "To the list", tooltip="Go to the list, to edit", id="memory.list")
    ]

    def __init__(self, words: str) -> None:
        hint = "Search by word or meaning, or give an id or a tars:// path"
        words = words[:LONGEST_SEARCH]
        super().__init__(words, hint, max_length=LONGEST_SEARCH, select_on_focus=False, compact=True, id="search")


class Results(Records[Found]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.open", "Open", tooltip="Open its meeting or chat", id="memory.open")
    ]

    def __init__(self) -> None:
        self.sieve: Sieve | None = None  # what the rows are the answer to
        super().__init__(lambda found: row(found, self.sieve.words if self.sieve else ""), "", id="found", wrap=False)

    def answer(self, sieve: Sieve, found: list[Found]) -> None:
        is_new, self.sieve = sieve != self.sieve, sieve
        self.show(found, from_top=is_new)
        matches = "Matches, then ≈ by meaning" if any(each.is_related for each in found) else "Matches"
        self.border_title = f" {matches if sieve.words.strip() else 'Newest first'} "

    async def on_click(self, event: events.Click) -> None:
        if event.chain == 2:
            await self.screen.run_action("open")


class Detail(VerticalScroll):
    def __init__(self) -> None:
        self.depth = 1  # which layer of an episode is shown
        self._chips = [Chip(f"{at} {name}", f"layer({at})") for at, name in enumerate(LAYERS)]
        self._switch = HorizontalGroup(*self._chips, id="layers")
        self._switch.display = False
        self._text = Static()
        self._shown: tuple[str, int] | None = None
        super().__init__(self._switch, self._text, id="detail", classes="pane")

    def show(self, chosen: Found | Content) -> None:
        self.workers.cancel_group(self, "detail")
        self._show(chosen)

    @attempt(group="detail")
    async def _show(self, chosen: Found | Content) -> None:
        self._text.update(await in_thread(describe, chosen, self.depth) if isinstance(chosen, Found) else chosen)
        shown = (chosen.id, self.depth) if isinstance(chosen, Found) else None
        if shown != self._shown:
            self._shown = shown
            self.scroll_home(animate=False)
        self._switch.display = isinstance(chosen, Found) and isinstance(chosen.record, Episode)
        for at, chip in enumerate(self._chips):
            chip.set_class(at == self.depth, "-on")


def why_nothing(sieve: Sieve, *, is_recalling: bool) -> Content:
    add, filters, switch = (key_of(f"memory.{name}", while_typing=True) for name in ("add", "filter", "switch"))
    if is_path(sieve.words):
        text = f"{key_of('memory.list')} goes to this path."
    elif sieve == Sieve(status="forgotten"):
        text = f"Nothing is forgotten. {switch} goes back to what is kept."
    elif sieve.words.strip() and is_recalling:
        text = "Nothing holds those words. Searching by meaning…"
    elif is_filtered(sieve):
        text = f"Nothing matches with these filters. {filters} changes them, and {add} adds a memory."
    elif sieve.words.strip():
        text = f"Nothing matches that. {add} adds a memory, and {switch} searches what is forgotten."
    else:
        text = f"Nothing is noted yet. {add} adds a memory; so does a chat, or /listen in a meeting."
    return literal(text, MUTED)
