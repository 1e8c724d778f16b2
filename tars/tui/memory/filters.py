"""The row of filters under the search box, and asking for a value of each."""

from collections.abc import Sequence
from typing import Any, get_args

from textual.containers import HorizontalGroup
from textual.content import Content

from tars.dates import Period, parse_period
from tars.memory.records import KINDS, EpisodeKind, Status
from tars.memory.sifting import Sieve
from tars.tui.background import in_thread
from tars.tui.chip import Chip
from tars.tui.dialogs import AskText, Pick
from tars.tui.page import Page
from tars.tui.theme import MUTED, literal

# Each field of a sieve, with its name on the screen. An entity is chosen in the tree.
NAMES = {"type": "Type", "kind": "Kind", "status": "Status", "period": "Date", "tag": "Tag", "scope": "Scope"}
_FIXED = {"type": ("memory", "episode", "turn"), "status": ("pinned", *get_args(Status))}
_PERIODS = ("today", "yesterday", "this week", "last week", "this month", "last month", "this year")
_ANY, _OTHER = "", "\n"  # no tag or scope is empty, or holds a line break


class Filters(HorizontalGroup):
    def __init__(self) -> None:
        self._chips = {field: Chip(f"{name} ▾", f"filter('{field}')") for field, name in NAMES.items()}
        self._entity = Chip("", "filter('entity')")
        super().__init__(Chip("tars://", "tree"), *self._chips.values(), self._entity)

    def show(self, sieve: Sieve) -> None:
        for field, chip in self._chips.items():
            chip.show(f"{_value(sieve, field) or NAMES[field]} ▾", is_on=bool(getattr(sieve, field)))
        self._entity.show(f"{sieve.entity} ×" if sieve.entity else "", is_on=bool(sieve.entity))


def is_filtered(sieve: Sieve) -> bool:
    return sieve != Sieve(sieve.words)


async def ask_filter(page: Page, sieve: Sieve, field: str = "") -> dict[str, Any]:
    """The fields to change. Call it from a worker."""
    ask = page.app.push_screen_wait
    if not field:
        fields = [(literal(f"{name:8}") + literal(_value(sieve, each), MUTED), each) for each, name in NAMES.items()]
        chosen = await ask(Pick("Filter by", fields + [(literal("Clear them all"), "all")] * is_filtered(sieve)))
        field = chosen or ""
    if field not in NAMES:
        return {"all": dict.fromkeys([*NAMES, "entity"]), "entity": {"entity": None}}.get(field, {})
    value = await ask(Pick(NAMES[field], [("Any", _ANY), *await in_thread(_choices, page, field)]))
    if value == _OTHER:
        value = await ask(AskText("Date", about="Such as 2026-06-15, “last Tuesday”, “March” or 2025."))
    if value is None:
        return {}
    return {field: parse_period(value) if field == "period" and value else value or None}


def _choices(page: Page, field: str) -> Sequence[tuple[str | Content, str]]:
    if field in _FIXED:
        return [(value, value) for value in _FIXED[field]]
    if field == "period":
        return [*((value, value) for value in _PERIODS), ("another…", _OTHER)]
    census = page.space.census
    if field == "kind":
        counts = dict.fromkeys((*KINDS, *get_args(EpisodeKind)), 0) | census.kinds() | census.episodes()
    else:
        counts = census.tags() if field == "tag" else census.scopes()
    return [(literal(name) + literal(f"  {count:,}" * bool(count), MUTED), name) for name, count in counts.items()]


def _value(sieve: Sieve, field: str) -> str:
    match value := getattr(sieve, field):
        case Period(first, last):
            return str(first) if first == last else f"{first} – {last}"
        case str():
            return "#" * (field == "tag") + value
    return ""
