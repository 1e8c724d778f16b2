"""Actions and reminders by due date, the user's own apart from those they wait for."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.events import DescendantFocus
from textual.style import Style
from textual.widgets import OptionList, Static

from tars.memory.agenda import Task
from tars.memory.records import Memory
from tars.text import plural
from tars.tools import agenda
from tars.tools.specs import Forget
from tars.tui.actions import key_of
from tars.tui.agenda.tasks import Tasks, describe
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import AskText, Pick
from tars.tui.grouped import More
from tars.tui.opening import open_record
from tars.tui.page import Page
from tars.tui.seat import Seat
from tars.tui.theme import KEY, MUTED, literal

ONE_MORE_PAGE = 200
SECONDS_BETWEEN_LOOKS = 300  # so that a page left open overnight moves on a day
SNOOZES = {"An hour": "in 1 hour", "Until tomorrow": "tomorrow", "For a week": "in 7 d"}
ABOUT_DAYS = "Such as “friday”, “in 2 weeks” or “3 March”. Empty for no date."
ABOUT_TIMES = "Such as “in 20 minutes”, “friday 3pm” or “every monday 9am”."


class AgendaPage(Page):
    DEFAULT_CSS = """
    AgendaPage {
        &.-narrow Tasks.-empty { height: auto; }
        #detail { height: 3; padding: 0 1; border-top: solid $foreground 15%; }
        &.-wide #detail { height: 4; }
        #keys { height: 1; padding: 0 1; text-wrap: nowrap; link-style: none; link-color: $foreground 60%; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "close", "Done", tooltip="Close it, or all that are marked", id="agenda.close"),
        Binding("x", "reopen", "Reopen", tooltip="Open it again, or all that are marked", id="agenda.reopen"),
        Binding("a", "add_action", "Action", tooltip="Add an action to this side", id="agenda.action"),
        Binding("r", "add_reminder", "Reminder", tooltip="Add a reminder", id="agenda.reminder"),
        Binding("asterisk", "mark_group", "mark group", False, tooltip="Mark its whole group", id="agenda.group"),
        Binding("s", "snooze", "snooze", False, tooltip="Put it off", id="agenda.snooze"),
        Binding("w", "due", "when", False, tooltip="Change when it is due", id="agenda.due"),
        Binding("o", "owner", "owner", False, tooltip="Give it to someone else", id="agenda.owner"),
        Binding("e", "reword", "edit", False, tooltip="Reword it", id="agenda.edit"),
        Binding("d", "drop", "drop", False, tooltip="It will not be done", id="agenda.drop"),
        Binding("v", "switch", "closed", False, tooltip="Show what is closed, or open", id="agenda.view"),
    ]

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._mine, self._waiting = self._sides = Tasks("mine"), Tasks("waiting")
        self._detail = Static(id="detail")
        self._keys = Static(id="keys")
        self._limits: dict[tuple[agenda.Side, agenda.When], int] = {}
        self._titles: dict[str | None, str] = {}
        self._shows_closed = False
        self._is_loaded = False
        self._added = ""

    def body(self) -> ComposeResult:
        yield Container(*self._sides, classes="panes")
        yield self._detail
        yield self._keys

    def on_mount(self) -> None:
        self.set_interval(SECONDS_BETWEEN_LOOKS, self.reload)

    async def load(self) -> None:
        groups, elsewhere, self._titles = await in_thread(self._read)
        notes = [literal(f"{plural(n, 'open action')} with {name}: /persona {name}", MUTED) for name, n in elsewhere]
        for side in (self._waiting, self._mine):
            own = [group for group in groups if group.side == side.side]
            side.show_groups(own, literal(self._nothing(side), MUTED), notes * (side is self._waiting))
            if side.go_to(self._added) or (own and not self._is_loaded):
                self._added = ""
                side.focus()
        self._is_loaded = True
        self.set_heading("agenda", "closed" * self._shows_closed)
        self._describe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("close", "reopen", "snooze", "due", "drop"):
            return bool(self._targets) and self._shows_closed == (action == "reopen")
        if action == "owner":
            return isinstance(self._side.record, Memory)
        if action in ("reword", "mark_group"):
            return bool(self._side.record)
        return super().check_action(action, parameters)

    def action_mark_group(self) -> None:
        self._side.mark_group()

    @attempt()
    async def action_close(self) -> None:
        await self._change("Closed", self._targets, status="done")

    @attempt()
    async def action_reopen(self) -> None:
        await self._change("Reopened", self._targets, status="active")

    @attempt()
    async def action_drop(self) -> None:
        await self._change("Dropped", self._targets, status="archived")

    @attempt()
    async def action_snooze(self) -> None:
        tasks = self._targets
        has_hours = not any(isinstance(task, Memory) for task in tasks)
        choices = [*list(SNOOZES.items())[not has_hours :], ("Until…", "")]
        if due := await self.app.push_screen_wait(Pick("Snooze", choices)):
            self._side.action_cursor_down()  # or the highlight would follow it to its new day
            await self._change("Snoozed", tasks, due=due)
        elif due == "":
            self.action_due()

    @attempt()
    async def action_due(self) -> None:
        tasks = self._targets
        about = ABOUT_DAYS if all(isinstance(task, Memory) for task in tasks) else ABOUT_TIMES
        await self.ask_and_save("Due", lambda due: self._change("Moved", tasks, due=due), "", about, or_nothing=True)

    @attempt()
    async def action_owner(self) -> None:
        tasks, me = [task for task in self._targets if isinstance(task, Memory)], self.seat.tars.config.user.speaker

        async def give(name: str) -> None:
            await self._change("Handed over", tasks, owner=me if name.lower() == "me" else name)

        await self.ask_and_save("Owner", give, "", "A name, or “me”.")

    @attempt()
    async def action_reword(self) -> None:
        if task := self._side.record:
            await self.ask_and_save("Edit", lambda text: self._change("Reworded", [task], text=text), task.text)

    @attempt()
    async def action_add_action(self) -> None:
        owner: str | None = self.seat.tars.config.user.speaker
        if self._side is self._waiting:
            owner = await self.app.push_screen_wait(AskText("Whom are you waiting for?"))
        if owner:
            await self._add("action", ABOUT_DAYS, lambda text, due: agenda.add_action(self.tools, text, due, owner))

    @attempt()
    async def action_add_reminder(self) -> None:
        await self._add("reminder", ABOUT_TIMES, lambda text, when: agenda.add_reminder(self.tools, text, when))

    def action_switch(self) -> None:
        self._shows_closed = not self._shows_closed
        self.reload()

    @on(OptionList.OptionSelected)
    def _selected(self) -> None:
        if isinstance(self._side.chosen, More) and (group := self._side.group):
            self._limits[group.side, group.when] = len(group.tasks) + ONE_MORE_PAGE
            self._side.action_cursor_up()
            self.reload()
        else:
            self._open_source()

    @attempt()
    async def _open_source(self) -> None:
        if isinstance(task := self._side.record, Memory):
            await open_record(self, task)

    @property
    def _side(self) -> Tasks:
        return self._waiting if self.focused is self._waiting else self._mine

    @property
    def _targets(self) -> list[Task]:
        return [*self._mine.marked, *self._waiting.marked] or list(filter(None, [self._side.record]))

    def _read(self) -> tuple[list[agenda.Group], list[tuple[str, int]], dict[str | None, str]]:
        groups = agenda.groups(self.tools, self._limits, closed=self._shows_closed)
        sources = {task.episode for group in groups for task in group.tasks if isinstance(task, Memory)}
        episodes = filter(None, map(self.space.episodes.get, filter(None, sources)))
        elsewhere = [] if self._shows_closed else list(agenda.open_elsewhere(self.tools).items())
        return groups, elsewhere, {episode.id: episode.title for episode in episodes}

    async def _change(self, done: str, tasks: Sequence[Task], **changes: Any) -> None:
        await in_thread(lambda: agenda.change(self.tools, tasks, **changes))
        for side in self._sides:
            side.unmark()
        self.offer_undo(f"{done} {len(tasks)}" if len(tasks) > 1 else done, lambda: agenda.put_back(self.tools, tasks))

    async def _add(self, what: str, about: str, add: Callable[[str, str], Task]) -> None:
        async def ask_when(text: str) -> None:
            errand, phrase = await in_thread(agenda.split_time, text)

            async def store(when: str) -> None:
                # If those words were no time after all, as in "Ring May", they stay in the text.
                task = await in_thread(add, errand if phrase in when else text, when)
                self._added, self._shows_closed = task.id, False
                self.offer_undo("Added", lambda: self.tools.forget(Forget(task.id)))
                self.reload()

            await self.ask_and_save("When?", store, phrase, about, or_nothing=True)

        await self.ask_and_save(f"New {what}", ask_when)

    def _nothing(self, side: Tasks) -> str:
        if self._shows_closed:
            return f"Nothing is closed. {key_of('agenda.view')} goes back to what is open."
        if side is self._waiting:
            return f"Nobody owes you anything. With this pane chosen, {key_of('agenda.action')} adds an action."
        if not self.seat.tars.config.user.name and self._waiting.groups:
            return "Give your name in /settings to have your own actions here."
        return f"Nothing to do. {key_of('agenda.action')} adds an action, and {key_of('agenda.reminder')} a reminder."

    @on(OptionList.OptionHighlighted)
    @on(DescendantFocus)
    def _describe(self) -> None:
        task = self._side.record
        source = self._titles.get(task.episode, "") if isinstance(task, Memory) else ""
        self._detail.update(describe(task, source) if task else "")
        self.refresh_bindings()
        self._keys.update(Content("  ").join(map(self._link, self._keys_beyond_the_footer())))

    def _keys_beyond_the_footer(self) -> list[Binding]:
        hidden = (each.binding for each in self.active_bindings.values() if not each.binding.show)
        return [binding for binding in hidden if (binding.id or "").startswith("agenda.")]

    def _link(self, binding: Binding) -> Content:
        label = binding.description.replace("closed", "open") if self._shows_closed else binding.description
        link = literal(f" {label}").stylize(Style.from_meta({"@click": f"screen.{binding.action}"}))
        return literal(self.app.get_key_display(binding), KEY) + link
