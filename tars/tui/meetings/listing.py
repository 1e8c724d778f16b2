"""Every meeting, newest first, with the notes of the one that is chosen."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from tars.app import meetings
from tars.memory.records import Episode
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import Confirm
from tars.tui.hanging import Hanging
from tars.tui.meetings.meeting import MeetingPage
from tars.tui.page import Page
from tars.tui.personas.handing import hand_over
from tars.tui.records import Records
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, literal

MOST_LISTED = 500


class _Meetings(Records[Episode]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "screen.open", "Open", id="meetings.open")]


class MeetingsPage(Page):
    DEFAULT_CSS = """
    MeetingsPage.-wide #overview { width: 2fr; }
    MeetingsPage.-narrow #meetings { height: auto; max-height: 40%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "merge", "Merge", tooltip="Join it to the meeting before it", id="meetings.merge"),
        Binding("h", "hand", "Hand", tooltip="Give another persona a copy", id="meetings.hand"),
        Binding("delete,d", "forget", "Forget", key_display="d", id="meetings.forget"),
    ]

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._list = _Meetings(_row, "Newest first", id="meetings", wrap=False)
        self._overview = Static()

    def body(self) -> ComposeResult:
        yield Container(self._list, VerticalScroll(self._overview, id="overview", classes="pane"), classes="panes")

    async def load(self) -> None:
        found = await in_thread(lambda: self.space.episodes.recent(kind="meeting", limit=MOST_LISTED))
        self._list.show(found)
        self.set_heading("meetings", f"{len(found)}{'+' * (len(found) == MOST_LISTED)}")
        self._describe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "merge":
            return self._earlier is not None
        if action in ("open", "hand", "forget"):
            return bool(self._list.chosen)
        return super().check_action(action, parameters)

    @on(OptionList.OptionSelected)
    def action_open(self) -> None:
        if meeting := self._list.chosen:
            self.app.push_screen(MeetingPage(self.seat, meeting.id))

    @attempt()
    async def action_merge(self) -> None:
        if (later := self._list.chosen) and (earlier := self._earlier):
            about = f"“{later.title}” joins “{earlier.title}”. A meeting can be split again."
            if await self.app.push_screen_wait(Confirm("Merge these meetings?", "Merge", about)):
                merged = await in_thread(lambda: meetings.merge(self.seat.companion(), earlier.id, later.id))
                self._list.go_to(merged.id)
                self.flash("Merged")

    @attempt()
    async def action_hand(self) -> None:
        if meeting := self._list.chosen:
            await hand_over(self, self.seat, meeting.id)

    @attempt()
    async def action_forget(self) -> None:
        if meeting := self._list.chosen:
            await self.forget(meeting.id)

    @property
    def _earlier(self) -> Episode | None:
        return next(iter(self._list.records[(self._list.highlighted or 0) + 1 :]), None)

    @on(OptionList.OptionHighlighted)
    def _describe(self) -> None:
        nothing = literal("No meetings yet. /listen hears one, and `tars import` reads a recording.", MUTED)
        self._overview.update(_overview(self._list.chosen) if self._list.chosen else nothing)
        self.refresh_bindings()


def _row(meeting: Episode) -> Content:
    return literal(f"{meeting.time:%Y-%m-%d %H:%M}  ", MUTED) + literal(meeting.title)


def _overview(meeting: Episode) -> Hanging:
    rows = [literal(meeting.title, "bold"), literal(" · ".join(meeting.topics), MUTED)][: 1 + bool(meeting.topics)]
    for section in meeting.overview.split("\n\n"):
        first, *rest = section.split("\n")
        rows += [Content(" "), literal(first, "$text-primary"), *map(literal, rest)] if rest else [literal(first)]
    bullet = literal("• ", MUTED)
    return Hanging(*((bullet, row[2:]) if row.plain.startswith("- ") else (Content(), row) for row in rows))
