"""What a meeting has come to so far: its transcript, its notes, and what earlier meetings said."""

import time

from textual.containers import Container, Vertical

from tars.tui.background import attempt, in_thread
from tars.tui.live.reading import read_board, read_related
from tars.tui.live.rows import Rows
from tars.tui.seat import Seat

SECONDS_BETWEEN_SEARCHES = 10  # for related notes


class Board(Container):
    def __init__(self, seat: Seat) -> None:
        self.transcript = Rows("Transcript", "transcript")
        self._notes = Rows("Notes", "notes")
        self._related = Rows("From earlier meetings", "notes related")
        self._related.display = False
        super().__init__(self.transcript, Vertical(self._notes, self._related))
        self._seat = seat
        self._searched_at = 0.0
        self._note_count = 0

    async def begin(self) -> None:
        self.transcript.wait("Loading the speech model. The sound is kept meanwhile.")
        self._notes.wait("Decisions and actions appear here as they are found.")
        self._related.display = False
        await self.transcript.show({})
        await self._notes.show({})

    def end(self) -> None:
        self.transcript.wait("Nothing was transcribed.")
        self.transcript.end_previews()
        self._notes.wait("Nothing was noted.")

    async def reload(self, episode_id: str, *, is_going_on: bool, renews_related: bool) -> str:
        """Gives the meeting's title."""
        board = await in_thread(read_board, self._seat, episode_id)
        if len(board.notes) != self._note_count:  # setting a title repaints its pane
            self._note_count = len(board.notes)
            self._notes.border_title = f" Notes · {len(board.notes)} " if board.notes else " Notes "
        await self.transcript.show(board.turns)
        await self._notes.show(board.notes)
        is_due = is_going_on and board.turns and time.monotonic() > self._searched_at + SECONDS_BETWEEN_SEARCHES
        if is_due or (renews_related and self._related.display):
            self._searched_at = time.monotonic()
            self._find_related(episode_id)
        return board.title

    @attempt()
    async def _find_related(self, episode_id: str) -> None:
        related = await in_thread(read_related, self._seat, episode_id)
        await self._related.show(related)
        self._related.display = bool(related)
