"""What TARS suspects and leaves to the user: doubtful pairs, actions said to be done, and junk."""

from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from tars.memory.closings import Closing
from tars.memory.records import Doubt, Span
from tars.memory.space import Space
from tars.text import one_line, plural
from tars.tools.auditing import Junk, junk_among
from tars.tools.reviewing import Answer, Entry, answer, to_review
from tars.tui.actions import with_keys
from tars.tui.background import attempt, in_thread
from tars.tui.memory.details import describe_memory, quotes
from tars.tui.page import SOURCE, Page
from tars.tui.records import Records
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, lines, literal


class Choice(NamedTuple):
    key: str
    about: type
    label: str
    help: str
    done: str


CHOICES: dict[Answer, Choice] = {
    "replace": Choice("r", Doubt, "Replace", "The newer holds; the older is history", "Replaced"),
    "older": Choice("o", Doubt, "Older", "The older holds; the newer is history", "Kept the older"),
    "both": Choice("b", Doubt, "Both", "Both are true", "Kept both"),
    "same": Choice("m", Doubt, "Merge", "They say the same: make them one", "Merged"),
    "accept": Choice("y", Closing, "Done", "Close the action", "Closed"),
    "dismiss": Choice("n", Closing, "Still open", "The action stays open", "Left open"),
    "archive": Choice("a", Junk, "Archive", "Put it away; recall still finds it", "Archived"),
    "keep": Choice("k", Junk, "Keep", "It belongs, and no audit lists it again", "Kept"),
}
QUESTIONS = {
    Doubt: "Does the newer replace the older?",
    Closing: "Is this action done?",
    Junk: "Does this belong in memory?",
}
FAULTS = {
    "secret": "It holds a password or a key, or did. Either answer leaves that masked.",
    "stack trace": "It looks like a stack trace or a log, with nothing learned from it.",
    "noise": "It looks like small talk.",
}
NOTHING = (
    "Nothing needs a verdict. Memories that may conflict, actions that someone says are done, and junk such as "
    "pasted secrets appear here as they are found. {page.close} closes this."
)


class Case(NamedTuple):
    entry: Entry | Junk
    label: str
    gist: str

    @property
    def id(self) -> str:
        return self.entry.id


class ReviewPage(Page):
    DEFAULT_CSS = """
    ReviewPage {
        .pane#cases { height: auto; max-height: 30%; }
        #question { padding: 1 1 0 1; }
        #sides Static { padding: 0 1; }
        .pane#right { margin-left: 2; }
        &.-empty #cases, &.-empty #sides { display: none; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(each.key, f"answer('{name}')", each.label, tooltip=each.help, id=f"review.{name}")
        for name, each in CHOICES.items()
    ]

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._list = Records(_row, "To settle", id="cases", wrap=False)
        self._question = Static(id="question")
        self._sides = [VerticalScroll(Static(), id=side, classes="pane") for side in ("left", "right")]
        self._suspects: list[str] | None = None  # an audit reads every memory, so it runs once
        self._settling: set[str] = set()

    def body(self) -> ComposeResult:
        yield from (self._list, self._question, Horizontal(*self._sides, id="sides"))

    def on_mount(self) -> None:
        self._audit()

    async def load(self) -> None:
        self._show(await in_thread(lambda: _cases(self.space, self._suspects or [])))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "answer":
            about = next(each.about for name, each in CHOICES.items() if name == parameters[0])
            return bool(self._list.chosen and isinstance(self._list.chosen.entry, about))
        return super().check_action(action, parameters)

    def action_answer(self, given: Answer) -> None:
        """The case leaves the list at once, so that the next key is for the next case."""
        if case := self._list.chosen:
            self._settling.add(case.id)
            self._show(self._list.records)
            self._settle(case, given)

    @attempt()
    async def _settle(self, case: Case, given: Answer) -> None:
        try:
            self.offer_undo(CHOICES[given].done, await in_thread(lambda: answer(self.space, case.entry, given, SOURCE)))
        finally:
            self._settling.discard(case.id)
            self.reload()

    @attempt()
    async def _audit(self) -> None:
        self._suspects = await in_thread(lambda: [junk.id for junk in junk_among(self.space.memories.recent())])
        self.reload()

    def _show(self, cases: list[Case]) -> None:
        cases = [case for case in cases if case.id not in self._settling]
        self._list.show(cases)
        self.set_heading("review", plural(len(cases), "question") if cases else "")
        self.set_class(not cases, "-empty")
        if cases and not self.focused:
            self._list.focus()
        self._describe()

    @on(OptionList.OptionHighlighted)
    def _describe(self) -> None:
        self.workers.cancel_group(self, "sides")
        self._show_sides()
        self.refresh_bindings()

    @attempt(group="sides")
    async def _show_sides(self) -> None:
        if not (case := self._list.chosen):
            self._question.update(literal("Looking it over…" if self._suspects is None else with_keys(NOTHING), MUTED))
            return
        sides = await in_thread(lambda: _sides(self.space, case.entry))
        self._question.update(literal(QUESTIONS[type(case.entry)], "bold $text-primary"))
        for pane, (title, text) in zip(self._sides, sides.items(), strict=True):
            pane.border_title = f" {title} "
            pane.query_one(Static).update(text)


def _cases(space: Space, suspects: list[str]) -> list[Case]:
    def text(id: str) -> str:
        return one_line(space.memories.require(id).text[:200])

    cases = [
        Case(each, "conflict?", f"{text(each.older)}  →  {text(each.newer)}")
        if isinstance(each, Doubt)
        else Case(each, "done?", text(each.action))
        for each in to_review(space)
    ]
    junk = junk_among(space.memories.by_id(suspects))
    return cases + [Case(each, each.fault, one_line(each.memory.text[:200])) for each in junk]


def _sides(space: Space, entry: Entry | Junk) -> dict[str, Content]:
    def memory(id: str) -> Content:
        return describe_memory(space, space.memories.require(id))

    if isinstance(entry, Doubt):
        return {"Older": memory(entry.older), "Newer": memory(entry.newer)}
    if isinstance(entry, Closing):
        said = quotes(space, [Span(entry.turn, entry.start, entry.end)])
        return {"Action": memory(entry.action), "Said since": lines(said)}
    return {"Memory": describe_memory(space, entry.memory), "Why it is listed": literal(FAULTS[entry.fault])}


def _row(case: Case) -> Content:
    style = {Doubt: "$text-accent", Closing: "$text-success", Junk: "$text-warning"}[type(case.entry)]
    return literal(f"{case.label:13}", style) + literal(case.gist)
