"""The status line: the model, where text is sent, tokens and cost, the size of memory, slow work, the MCP address."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from tars.config import Config
from tars.personas import Persona
from tars.text import plural
from tars.tui.background import attempt, in_thread
from tars.tui.desk import Desk
from tars.tui.seat import Seat
from tars.tui.theme import literal

if TYPE_CHECKING:
    from tars.chat.destinations import Destination

BAR_WIDTH = 10


class _Part(Static):
    """Every write to memory comes here, and a layout of the screen is needed only if the text's width changes."""

    _shown = Content()

    def show(self, text: Content) -> None:
        if not text.is_same(self._shown):
            self.update(text, layout=text.cell_length != self._shown.cell_length)
            self._shown = text


class StatusLine(Horizontal):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self._left = _Part(id="facts")
        self._remote = Static(id="remote")
        self._right = _Part(id="server")
        self._setting: tuple[Config, Persona, bool] | None = None
        self._seat: Seat | None = None
        self._address = ""
        self._note = literal("MCP starting…" if config.server.enabled else "MCP off")
        self._tasks: dict[str, int] = {}

    def compose(self) -> ComposeResult:
        yield self._remote
        yield self._left
        yield self._right

    def show_desk(self, desk: Desk) -> None:
        seat = self._seat = desk.seat
        count = "opening memory…" if desk.memory_count is None else plural(desk.memory_count, "memory")
        model = (seat.persona.model or seat.tars.config.llm.model or "no model").rpartition("/")[2]
        self._left.show(literal(" · ".join(filter(None, (model, desk.chat.usage_text, count)))))
        setting = (seat.tars.config, seat.persona, desk.chat.is_private)
        if setting != self._setting and desk.memory_count is not None:  # not before the first paint
            self._setting = setting
            self._show_destinations(*setting)
        self._draw()

    @attempt()
    async def _show_destinations(self, config: Config, persona: Persona, is_private: bool) -> None:
        destinations = await in_thread(_destinations, config, persona, is_private)
        if self._setting == (config, persona, is_private):
            self._remote.display = bool(destinations)
            self._remote.update(literal(f"↑ sent to {', '.join(dict.fromkeys(each.host for each in destinations))}"))
            self._remote.tooltip = literal("\n".join(f"For {each.purpose}: {each.model}" for each in destinations))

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
            self._right.show(Content.assemble(*bar, literal(f" {percent}% {task}")))
        elif self._seat and self._seat.is_demo:
            self._right.show(literal("the demo is not served over MCP"))
        elif self._seat and self._address:
            self._right.show(literal(f"MCP {self._address}/mcp/{self._seat.key}"))
        else:
            self._right.show(self._note)


def _destinations(config: Config, persona: Persona, is_private: bool) -> list["Destination"]:
    from tars.chat.destinations import remote_destinations

    return remote_destinations(config, persona, off_record=is_private)
