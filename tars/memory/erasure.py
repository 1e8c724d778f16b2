"""A tombstone, and what it leaves of a record: the same however often and in whatever order it is applied."""

from collections.abc import Sequence
from datetime import datetime
from typing import Self, TypeVar

from msgspec.structs import replace

from tars.dates import now
from tars.memory.records import Episode, Record, Span, Turn, Veil, derived_id

R = TypeVar("R", bound=Record)

# Stands in a turn for each purged character, so that all offsets still hold. No text that comes in can contain it.
BLANK = "\x1a"
PURGE = "purge-"  # starts the cause of a veil over blanks, which nothing lifts


class Tombstone(Record, frozen=True, kw_only=True):
    """Says that a record was purged, and then has its id; or that some characters of a turn were. It holds no text."""

    TABLE = "tombstones"

    record: str
    time: datetime
    start: int = 0
    end: int = 0
    wording: int = 0  # how often the turn had been corrected, and
    length: int = 0  # how long it was: together, which version of it the offsets count in

    @classmethod
    def of(cls, id: str) -> Self:
        return cls(id=id, record=id, time=now())

    @classmethod
    def over(cls, span: Span, turn: Turn) -> Self:
        place = {"start": span.start, "end": span.end, "wording": len(turn.wordings), "length": len(turn.text)}
        return cls(id=derived_id("tombstone", turn.id, *place.values()), record=turn.id, time=now(), **place)

    @property
    def is_whole(self) -> bool:
        return self.id == self.record


def erased(record: R, tombstones: Sequence[Tombstone]) -> R | None:
    """Episodes and turns stay as empty shells, since positions, offsets and recognising a file all rest on them."""
    if not tombstones:
        return record
    if isinstance(record, Episode):
        empty = replace(record, is_titled=False, ref=None, metadata={}).without_layers()
        return replace(empty, scope="", closed=True, status="forgotten")  # type: ignore[return-value]
    if isinstance(record, Turn):
        is_whole = any(each.is_whole for each in tombstones)
        return _emptied(record) if is_whole else _blanked(record, tombstones)  # type: ignore[return-value]
    return None


def purged_veils(turn: Turn) -> list[Veil]:
    return [veil for veil in turn.veils if veil.by.startswith(PURGE)]


def _emptied(turn: Turn) -> Turn:
    veil = Veil(PURGE + turn.id, "forgotten", 0, len(turn.text))
    return replace(turn, text=_blank(turn.text), wordings=_blanks(turn), speaker="", cites=(), veils=(veil,))


def _blanked(turn: Turn, tombstones: Sequence[Tombstone]) -> Turn:
    # Once drawn, a veil moves with the turn's corrections, so it knows better than its tombstone where the words are.
    drawn = {veil.by: veil for veil in turn.veils}
    veils = sorted((drawn.get(PURGE + each.id) or _veil(turn, each) for each in tombstones), key=lambda veil: veil.by)
    text = turn.text
    for veil in veils:
        text = text[: veil.start] + _blank(text[veil.start : veil.end]) + text[veil.end :]
    others = (veil for veil in turn.veils if veil not in veils)
    return replace(turn, text=text, wordings=_blanks(turn), veils=(*others, *veils))


def _veil(turn: Turn, tombstone: Tombstone) -> Veil:
    """In a turn that was corrected elsewhere meanwhile, the words could be anywhere, so all of it goes."""
    length = len(turn.text)
    # One that was never corrected can only have grown at its end.
    is_same = len(turn.wordings) == tombstone.wording and (not turn.wordings or length == tombstone.length)
    start = min(tombstone.start, length) if is_same else 0
    end = min(tombstone.end, length) if is_same and tombstone.end < tombstone.length else length
    return Veil(PURGE + tombstone.id, "forgotten", start, end)


def _blanks(turn: Turn) -> tuple[str, ...]:
    return tuple(map(_blank, turn.wordings))


def _blank(text: str) -> str:
    return BLANK * len(text)
