"""How text and each kind of note are styled."""

from collections.abc import Sequence

from textual.content import Content

from tars.dates import spoken_date
from tars.memory.records import Memory, Span, Turn
from tars.text import one_line, printable

MUTED = "$foreground 60%"
KEY = "bold $text-primary"

_KINDS = {
    "decision": "$text-success",
    "action": "$text-primary",
    "question": "$text-accent",
    "blocker": "$text-error",
    "preference": "$text-accent",
}
_VOICES = ("$text-secondary", "$text-accent", "$text-success", "$text-warning")


def literal(text: str, style: str = "") -> Content:
    """Text exactly as it is: neither markup nor escape codes are obeyed."""
    return Content.styled(printable(text), style) if style else Content(printable(text))


def kind_label(kind: str, width: int = 0) -> Content:
    return literal(kind.ljust(width), _KINDS.get(kind, "$text-secondary"))


def note_text(memory: Memory) -> Content:
    """With the day on which it is due, unless the text spells that out."""
    due = f" · due {spoken_date(day)}" if (day := memory.unstated_due) else ""
    return literal(one_line(memory.text)) + literal(due, MUTED)


def note_line(memory: Memory) -> Content:
    return Content.assemble(kind_label(memory.kind), " ", note_text(memory))


def spoken(turn: Turn, marked: Sequence[Span] = ()) -> Content:
    """Who said what, with some spans lit. Each speaker keeps a colour."""
    words = literal(turn.visible.replace("\n", " "), "italic" if turn.is_memo else "" if turn.speaker else MUTED)
    for span in marked:
        if span.turn == turn.id and turn.visible == turn.text:  # a span counts characters of the whole text
            words = words.stylize("$text-primary on $primary 15%", span.start, span.end)
    if turn.is_memo:
        return literal("✎ ", "$text-primary") + words
    if turn.speaker in ("", "Speaker"):
        return words
    return literal(f"{turn.speaker} ", f"bold {_VOICES[sum(turn.speaker.encode()) % len(_VOICES)]}") + words


def lines(rows: list[Content]) -> Content:
    return Content("\n").join(rows)
