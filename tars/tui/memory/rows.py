"""A record on one line of the browser's list."""

import re

from textual.content import Content

from tars.memory.records import Episode, Memory
from tars.recall.entries import Searchable
from tars.text import one_line
from tars.tools.lines import as_of_today
from tars.tools.looking import Found
from tars.tui.theme import MUTED, kind_label, literal

KIND_WIDTH = 11
LONGEST = 200  # characters, which is more than any window shows
IN_SIGHT = 45  # a match that starts later than this is brought forward
LIT = "bold $text-primary"


def row(found: Found, words: str) -> Content:
    record = as_of_today(found.record) if isinstance(found.record, Memory) else found.record
    is_memory = isinstance(record, Memory)
    day = record.date if isinstance(record, Memory) else record.time.date()
    kind = getattr(record, "kind", "said")
    return Content.assemble(
        literal(f"{day}  ", MUTED),
        kind_label(kind, KIND_WIDTH) if is_memory else literal(kind.ljust(KIND_WIDTH), MUTED),
        literal("≈ " * found.is_related, MUTED),
        literal("" if found.is_own else f"{found.space.name}› ", "italic $text-accent"),
        literal("★ " * getattr(record, "pinned", False), "$text-warning"),
        literal("" if record.status in ("active", "forgotten") else f"{record.status} · ", MUTED),
        _lit(literal(one_line(gist(record))).plain, words, "" if record.status == "active" else MUTED),
    )


def gist(record: Searchable) -> str:
    if isinstance(record, Memory):
        return record.titled
    if isinstance(record, Episode):
        return " · ".join(filter(None, [record.title, record.abstract]))
    return ": ".join(filter(None, [record.speaker, record.visible or "(forgotten words)"]))


def _lit(text: str, words: str, style: str) -> Content:
    if not words.split():
        return literal(text[:LONGEST], style)
    pattern = re.compile("|".join(map(re.escape, words.split())), re.IGNORECASE)
    if (first := pattern.search(text)) and first.start() > IN_SIGHT:
        text = "…" + text[first.start() - IN_SIGHT // 2 :]
    return literal(text[:LONGEST], style).highlight_regex(pattern, style=LIT)
