"""The main screen: it keeps a desk for each persona, and hands each action to its owner."""

from contextlib import ExitStack
from pkgutil import resolve_name
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from tars.app.tars import Tars
from tars.errors import InputError, TarsError
from tars.memory.folder import is_locked
from tars.personas import Persona, persona_names
from tars.tui import startup
from tars.tui.actions import ACTIONS, SCREENS, Completion, bindings, complete, read_command
from tars.tui.background import Progressed, Warned, after_paint, attempt, in_thread
from tars.tui.chat.composer import Composer
from tars.tui.desk import Desk
from tars.tui.frame.header import Header
from tars.tui.frame.personas import PersonaList
from tars.tui.frame.status import StatusLine
from tars.tui.messages import ActivityChanged, Reconfigured, Refused, ReplyEnded, ReplyGrew, Submitted, Written
from tars.tui.seat import DEMO, DemoSeat, Seat
from tars.tui.voice import VoiceBar

WIDE = 120  # columns


class MainScreen(Screen[None]):
    AUTO_FOCUS = "Prompt"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(),
        Binding("pageup", "page(-1)", show=False, priority=True, id="page-up"),
        Binding("pagedown", "page(1)", show=False, priority=True, id="page-down"),
        Binding("ctrl+home", "jump(-1)", show=False, id="chat-start"),
        Binding("ctrl+end", "jump(1)", show=False, id="chat-end"),
        Binding("alt+up", "walk(-1)", show=False, id="block-up"),
        Binding("alt+down", "walk(1)", show=False, id="block-down"),
    ]

    def __init__(self, tars: Tars, persona: str, cleanup: ExitStack) -> None:
        super().__init__()
        self.served_at = ""
        self._tars = tars
        self._cleanup = cleanup
        self._desks: dict[str, Desk] = {}
        self._personas: dict[str, Persona | None] = {}  # None for one whose file is broken
        self._locked: set[str] = set()
        self._problems = self._read_personas()
        self._is_quitting = False
        self._before_demo = self.desk = self._new_desk(Seat(tars, tars.persona(persona)))
        if persona in self._locked:
            self.desk.seat.admitted.clear()
        self._composer = Composer(self._complete)
        self._voice = VoiceBar(self.desk.seat)
        self._status = StatusLine(tars.config)

    def compose(self) -> ComposeResult:
        # Textual would set this once everything is mounted, and then style it all again.
        self.add_class("-wide" if self.app.size.width >= WIDE else "-narrow")
        yield Header()
        with Container(id="body"):
            yield PersonaList()
            with Vertical():
                yield Container(self.desk, id="desks")
                yield self._voice
                yield self._composer
        yield self._status
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._redraw()
        after_paint(self, self._start)

    def can_do(self, name: str) -> bool:
        return bool(self._owner(name).check_action(name, ()))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "do":
            return self.can_do(str(parameters[0]))
        return action != "leave" or self.desk.seat.is_demo

    async def do(self, name: str, argument: str = "") -> None:
        """The one way in, from a key, the palette or the prompt."""
        action = ACTIONS[name]
        try:
            if argument and not action.argument:
                raise InputError(f"/{name} takes nothing after it.")
            arguments = (argument,) if argument else ()
            if name in SCREENS:
                screen = await in_thread(resolve_name, f"{__package__}.{SCREENS[name]}")  # importing can take a second
                await self.app.push_screen(screen(self.desk.seat, *arguments))
            elif not await self.app.run_action(("", name, arguments), self._owner(name)):
                self._composer.hint(f"/{name} has nothing to do just now.")
        except TarsError as error:
            self.post_message(Refused(f"/{name} {argument}" if argument else "", str(error)))

    async def action_do(self, name: str) -> None:
        await self.do(name)

    async def action_persona(self, name: str = "") -> None:
        if not name:
            closed = self._locked - self._desks.keys()  # a dialog would stop the way round
            keys = [key for key, persona in self._personas.items() if persona and key not in closed]
            name = keys[(keys.index(self.desk.seat.key) + 1) % len(keys)]
        name = DEMO if name == "demo" and DEMO in self._desks else name.lower()
        if name not in self._desks:
            persona = await in_thread(self._tars.persona, name)
            if not await in_thread(self._tars.can_open, name):
                self._ask_and_go(persona)
                return
            await self._open(Seat(self._tars, persona))
        self._show(self._desks[name])

    @attempt()
    async def _ask_and_go(self, persona: Persona) -> None:
        from tars.tui.locking import ask_to_open

        if await ask_to_open(self, self._tars, persona.name):
            await self.action_persona(persona.name)
            await self._finish_meetings(persona)

    async def _admit(self, seat: Seat) -> None:
        """The TUI was started on a locked persona. Without its passphrase it goes to another, or ends."""
        from tars.tui.locking import ask_to_open

        try:
            if not await ask_to_open(self, self._tars, seat.key):
                await self.put_away(seat.key)
        except TarsError as error:
            self.app.exit(return_code=1, message=str(error))
        finally:
            seat.admitted.set()

    async def put_away(self, name: str) -> None:
        """Close a persona, so that it can be locked or deleted. If it was in view, another takes its place."""
        if desk := self._desks.get(name):
            if desk.activity:
                raise InputError(f"{desk.seat.persona.title} is {desk.activity}: let that end first.")
            if desk in (self.desk, self._before_demo):
                self._before_demo = await self._another_desk(name)
                self._show(self._before_demo)
            del self._desks[name]
            await desk.remove()
            desk.seat.close()
        await in_thread(self._tars.release, name)

    async def _another_desk(self, name: str) -> Desk:
        if desk := next((desk for key, desk in self._desks.items() if key not in (name, DEMO)), None):
            return desk
        for key, persona in self._personas.items():
            if persona and key not in (name, DEMO) and await in_thread(self._tars.can_open, key):
                return await self._open(Seat(self._tars, persona))
        raise InputError("Every other persona is locked: open one first, or do this from the command line.")

    async def action_demo(self) -> None:
        if DEMO not in self._desks:
            self._before_demo = self.desk
            desk = await self._open(await in_thread(DemoSeat, self._tars))
            desk.live.play_demo()
        self._show(self._desks[DEMO])

    async def action_leave(self) -> None:
        desk = self._desks.pop(DEMO)
        del self._personas[DEMO]
        self._show(self._before_demo)
        await desk.remove()
        in_thread(desk.live.abandon).add_done_callback(lambda _: in_thread(desk.seat.close))

    async def action_theme(self, name: str = "") -> None:
        await self.app.run_action(("app", "use_theme", (name,)))

    async def action_help(self) -> None:
        await self.app.run_action("help")

    @attempt()
    async def action_export(self, place: str = "") -> None:
        """The meeting while it is in view, else the chat."""
        from tars.tui.exporting import copy_notes, export_to_file

        desk = self.desk
        episode_id = desk.live.episode_id if desk.live.display else await in_thread(desk.seat.chat_id)
        if not episode_id:
            self._composer.hint("There is nothing to export yet. /meetings has the earlier meetings.")
        elif place:
            self.notify(await export_to_file(self, desk.seat, episode_id, place))
        else:
            await copy_notes(self, desk.seat, episode_id)
            self.notify("Copied as Markdown. /export FILE writes a file.")

    def action_page(self, direction: int) -> None:
        self.desk.chat.page(direction)

    def action_jump(self, direction: int) -> None:
        self.desk.chat.jump(direction)

    def action_walk(self, direction: int) -> None:
        self.desk.chat.walk(direction)

    def action_editor(self) -> None:
        self._composer.open_editor()

    def action_quit(self) -> None:
        if self._is_quitting or not self._recording():
            self.app.exit()
            return
        self._is_quitting = True
        for desk in self._recording():
            desk.live.action_stop()
        self.notify("Finishing the transcript first. Quit again to leave now: the sound is kept for the next start.")

    @on(Submitted)
    async def _take(self, event: Submitted) -> None:
        self._composer.hint("")
        if not (command := read_command(event.text)):
            self._voice.interrupt()
            self.desk.chat.send(event.text)
        elif command[0] in ACTIONS:
            await self.do(*command)
        else:
            help_key = ACTIONS["help"].key_name
            reason = f"There is no /{command[0]}: {help_key} lists them. To send it as text, put a space first."
            self.post_message(Refused(event.text, reason))

    @on(VoiceBar.Heard)
    def _heard(self, event: VoiceBar.Heard) -> None:
        if event.is_to_send:
            self.desk.chat.send(event.text)
        else:
            self._composer.insert(event.text)

    @on(ReplyGrew)
    def _speak(self, event: ReplyGrew) -> None:
        if event.seat_key == self.desk.seat.key:
            self._voice.say(event.text_so_far)

    @on(ReplyEnded)
    def _finish_speaking(self, event: ReplyEnded) -> None:
        if event.seat_key == self.desk.seat.key:
            self._voice.interrupt() if event.was_cancelled else self._voice.say(event.text, is_whole=True)

    @on(Reconfigured)
    @attempt()
    async def _reconfigure(self) -> None:
        await in_thread(self._tars.reconfigure)
        demo = self._personas.get(DEMO)
        self._personas = {}
        for problem in self._read_personas():
            self.notify(problem, severity="error", timeout=15)
        self._personas |= {DEMO: demo} if demo else {}
        for key, desk in self._desks.items():
            desk.seat.persona = self._personas.get(key) or desk.seat.persona
        self._redraw()

    @on(Refused)
    def _give_back(self, event: Refused) -> None:
        self._composer.give_back(event.draft, event.reason)

    @on(Warned)
    def _warn(self, event: Warned) -> None:
        self.notify(event.text, severity="warning", timeout=10)

    @on(Progressed)
    def _progress(self, event: Progressed) -> None:
        self._status.show_progress(event.label, event.percent)

    @on(Desk.Written)
    def _written(self, event: Desk.Written) -> None:
        self._status.show_desk(self.desk.seat, self.desk.memory_count)
        if event.seat is self.desk.seat:
            for page in self.app.screen_stack[1:]:
                page.post_message(Written())

    @on(ActivityChanged)
    def _redraw(self) -> None:
        if self._is_quitting and not self._recording():
            self.app.exit()
        seat = self.desk.seat
        recording = [desk.seat.persona.title for desk in self._recording() if desk.live.activity != "paused"]
        self.query_one(Header).show(seat, recording)
        activities = {key: desk.activity for key, desk in self._desks.items()}
        self.query_one(PersonaList).show(self._personas, seat.key, activities, self._locked)
        self._composer.address(seat.persona, self.desk.chat.draft)
        self._voice.follow(seat, is_replying=self.desk.chat.is_replying, is_in_a_meeting=bool(recording))
        self._status.show_desk(seat, self.desk.memory_count)
        self.refresh_bindings()

    @work
    async def _start(self) -> None:
        if not self.desk.seat.admitted.is_set():
            await self._admit(self.desk.seat)
        for problem in self._problems:
            self.notify(problem, severity="error", timeout=15)
        if self.served_at:
            self._status.show_server(self.served_at)
        elif self._tars.config.server.enabled:
            try:
                self._status.show_server(await in_thread(startup.serve, self._tars, self._cleanup))
            except TarsError as error:
                self._status.show_server_problem(str(error))
        for persona in [each for key, each in self._personas.items() if each and key != DEMO]:
            await self._finish_meetings(persona)

    async def _finish_meetings(self, persona: Persona) -> None:
        try:
            for title in await in_thread(startup.finish_meetings, self._tars, persona):
                self.notify(f"{persona.title} finished transcribing “{title}”, which was cut short.")
        except TarsError as error:
            self.notify(str(error), severity="error")

    def _read_personas(self) -> list[str]:
        problems = []
        for name in persona_names(self._tars.home):
            try:
                self._personas[name] = self._tars.persona(name)
            except TarsError as error:
                self._personas[name] = None
                problems.append(str(error))
        self._locked = {name for name in self._personas if is_locked(self._tars.home.space(name))}
        return problems

    def _new_desk(self, seat: Seat) -> Desk:
        desk = self._desks[seat.key] = Desk(seat)
        self._personas[seat.key] = seat.persona
        self._cleanup.callback(seat.close)
        self._cleanup.callback(desk.live.abandon)
        return desk

    async def _open(self, seat: Seat) -> Desk:
        desk = self._new_desk(seat)
        desk.display = False
        await self.query_one("#desks").mount(desk)
        return desk

    def _show(self, desk: Desk) -> None:
        self.desk.display = False
        self.desk, desk.display = desk, True
        self._redraw()

    def _owner(self, name: str) -> Widget:
        owners = {"screen": self, "chat": self.desk.chat, "live": self.desk.live, "voice": self._voice}
        return owners[ACTIONS[name].owner]

    def _recording(self) -> list[Desk]:
        return [desk for desk in self._desks.values() if desk.live.activity and not desk.seat.is_demo]

    def _complete(self, text: str) -> list[Completion]:
        personas = {key.lstrip(":"): each.description for key, each in self._personas.items() if each}
        choices = {"persona": personas, "theme": dict.fromkeys(sorted(self.app.available_themes), "")}
        return complete(text, (action for action in ACTIONS.values() if self.can_do(action.name)), choices)
