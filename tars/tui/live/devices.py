"""Choosing what a meeting is heard through, and checking that both sides arrive."""

from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Button, OptionList, Static

from tars.app.settings import change_settings
from tars.audio.check import Channel, Side, check_sides
from tars.audio.devices import inputs
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import Dialog, Pick
from tars.tui.seat import Seat
from tars.tui.settings.saving import own_home
from tars.tui.theme import MUTED, lines, literal

SOURCES = {
    "auto": "both sides where that works",
    "mic": "the microphone alone",
    "system": "system audio alone",
    "both": "both sides, always as a call",
}
SIDES: dict[Channel, str] = {"mic": "Microphone", "system": "System audio"}
METER_WIDTH = 30


class SoundCheck(Static):
    """A level for each side while it listens, and then what was found."""

    def __init__(self) -> None:
        super().__init__()
        self._levels = dict.fromkeys(SIDES, 0.0)

    @attempt(group="check")
    async def check(self, device: str) -> None:
        timer = self.set_interval(0.1, self._draw_levels)
        try:
            sides = await in_thread(check_sides, device, self._levels.__setitem__)
        finally:
            timer.stop()
        self.update(lines([_verdict(side) for side in sides]))

    def _draw_levels(self) -> None:
        rows = [literal("Say a few words. A soft tone will play.", MUTED)]
        for channel, level in self._levels.items():
            lit = round(level * METER_WIDTH)
            bar = [("━" * lit, "$text-success"), ("━" * (METER_WIDTH - lit), "$foreground 20%")]
            rows.append(Content.assemble(f"{SIDES[channel]:14}", *bar))
        self.update(lines(rows))


class DevicesDialog(Dialog[None]):
    DEFAULT_CSS = "DevicesDialog { HorizontalGroup { margin: 1 0; } Button { margin-right: 2; } }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "check", id="devices.check"),
        Binding("s", "sources", id="devices.sources"),
    ]
    KEYS = "Enter chooses · {devices.check} checks · {devices.sources} sources · {dialog.cancel} closes"

    def __init__(self, seat: Seat) -> None:
        self._tars = own_home(seat)
        self._ids: list[str] = []
        self._list = OptionList(compact=True)
        self._sources = Button(compact=True, action="screen.sources")
        self._check = SoundCheck()
        buttons = HorizontalGroup(
            Button("Check both sides", "primary", compact=True, action="screen.check"), self._sources
        )
        super().__init__("Microphone", "A change applies from the next meeting.", self._list, buttons, self._check)

    def on_mount(self) -> None:
        self._load()

    def action_check(self) -> None:
        self.workers.cancel_group(self._check, "check")
        self._check.check(self._tars.config.listen.device)

    @attempt()
    async def action_sources(self) -> None:
        if source := await self.app.push_screen_wait(Pick("Hear", [(about, name) for name, about in SOURCES.items()])):
            await in_thread(change_settings, self._tars, {"listen.source": source})
            self._load()

    @on(OptionList.OptionSelected)
    @attempt()
    async def _choose(self, event: OptionList.OptionSelected) -> None:
        await in_thread(change_settings, self._tars, {"listen.device": self._ids[event.option_index]})
        self._load()

    @attempt()
    async def _load(self) -> None:
        settings = self._tars.config.listen
        self._sources.label = f"Hear {SOURCES[settings.source]}"
        names = {"": "The system's default"} | {each.id: each.name for each in await in_thread(inputs)}
        names.setdefault(settings.device, settings.device)  # it is unplugged, or was given by part of its name
        self._ids = list(names)
        self._list.set_options(literal(f"{'●' if id == settings.device else '○'} {name}") for id, name in names.items())
        self._list.highlighted = self._ids.index(settings.device)


def _verdict(side: Side) -> Content:
    mark = ("✓ ", "$text-success") if side.state == "ok" else ("✗ ", "$text-warning")
    return Content.assemble(mark, (f"{SIDES[side.channel]}: ", "bold"), literal(side.advice or side.device))
