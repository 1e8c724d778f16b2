"""One side of the agenda: its tasks by when they are due, some of them marked."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content

from tars.dates import now, spoken_date
from tars.memory.agenda import Task
from tars.memory.records import Memory
from tars.text import one_line, plural
from tars.tools.agenda import Group, Side, day_of, is_closed
from tars.tui.grouped import Grouped, Heading, More
from tars.tui.theme import KEY, MUTED, literal

TITLES = {"mine": "Mine", "waiting": "Waiting for others"}
COLOURS = {"Overdue": "$text-error", "Today": "$text-primary", "This week": "$text-secondary"}
BOX_COLUMNS = 3  # a click on these marks a task
LONGEST_ROW = 300  # characters


class Tasks(Grouped[Task]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "mark", "Mark", tooltip="Mark it, to change several at once", id="agenda.mark"),
    ]

    def __init__(self, side: Side) -> None:
        super().__init__(self._line, TITLES[side], id=side)
        self.side = side
        self.groups: list[Group] = []
        self._marked: set[str] = set()

    @property
    def marked(self) -> list[Task]:
        return [task for group in self.groups for task in group.tasks if task.id in self._marked]

    @property
    def group(self) -> Group | None:
        """The one that the highlight is in."""
        id = self.chosen and self.chosen.id
        return next((each for each in self.groups if id in (_more_id(each), *(task.id for task in each.tasks))), None)

    def show_groups(self, groups: Sequence[Group], nothing: Content, notes: Sequence[Content] = ()) -> None:
        self.groups = list(groups)
        self._marked = {task.id for task in self.marked}
        asides = [Heading(f"note {at}", each) for at, each in enumerate([*[nothing] * (not groups), *notes])]
        self.show([*(row for group in groups for row in _rows(group)), *asides])
        self.set_class(not groups, "-empty")
        self._entitle()

    def unmark(self) -> None:
        self._toggle(set(self._marked))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "select":  # a reminder has no source to open
            return isinstance(self.chosen, Memory | More)
        return bool(self.record) or action != "mark"

    def action_mark(self) -> None:
        if task := self.record:
            self._toggle({task.id})
            if task != self.groups[-1].tasks[-1]:
                self.action_cursor_down()

    def mark_group(self) -> None:
        if group := self.group:
            ids = {task.id for task in group.tasks}
            self._toggle(ids - self._marked or ids)

    def on_click(self, event: events.Click) -> None:
        at = event.style.meta.get("option")
        if at is not None and event.x < BOX_COLUMNS and not isinstance(self.records[at], Heading | More):
            event.prevent_default()
            self.highlighted = at
            self._toggle({self.records[at].id})

    def _toggle(self, ids: set[str]) -> None:
        self._marked ^= ids
        for at, each in enumerate(self.records):
            if each.id in ids:
                self.replace_option_prompt_at_index(at, self._row(each))
        self._entitle()

    def _entitle(self) -> None:
        total, marked = sum(group.total for group in self.groups), len(self._marked)
        self.border_title = (
            f" {TITLES[self.side]}{f' · {total:,}' * bool(total)}{f' · {marked} marked' * bool(marked)} "
        )

    def _line(self, task: Task) -> Content:
        box = literal("■ ", KEY) if task.id in self._marked else literal("✓ " if is_closed(task) else "□ ", MUTED)
        text = one_line(task.text[:LONGEST_ROW])
        if isinstance(task, Memory):
            owner = task.owner if self.side == "waiting" and task.owner and not text.startswith(task.owner) else ""
            words = literal(owner and f"{owner}: ", "bold") + literal(text)
        else:
            words = literal("↻ " if task.repeat else "◷ ", "$text-accent") + literal(text)
        due = _due(task)
        return box + literal(due and f"{due:<12}", MUTED) + words


def describe(task: Task, source: str) -> Content:
    """`source` is the title of the episode that it came from."""
    day = day_of(task)
    if isinstance(task, Memory):
        details = ["action", task.owner, day and f"due {spoken_date(day)}", source and f"from {source}"]
    else:
        time = task.due and day and f"due {spoken_date(day)} {task.due.astimezone():%H:%M}"
        turns = task.turns and f"{'every' if task.repeat else 'after'} {plural(task.turns, 'turn')}"
        details = ["reminder", time, turns or task.repeat]
    return literal(one_line(task.text)) + literal(f"\n{' · '.join(str(each) for each in details if each)}", MUTED)


def _rows(group: Group) -> Iterator[Task | Heading | More]:
    title = literal(group.when, f"bold {COLOURS.get(group.when, '$foreground')}")
    yield Heading(group.when, title + literal(f" · {group.total:,}", MUTED))
    yield from group.tasks
    if hidden := group.total - len(group.tasks):
        yield More(_more_id(group), f"{hidden:,} more")


def _more_id(group: Group) -> str:
    return f"more {group.when}"


def _due(task: Task) -> str:
    day, today = day_of(task), now().date()
    if not day:
        return ""
    if isinstance(task, Memory) or not task.due or not 0 <= (day - today).days < 7:
        return "today" if day == today else _short(day, today)
    return f"{'today' if day == today else spoken_date(day)[:3]} {task.due.astimezone():%H:%M}"


def _short(day: date, today: date) -> str:
    """Near days go by their weekday, and far ones by their year."""
    words = spoken_date(day).split()
    return " ".join(words[:-1] if abs((day - today).days) < 90 else words[1:])
