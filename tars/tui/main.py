"""The main screen: it lays out the frame, and hands each action and message to its owner."""

import gc
from contextlib import ExitStack
from pkgutil import resolve_name
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from tars.app.sync_timer import SyncTimer
from tars.app.tars import Tars
from tars.errors import InputError, TarsError
from tars.tui import startup
from tars.tui.actions import ACTIONS, SCREENS, Completion, bindings, complete, key_of, read_command
from tars.tui.background import Progressed, Warned, after_paint, attempt, in_thread
from tars.tui.chat.composer import Composer
from tars.tui.desk import Desk
from tars.tui.desks import Desks
from tars.tui.frame.header import Header
from tars.tui.frame.keys import KeyLine
from tars.tui.frame.painter import Painter
from tars.tui.frame.personas import PersonaList
from tars.tui.frame.status import StatusLine
from tars.tui.messages import ActivityChanged, Reconfigured, Refused, ReplyEnded, ReplyGrew, Submitted, Written
from tars.tui.seat import DEMO
from tars.tui.voice import VoiceBar

WIDE = 120  # columns
SMALLEST = Size(40, 10)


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
        self._compositor = Painter()
        self.served_at = ""
        self._tars = tars
        self._cleanup = cleanup
        self._is_quitting = False
        self._desks = Desks(tars, persona, cleanup)
        self._composer = Composer(self._complete)
        self._voice = VoiceBar(self.desk.seat)
        self._status = StatusLine(tars.config)

    @property
    def desk(self) -> Desk:
        return self._desks.current

    def compose(self) -> ComposeResult:
        # Textual would set this once everything is mounted, and then style it all again.
        self.add_class("-wide" if self.app.size.width >= WIDE else "-narrow")
        yield Header()
        with Container(id="body"):
            yield PersonaList()
            with Vertical():
                yield self._desks
                yield self._voice
                yield self._composer
        yield self._status
        yield KeyLine()

    def on_mount(self) -> None:
        self._redraw()
        after_paint(self, self._start)
        self.watch(self.app, "app_focus", self._focus_prompt, init=False)

    def on_resize(self, event: events.Resize) -> None:
        self.query_one(Header).warn_of_size(event.size.width < SMALLEST.width or event.size.height < SMALLEST.height)

    def _focus_prompt(self, is_in_front: bool) -> None:
        """In a browser the app starts out of focus, and then Textual focuses nothing."""
        if is_in_front and not self.focused:
            self.set_focus(self.query_one(self.AUTO_FOCUS))

    def can_do(self, name: str) -> bool:
        return bool(self._owner(name).check_action(name, ()))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "do" or self.can_do(str(parameters[0]))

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

    async def put_away(self, name: str) -> None:
        await self._desks.put_away(name)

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
        if self.desk.seat.key in self._desks.locked:
            raise InputError(f"{self.desk.seat.persona.title} is locked, and an editor needs a plain file: write here.")
        self._composer.open_editor()

    def action_quit(self) -> None:
        if self._is_quitting or not self._desks.recording:
            self.app.exit()
            return
        self._is_quitting = True
        for desk in self._desks.recording:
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
            help_key = key_of("help")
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
    async def _reread_personas(self) -> None:
        await self._desks.reread_personas()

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
        self._status.show_desk(self.desk)
        if event.seat is self.desk.seat:
            for page in self.app.screen_stack[1:]:
                page.post_message(Written())

    @on(ActivityChanged)
    @on(Desks.Changed)
    def _redraw(self) -> None:
        if self._is_quitting and not self._desks.recording:
            self.app.exit()
        seat = self.desk.seat
        recording = [desk.seat.persona.title for desk in self._desks.recording if desk.live.activity != "paused"]
        self.query_one(Header).show(seat, recording)
        activities = {key: desk.activity for key, desk in self._desks.opened.items()}
        self.query_one(PersonaList).show(self._desks.personas, seat.key, activities, self._desks.locked)
        self._composer.address(seat.persona, self.desk.chat.draft)
        self._voice.follow(seat, is_replying=self.desk.chat.is_replying, is_in_a_meeting=bool(recording))
        self._status.show_desk(self.desk)
        self.refresh_bindings()

    @attempt()
    async def _start(self) -> None:
        gc.set_threshold(5000, 2, 500)  # from now on in short pauses, which a key does not notice
        await self._desks.start()
        self._cleanup.callback(SyncTimer(self._tars).close)
        if self.served_at:
            self._status.show_server(self.served_at)
        elif self._tars.config.server.enabled:
            try:
                self._status.show_server(await in_thread(startup.serve, self._tars, self._cleanup))
            except TarsError as error:
                self._status.show_server_problem(str(error))
        await self._desks.finish_meetings(*(each for key, each in self._desks.personas.items() if key != DEMO))

    def _owner(self, name: str) -> Widget:
        desk = self.desk
        owners = {"screen": self, "desks": self._desks, "chat": desk.chat, "live": desk.live, "voice": self._voice}
        return owners[ACTIONS[name].owner]

    def _complete(self, text: str) -> list[Completion]:
        personas = {key.lstrip(":"): each.description for key, each in self._desks.personas.items() if each}
        choices = {"persona": personas, "theme": dict.fromkeys(sorted(self.app.available_themes), "")}
        return complete(text, (action for action in ACTIONS.values() if self.can_do(action.name)), choices)
