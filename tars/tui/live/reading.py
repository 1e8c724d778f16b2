"""What the live pane shows of a meeting. This blocks."""

from typing import NamedTuple

from textual.content import Content

from tars.dates import spoken_date
from tars.memory.records import Memory
from tars.text import clock, one_line
from tars.tui.live.rows import ROWS_SHOWN, Row
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, kind_label, literal, note_text, spoken


class Board(NamedTuple):
    title: str
    turns: dict[str, Row]
    notes: dict[str, Row]


def read_board(seat: Seat, episode_id: str) -> Board:
    space = seat.companion().space
    turns = [turn for turn in space.episodes.last_turns(episode_id, ROWS_SHOWN) if turn.visible]
    notes = [each for each in space.memories.of_episode(episode_id) if each.status == "active"]
    rows = {note.id: (kind_label(note.kind), note_text(note) + _replaced(seat, note)) for note in notes}
    for closing in space.closings.open():
        if (turn := space.closings.turn(closing)) and turn.episode == episode_id:
            action = note_text(space.memories.require(closing.action))
            rows[closing.id] = (literal("done?", "$text-warning"), action + literal(" · /done closes it", MUTED))
    lines = {turn.id: (literal(clock(turn.start or 0), MUTED), spoken(turn)) for turn in turns}
    return Board(space.episodes.require(episode_id).title, lines, rows)


def read_related(seat: Seat, episode_id: str) -> dict[str, Row]:
    from tars.tools.catching_up import related_notes

    companion = seat.companion()
    return {
        hit.id: (
            kind_label(hit.kind or ""),
            literal(one_line(hit.text)) + literal(f" · {spoken_date(hit.date)}", MUTED),
        )
        for hit in related_notes(companion.recall, companion.space, episode_id)
    }


def _replaced(seat: Seat, note: Memory) -> Content:
    earlier = [each for each in seat.companion().space.truth.replaced_by(note.id) if each.episode != note.episode]
    return literal("".join(f" · replaces “{one_line(each.text)}”" for each in earlier), MUTED)
