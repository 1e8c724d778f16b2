"""The status line: the model, the size of memory, slow work and the MCP address."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from tars.config import Config
from tars.text import plural
from tars.tui.seat import Seat
from tars.tui.theme import literal

BAR_WIDTH = 10


class StatusLine(Horizontal):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self._left = Static(id="facts")
        self._right = Static(id="server")
        self._seat: Seat | None = None
        self._address = ""
        self._note = literal("MCP starting…" if config.server.enabled else "MCP off")
        self._tasks: dict[str, int] = {}

    def compose(self) -> ComposeResult:
        yield self._left
        yield self._right

    def show_desk(self, seat: Seat, memory_count: int | None) -> None:
        self._seat = seat
        count = "opening memory…" if memory_count is None else plural(memory_count, "memory")
        self._left.update(literal(f"{seat.tars.config.llm.model or 'no model'} · {count}"))
        self._draw()

    def show_server(self, address: str) -> None:
        self._address = address
        self._draw()

    def show_server_problem(self, problem: str) -> None:
        self.notify(problem, severity="warning", timeout=10)
        self._note = literal(f"MCP off: {problem.partition(',')[0]}", "$text-warning")
        self._right.tooltip = literal(problem)
        self._draw()

    def show_progress(self, task: str, percent: int) -> None:
        self._tasks[task] = percent
        if percent >= 100:
            del self._tasks[task]
        self._draw()

    def _draw(self) -> None:
        if self._tasks:
            task, percent = next(iter(self._tasks.items()))
            filled = BAR_WIDTH * percent // 100
            bar = [("━" * filled, "$primary"), ("━" * (BAR_WIDTH - filled), "$foreground 20%")]
            self._right.update(Content.assemble(*bar, literal(f" {percent}% {task}")))
        elif self._seat and self._seat.is_demo:
            self._right.update("the demo is not served over MCP")
        elif self._seat and self._address:
            self._right.update(literal(f"MCP {self._address}/mcp/{self._seat.key}"))
        else:
            self._right.update(self._note)
