"""A meeting's turns: correcting them, naming their voices, and cutting the meeting at one."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from tars.app import meetings
from tars.memory.records import Span, Turn
from tars.text import clock, plural
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import Confirm
from tars.tui.hanging import Hanging
from tars.tui.page import Page
from tars.tui.records import Records
from tars.tui.theme import MUTED, spoken


class Transcript(Records[Turn]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "correct", "Fix", tooltip="Correct these words", id="transcript.correct"),
        Binding("n", "name", "Name", tooltip="Say who this voice is", id="transcript.name"),
        Binding("s", "split", "Split", tooltip="Start a second meeting here", id="transcript.split"),
        Binding("o", "credit", "Give this one turn to another speaker", show=False, id="transcript.credit"),
        Binding("left_square_bracket", "trim('start')", "Trim all before this", show=False, id="transcript.start"),
        Binding("right_square_bracket", "trim('end')", "Trim all after this", show=False, id="transcript.end"),
    ]

    def __init__(self, page: Page, episode_id: str) -> None:
        super().__init__(self._line, "Transcript", id="transcript")
        self._page = page
        self._episode_id = episode_id
        self._marked: Sequence[Span] = ()

    def mark(self, spans: Sequence[Span]) -> None:
        """Light up these words, and go to the first of them."""
        touched = {span.turn for span in (*self._marked, *spans)}
        self._marked = spans
        for at, turn in enumerate(self.records):
            if turn.id in touched:
                self.replace_option_prompt_at_index(at, self._line(turn))
        if spans and self.go_to(spans[0].turn):
            self.scroll_to_highlight(top=True)
            self.scroll_relative(y=-2, animate=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.chosen)

    @attempt()
    async def action_correct(self) -> None:
        if turn := self.chosen:
            await self._page.ask_and_save("What was said", lambda text: self._correct(turn, text=text), turn.visible)

    @attempt()
    async def action_credit(self) -> None:
        if turn := self.chosen:
            await self._page.ask_and_save("Who said this?", lambda who: self._correct(turn, speaker=who), turn.speaker)

    @attempt()
    async def action_name(self) -> None:
        if not (turn := self.chosen):
            return

        async def save(name: str) -> None:
            named = await in_thread(lambda: self._page.space.voices.name(self._episode_id, turn.speaker, name))
            known = ", and the voice will be known next time" * named.is_known
            self._page.flash(f"{named.name} has {plural(named.turns, 'turn')}{known}")

        about = "All their turns and actions take the name."
        await self._page.ask_and_save(f"Who is {turn.speaker or 'this'}?", save, about=about)

    @attempt()
    async def action_split(self) -> None:
        question = Confirm("Start a second meeting here?", "Split", "The two can be merged again.")
        turn, is_sure = self.chosen, await self.app.push_screen_wait(question)
        if turn and is_sure:
            await in_thread(lambda: meetings.split(self._page.seat.companion(), self._episode_id, turn.id))
            self._page.flash("The rest is now a meeting of its own")

    @attempt()
    async def action_trim(self, side: str) -> None:
        if turn := self.chosen:
            companion, id = await in_thread(self._page.seat.companion), self._episode_id
            if gone := await in_thread(meetings.trim, companion, id, **{side: turn.id}):
                self._page.offer_undo(f"Trimmed {plural(len(gone), 'turn')}", lambda: meetings.untrim(companion, id))

    async def _correct(self, turn: Turn, **change: str) -> None:
        await in_thread(lambda: meetings.correct(self._page.seat.companion(), turn.id, **change))

    def _line(self, turn: Turn) -> Hanging:
        time = "" if turn.start is None else f"{clock(turn.start)} "
        return Hanging((Content.styled(time, MUTED), spoken(turn, self._marked)))
