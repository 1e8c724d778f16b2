"""What happened, day by day and the latest first."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from tars.dates import now, parse_period, spoken_date
from tars.memory.records import Episode, Memory
from tars.memory.timeline import Day
from tars.text import one_line
from tars.tui.actions import key_of, with_keys
from tars.tui.background import attempt, in_thread
from tars.tui.grouped import Grouped, Heading, More
from tars.tui.opening import open_record
from tars.tui.page import Page
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, kind_label, lines, literal

DAYS_A_PAGE = 14
SHOWN_AT_FIRST = 6  # of each day
ONE_MORE_PAGE = 200
LONGEST_ROW = 300  # characters
NOTHING = "Nothing has happened yet. {page.close} goes back, to chat or /listen."


class TimelinePage(Page):
    DEFAULT_CSS = """
    TimelinePage {
        #detail { padding: 0 1; }
        &.-wide #days { width: 2fr; }
        &.-narrow #detail { height: 5; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "earlier", "Earlier", priority=True, tooltip="Earlier days", id="timeline.earlier"),
        Binding("right", "later", "Later", priority=True, tooltip="Later days", id="timeline.later"),
        Binding("g", "ask_date", "Go to date", id="timeline.jump"),
        Binding("t", "today", "Today", id="timeline.today"),
    ]

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._list: Grouped[Episode | Memory] = Grouped(_row, "Latest first", id="days")
        self._detail = Static()
        self._until = self._shown_until = now().date()
        self._limits: dict[date, int] = {}
        self._earlier: date | None = None  # the latest day of the page before
        self._later: date | None = None  # and of the page after

    def body(self) -> ComposeResult:
        yield Container(self._list, VerticalScroll(self._detail, id="detail", classes="pane"), classes="panes")

    async def load(self) -> None:
        days, self._earlier, self._later = await in_thread(self._read, self._until)
        rows = [row for day in days for row in _rows(day)]
        earlier = [More("earlier", f"{key_of('timeline.earlier')} earlier days")] * bool(self._earlier)
        self._list.show(
            [*rows, *earlier] or [Heading("", literal(with_keys(NOTHING), MUTED))],
            from_top=self._until != self._shown_until,
        )
        self._shown_until = self._until
        span = dict.fromkeys(spoken_date(day.date) for day in days[-1:] + days[:1])
        self.set_heading("timeline", " – ".join(span))
        self._describe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        usable = {
            "earlier": self._earlier,
            "later": self._later,
            "today": self._until != now().date(),
        }
        return bool(usable[action]) if action in usable else super().check_action(action, parameters)

    @on(OptionList.OptionSelected)
    def _selected(self) -> None:
        self._open()

    @attempt()
    async def _open(self) -> None:
        chosen = self._list.chosen
        if record := self._list.record:
            await open_record(self, record)
        elif chosen and chosen.id == "earlier":
            self.action_earlier()
        elif chosen:
            day = date.fromisoformat(chosen.id)
            self._limits[day] = self._limits.get(day, 0) + ONE_MORE_PAGE
            self._list.action_cursor_up()
            self.reload()

    def action_earlier(self) -> None:
        self._go(self._earlier or self._until)

    def action_later(self) -> None:
        self._go(self._later or self._until)

    def action_today(self) -> None:
        self._go(now().date())

    @attempt()
    async def action_ask_date(self) -> None:
        async def go(words: str) -> None:
            self._go((await in_thread(parse_period, words)).last)

        await self.ask_and_save("Go to", go, "", "Such as “last tuesday”, “March” or 2026-03-10.")

    def _go(self, day: date) -> None:
        self._until = day
        self.reload()

    def _read(self, until: date) -> tuple[list[Day], date | None, date | None]:
        timeline = self.space.timeline
        # Before the first day there is nothing to show, so the first page is shown.
        dates = timeline.days_until(until, DAYS_A_PAGE + 1) or timeline.days_after(until, DAYS_A_PAGE)[::-1]
        days = [timeline.day(day, self._limits.get(day, SHOWN_AT_FIRST)) for day in dates[:DAYS_A_PAGE]]
        later = timeline.days_after(dates[0], DAYS_A_PAGE) if dates else []
        return days, max(dates[DAYS_A_PAGE:], default=None), max(later, default=None)

    @on(OptionList.OptionHighlighted)
    def _describe(self) -> None:
        record = self._list.record
        self._detail.update(_in_full(record) if record else "")
        self.refresh_bindings()


def _rows(day: Day) -> Iterator[Episode | Memory | Heading | More]:
    today = now().date()
    near = {today: "today", today - timedelta(1): "yesterday", today + timedelta(1): "tomorrow"}.get(day.date)
    aside = f"{f' · {near}' * bool(near)} · {day.total:,}"
    yield Heading(
        f"day {day.date}", literal(f"● {spoken_date(day.date)}", "bold $text-primary") + literal(aside, MUTED)
    )
    yield from day.records
    if hidden := day.total - len(day.records):
        yield More(day.date.isoformat(), f"{hidden:,} more")


def _row(record: Episode | Memory) -> Content:
    rail = literal("│ ", "$foreground 25%")
    if isinstance(record, Episode):
        return rail + literal(f"{record.kind:<11}{record.time:%H:%M} ", MUTED) + literal(record.title, "bold")
    text = literal(one_line(record.text[:LONGEST_ROW]), "" if record.status == "active" else MUTED)
    return rail + kind_label(record.kind, 11) + text


def _in_full(record: Episode | Memory) -> Content:
    if isinstance(record, Episode):
        about = [record.kind, f"{spoken_date(record.time.date())} {record.time:%H:%M}", *record.topics]
        return lines([literal(record.title, "bold"), literal(" · ".join(about), MUTED), literal(record.abstract)])
    details = [
        record.status != "active" and record.status,
        record.speaker and f"said by {record.speaker}",
        record.due and f"due {spoken_date(record.due)}",
        *(f"#{tag}" for tag in record.tags),
    ]
    aside = "".join(f" · {each}" for each in details if each)
    return lines([literal(record.text), kind_label(record.kind) + literal(aside, MUTED)])
