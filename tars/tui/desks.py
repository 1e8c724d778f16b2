"""The personas, a desk for each that has been visited, and which of them is in view."""

import asyncio
from contextlib import ExitStack

from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message

from tars.app.tars import Tars
from tars.errors import InputError, TarsError
from tars.memory.folder import is_locked
from tars.personas import Persona, persona_names
from tars.tui import startup
from tars.tui.background import attempt, in_thread
from tars.tui.desk import Desk
from tars.tui.seat import DEMO, DemoSeat, Seat


class Desks(Container):
    class Changed(Message):
        """Another desk is in view, or the personas are others."""

    def __init__(self, tars: Tars, persona: str, cleanup: ExitStack) -> None:
        super().__init__()
        self._tars = tars
        self._cleanup = cleanup
        self._rereading = asyncio.Lock()
        self.opened: dict[str, Desk] = {}
        self.personas, self.locked, self._problems = _read_personas(tars)
        self._before_demo = self.current = self._new_desk(Seat(tars, tars.persona(persona)))
        if persona in self.locked:
            self.current.seat.admitted.clear()

    @property
    def recording(self) -> list[Desk]:
        return [desk for desk in self.opened.values() if desk.live.activity and not desk.seat.is_demo]

    def compose(self) -> ComposeResult:
        yield self.current

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "leave" or self.current.seat.is_demo

    async def action_persona(self, name: str = "") -> None:
        if not name:
            closed = self.locked - self.opened.keys()  # a dialog would stop the way round
            keys = [key for key, each in self.personas.items() if key in self.opened or (each and key not in closed)]
            name = keys[(keys.index(self.current.seat.key) + 1) % len(keys)]
        name = DEMO if name == "demo" and DEMO in self.opened else name.lower()
        if name not in self.opened:
            persona = await in_thread(self._tars.persona, name)
            if not await in_thread(self._tars.can_open, name):
                self._ask_and_go(persona)
                return
            await self._open(Seat(self._tars, persona))
        self._show(self.opened[name])

    async def action_demo(self) -> None:
        if DEMO not in self.opened:
            self._before_demo = self.current
            desk = await self._open(await in_thread(DemoSeat, self._tars))
            desk.live.play_demo()
        self._show(self.opened[DEMO])

    async def action_leave(self) -> None:
        desk = self.opened.pop(DEMO)
        del self.personas[DEMO]
        self._show(self._before_demo)
        await desk.remove()
        in_thread(desk.live.abandon).add_done_callback(lambda _: in_thread(desk.seat.close))

    async def start(self) -> None:
        """If the TUI was started on a locked persona, then without its passphrase it goes to another, or ends."""
        if not (seat := self.current.seat).admitted.is_set():
            from tars.tui.locking import ask_to_open

            try:
                if not await ask_to_open(self, self._tars, seat.key):
                    await self.put_away(seat.key)
            except TarsError as error:
                self.app.exit(return_code=1, message=str(error))
            finally:
                seat.admitted.set()
        self._report(self._problems)

    async def finish_meetings(self, *personas: Persona | None) -> None:
        for persona in filter(None, personas):
            try:
                for title in await in_thread(startup.finish_meetings, self._tars, persona):
                    self.notify(f"{persona.title} finished transcribing “{title}”, which was cut short.")
            except TarsError as error:
                self.notify(str(error), severity="error")

    async def reread_personas(self) -> None:
        async with self._rereading:  # or an earlier reading could land after a later one
            self.personas, self.locked, problems = await in_thread(_read_personas, self._tars)
        self._report(problems)
        for key, desk in self.opened.items():
            self.personas[key] = desk.seat.persona = self.personas.get(key) or desk.seat.persona
        self.post_message(self.Changed())

    async def put_away(self, name: str) -> None:
        """Close a persona, so that it can be locked or deleted. If it was in view, another takes its place."""
        if desk := self.opened.get(name):
            if desk.activity:
                raise InputError(f"{desk.seat.persona.title} is {desk.activity}: let that end first.")
            if desk is self._before_demo or desk is self.current:
                self._before_demo = await self._another_desk(name)
            if desk is self.current:
                self._show(self._before_demo)
            del self.opened[name]
            await desk.remove()
            desk.seat.close()
        await in_thread(self._tars.release, name)

    @attempt()
    async def _ask_and_go(self, persona: Persona) -> None:
        from tars.tui.locking import ask_to_open

        if await ask_to_open(self, self._tars, persona.name):
            await self.action_persona(persona.name)
            await self.finish_meetings(persona)

    async def _another_desk(self, name: str) -> Desk:
        if desk := next((desk for key, desk in self.opened.items() if key not in (name, DEMO)), None):
            return desk
        for key, persona in self.personas.items():
            if persona and key not in (name, DEMO) and await in_thread(self._tars.can_open, key):
                return await self._open(Seat(self._tars, persona))
        raise InputError("Every other persona is locked: open one first, or do this from the command line.")

    def _report(self, problems: list[str]) -> None:
        for problem in problems:
            self.notify(problem, severity="error", timeout=15)

    def _new_desk(self, seat: Seat) -> Desk:
        desk = self.opened[seat.key] = Desk(seat)
        self.personas[seat.key] = seat.persona
        self._cleanup.callback(seat.close)
        self._cleanup.callback(desk.live.abandon)
        return desk

    async def _open(self, seat: Seat) -> Desk:
        desk = self._new_desk(seat)
        desk.display = False
        await self.mount(desk)
        return desk

    def _show(self, desk: Desk) -> None:
        self.current.display = False
        self.current, desk.display = desk, True
        self.post_message(self.Changed())


def _read_personas(tars: Tars) -> tuple[dict[str, Persona | None], set[str], list[str]]:
    """Each by its name, with None for one whose file is broken; those that are locked; and what is broken."""
    personas: dict[str, Persona | None] = {}
    problems = []
    for name in persona_names(tars.home):
        try:
            personas[name] = tars.persona(name)
        except TarsError as error:
            personas[name] = None
            problems.append(str(error))
    return personas, {name for name in personas if is_locked(tars.home.space(name))}, problems
