"""Drawing a neighbourhood in characters: what points at an entity on the left, and what it points at on the right.

Ana ──── works at ─╮  ╭──────╮ ╭─ is in ──▶ Ghent ┄ Belgium
                   ├─▶│ Mill ├─┤
 Bo ───── founded ─╯  ╰──────╯ ╰─ makes ──▶ flour
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content
from textual.style import Style

from tars.tools.neighbourhood import Edge
from tars.tui.theme import MUTED, literal

WIRE = "$foreground 40%"
LIT = "$text-primary"
BOX = "$primary"
ARM = 7  # the columns of an edge that are neither its name nor its predicate
LEAST_TEXT = 4  # columns, for a name or a predicate

# By whether a line leaves it upward, downward, to the left and to the right.
_JOINTS = {
    "UDLR": "┼", "UDL": "┤", "UDR": "├", "ULR": "┴", "DLR": "┬",
    "UD": "│", "UL": "╯", "UR": "╰", "DL": "╮", "DR": "╭", "LR": "─",
}  # fmt: skip


class Columns(NamedTuple):
    predicate: int
    name: int
    beyond: int


@dataclass
class Fan:
    """The edges on one side, of which as many are in view as there are rows for."""

    edges: Sequence[Edge]
    is_outgoing: bool
    first: int = 0

    def keep_in_view(self, at: int, height: int) -> None:
        self.first = min(max(self.first, at - self._room(height) + 1), at)

    def draw(self, columns: Columns, height: int, chosen: Edge | None) -> list[Content]:
        if not self.edges:
            return [Content()] * height
        middle, room = (height - 1) // 2, self._room(height)
        first = self.first = min(self.first, len(self.edges) - room)
        step = 2 if 2 * room - 1 <= height and room == len(self.edges) else 1
        top = middle - (room - 1) * step // 2
        arms = {top + at * step: edge for at, edge in enumerate(self.edges[first : first + room])}
        hidden = {top - 1: ("↑", first), max(arms) + 1: ("↓", len(self.edges) - first - room)}
        notes = {row: f"{arrow} {count} more" for row, (arrow, count) in hidden.items() if count}
        low, high = min(*arms, middle), max(*arms, middle)
        lit = next((range(min(row, middle), max(row, middle) + 1) for row in arms if arms[row] is chosen), range(0))

        rows = []
        for row in range(height):
            left, right = (row == middle, row in arms) if self.is_outgoing else (row in arms, row == middle)
            ways = "U" * (low < row <= high) + "D" * (low <= row < high) + "L" * left + "R" * right
            joint = _JOINTS.get(ways, " ")
            parts = [literal(joint, LIT if row in lit else WIRE)]
            if row in arms:
                parts += self._arm(arms[row], columns, arms[row] is chosen)
            elif row in notes:
                parts.append(literal(f" {notes[row]} ", MUTED))
            parts.append(Content(" " * (sum(columns) + ARM - sum(part.cell_length for part in parts))))
            line = Content("").join(parts if self.is_outgoing else parts[::-1])
            rows.append(line.stylize(Style.from_meta({"relation": arms[row].relation.id})) if row in arms else line)
        return rows

    def _room(self, height: int) -> int:
        """When some must be left out, a row at each end says how many."""
        return len(self.edges) if len(self.edges) <= height else height - 2

    def _arm(self, edge: Edge, columns: Columns, is_chosen: bool) -> list[Content]:
        """From the centre outward."""
        dash, wire = "─" if edge.holds else "╌", LIT if is_chosen else WIRE
        predicate = _fit(_predicate(edge), columns.predicate, LIT if is_chosen else "$text-secondary")
        rest = dash * (columns.predicate - predicate.cell_length + 1)
        name = Content(" ") + _fit(edge.label, columns.name - 1, "" if edge.holds else f"italic {MUTED}") + " "
        beyond = _beyond(edge.beyond, columns.beyond + columns.name + 1 - name.cell_length - 2)
        return [
            literal(dash, wire),
            Content(" "),
            predicate,
            Content(" "),
            literal(f"{rest}▶" if self.is_outgoing else f"{rest}{dash}", wire),
            name.stylize("bold reverse $text-primary") if is_chosen else name,
            literal(beyond and (f"┄ {beyond}" if self.is_outgoing else f"{beyond} ┄"), MUTED),
        ]


def draw(name: str, fans: tuple[Fan, Fan], chosen: Edge | None, width: int, height: int) -> list[Content]:
    height = max(height, 3)
    centre = _fit(name, max(width // 5, LEAST_TEXT), "bold")
    left, right = (bool(fan.edges) for fan in fans)
    bar, middle = "─" * (centre.cell_length + 2), (height - 1) // 2
    into, out = (LIT if chosen in fan.edges else WIRE for fan in fans)
    box = {
        middle - 1: literal(f"{'  ' * left}╭{bar}╮{' ' * right}", BOX),
        middle: Content.assemble(
            ("─▶" * left, into), ("│ ", BOX), centre, (" ├" if right else " │", BOX), ("─" * right, out)
        ),
        middle + 1: literal(f"{'  ' * left}╰{bar}╯{' ' * right}", BOX),
    }
    gap = Content(" " * box[middle].cell_length)
    shares = _share(fans, width - gap.cell_length)
    sides = [fan.draw(columns, height, chosen) for fan, columns in zip(fans, shares, strict=True)]
    rows = [sides[0][row] + box.get(row, gap) + sides[1][row] for row in range(height)]
    margin = Content(" " * ((width - rows[0].cell_length) // 2))
    return [margin + row for row in rows]


def _share(fans: tuple[Fan, Fan], width: int) -> list[Columns]:
    """The widest text gives way first. The next hop gets what is left."""
    drawn = [fan for fan in fans if fan.edges]
    counts = [max((len(f"┄ +{len(edge.beyond)}") for edge in fan.edges if edge.beyond), default=0) for fan in fans]
    texts = [
        max(map(cell_len, words), default=-extra) + extra
        for fan in fans
        for words, extra in ((map(_predicate, fan.edges), 0), ((edge.label for edge in fan.edges), 1))
    ]
    room = width - ARM * len(drawn) - sum(counts)
    while sum(texts) > room and max(texts) > LEAST_TEXT:
        texts[texts.index(max(texts))] -= 1
    spare = max(room - sum(texts), 0) // max(sum(map(bool, counts)), 1)
    wanted = [max((cell_len(", ".join(edge.beyond[:9])) + 2 for edge in fan.edges), default=0) for fan in fans]
    return [
        Columns(texts[2 * side], texts[2 * side + 1], count and max(min(count + spare, wanted[side]), count))
        for side, count in enumerate(counts)
    ]


def _beyond(names: Sequence[str], width: int) -> str:
    """As many of the names as fit, and a count of the rest."""
    for shown in range(min(len(names), 9), 0, -1):
        text = ", ".join(names[:shown]) + f" +{len(names) - shown}" * (shown < len(names))
        if cell_len(text) <= width:
            return text
    return f"+{len(names)}" if names else ""


def _predicate(edge: Edge) -> str:
    return edge.relation.predicate.replace("_", " ")


def _fit(text: str, width: int, style: str) -> Content:
    return literal(text, style).truncate(width, ellipsis=True)
