"""A persona's memory in numbers: its growth and kinds, its health, its jobs and who uses it."""

from datetime import date, timedelta
from itertools import accumulate
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Sparkline, Static

from tars.app import health
from tars.app.clients import clients
from tars.dates import now, spoken_date
from tars.text import plural
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import Notice
from tars.tui.overview import panels
from tars.tui.page import Page
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, literal

SPANS = (None, 30, 90, 365)  # days; None is all of them
FEWEST_DAYS = 14
# Jobs and clients are outside the change log, so no write tells of them.
SECONDS_BETWEEN_LOOKS = 3


class Kinds(Widget):
    DEFAULT_CSS = "Kinds { height: auto; }"

    def __init__(self) -> None:
        super().__init__()
        self.counts: dict[str, int] | None = None

    def render(self) -> Content:
        return Content() if self.counts is None else panels.kind_bars(self.counts, self.size.width)


class DashboardPage(Page):
    DEFAULT_CSS = """
    DashboardPage {
        #totals { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
        #panels { layout: grid; grid-size: 2 3; grid-gutter: 0 2; grid-columns: 1fr; grid-rows: 9fr 5fr 5fr; }
        &.-wide #panels { grid-gutter: 1 3; grid-rows: 2fr 1fr 1fr; margin-top: 1; }
        #clients { column-span: 2; }
        Sparkline { width: 1fr; height: 2fr; }
        #total > .sparkline--min-color { color: $primary 50%; }
        #total > .sparkline--max-color { color: $primary; }
        #daily { height: 1fr; }
        #daily > .sparkline--min-color { color: $secondary 25%; }
        #daily > .sparkline--max-color { color: $secondary; }
        .caption { height: 1; color: $foreground 60%; text-wrap: nowrap; text-overflow: ellipsis; }
        #axis { layout: horizontal; Static { width: 1fr; } #last { text-align: right; } }
    }
    """
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "span", "Span", tooltip="Plot a month, a quarter, a year or all", id="dashboard.span"),
        Binding(
            "c", "examine", "Check all", tooltip="Check the ledgers, sound, model and clients", id="dashboard.check"
        ),
    ]

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._span: int | None = SPANS[0]
        self._growth: dict[date, int] = {}
        self._is_examining = False
        self._kinds = Kinds()
        self._health, self._jobs, self._clients = Static(), Static(), Static()

    def body(self) -> ComposeResult:
        yield Static(id="totals")
        with Container(id="panels"):
            with Vertical(id="growth", classes="pane"):
                yield Sparkline(id="total")
                yield Static(id="busiest", classes="caption")
                yield Sparkline(id="daily")
                yield Container(Static(id="first"), Static(id="last"), id="axis", classes="caption")
            panes = {"Kinds": self._kinds, "Health": self._health, "Jobs": self._jobs, "Clients": self._clients}
            for title, content in panes.items():
                pane = VerticalScroll(content, id=title.lower(), classes="pane")
                pane.border_title = f" {title} "
                yield pane

    def on_mount(self) -> None:
        self.set_heading("dashboard")
        self.set_interval(SECONDS_BETWEEN_LOOKS, self._look_again)

    async def load(self) -> None:
        totals, self._kinds.counts, self._growth = await in_thread(self._count)
        self.query_one("#totals", Static).update(totals)
        self._kinds.refresh(layout=True)
        self._plot()
        await self._look()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._is_examining if action == "examine" else super().check_action(action, parameters)

    def action_span(self) -> None:
        self._span = SPANS[(SPANS.index(self._span) + 1) % len(SPANS)]
        self._plot()

    @attempt()
    async def action_examine(self) -> None:
        """Only on request: it reads every ledger whole, and calls the language model."""
        self._is_examining = True
        self.flash("Checking")
        try:
            findings = await in_thread(self._examine)
        finally:
            self._is_examining = False
            self.flash("")
        problems = plural(sum(each.state == "problem" for each in findings), "problem")
        self.app.push_screen(Notice(f"Health · {problems}", panels.health(findings)))

    def _examine(self) -> list[health.Finding]:
        from tars.connect.checking import check_registrations

        return [*health.examine(self.seat.tars), *check_registrations()]

    def _count(self) -> tuple[Content, dict[str, int], dict[date, int]]:
        space = self.space
        kinds = space.census.kinds()
        counts = {"memory": sum(kinds.values()), **space.census.episodes(), "turn": space.census.turns()}
        parts = [plural(count, noun) for noun, count in counts.items()]
        parts.append(f"{space.ledger.path.stat().st_size / 1e6:,.1f} MB")
        figures = (literal(number, "bold") + literal(f" {noun}", MUTED) for number, noun in map(str.split, parts))
        return literal(" · ", MUTED).join(figures), kinds, space.timeline.growth()

    def _plot(self) -> None:
        today = now().date()
        last = max([today, *self._growth])
        span = self._span or max((last - min(self._growth, default=today)).days + 2, FEWEST_DAYS)
        first = last - timedelta(span - 1)
        daily = [self._growth.get(first + timedelta(at), 0) for at in range(span)]
        total = list(accumulate(daily, initial=sum(count for day, count in self._growth.items() if day < first)))
        self.query_one("#growth").border_title = f" Growth · {sum(daily):,} noted in {plural(span, 'day')} "
        self.query_one("#total", Sparkline).data = total[1:]
        self.query_one("#daily", Sparkline).data = daily
        self.query_one("#busiest", Static).update(f"New each day · at most {max(daily):,}")
        for id, day in (("#first", first), ("#last", last)):
            self.query_one(id, Static).update(spoken_date(day)[4:])

    @attempt()
    async def _look_again(self) -> None:
        await self._look()

    async def _look(self) -> None:
        seat, name = self.seat, self.seat.persona.name
        self._jobs.update(panels.jobs(await in_thread(lambda: self.space.jobs.backlog())))
        self._clients.update(panels.clients(await in_thread(clients, seat.tars.home, name), name))
        self._health.update(panels.health(await in_thread(health.glance, seat.tars, name)))
