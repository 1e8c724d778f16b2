"""Which state of a record is the later one, and whether two states were made apart."""

from typing import Annotated, Any, ClassVar, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from tars.memory.records import Episode, Memory, Record, Turn, derived_id, new_id
from tars.memory.tables import RECORDS

# An older ancestor passes for a conflict, which costs a needless revision and loses nothing.
ANCESTORS_KEPT = 32

Clock = Annotated[int, Meta(ge=0, lt=2**62)]
Name = Annotated[str, Meta(max_length=16)]


class Settings(Record, frozen=True, kw_only=True):
    """What travels of the persona's own file. There is one, and it is outside the change log."""

    TABLE = "sync_settings"
    ID: ClassVar[str] = derived_id("settings")

    values: dict[str, Any]


SHAPES: dict[str, type[Record]] = {**RECORDS, Settings.TABLE: Settings}


class Version(Struct, frozen=True, array_like=True):
    id: Name
    device: Name
    clock: Clock
    born: Clock  # when the record was first written
    forgotten: Clock  # when it was last forgotten or restored; 0 if never
    edited: Clock  # when it was last changed in a way that no extractor would repeat; 0 if never
    ancestors: tuple[Name, ...] = ()

    @property
    def rank(self) -> tuple[int, int, int, str, str]:
        """The higher wins. A machine that only imported or extracted a record again undoes nothing done to it."""
        return self.forgotten, self.edited, self.clock, self.device, self.id

    def over(self, loser: "Version") -> "Version":
        """This one, once it has been weighed against the other."""
        ancestors = dict.fromkeys((loser.id, *self.ancestors, *loser.ancestors))
        return replace(self, born=min(self.born, loser.born), ancestors=tuple(ancestors)[:ANCESTORS_KEPT])


class Digests(NamedTuple):
    """Enough of a state to tell later what has changed. They never leave this machine."""

    whole: str
    is_forgotten: bool
    edits: str

    @classmethod
    def of(cls, record: Record) -> "Digests":
        edits = _edits(record)
        is_forgotten = not isinstance(record, Turn) and getattr(record, "status", None) == "forgotten"
        return cls(_digest(record), is_forgotten, _digest(edits) if any(edits) else "")


class Known(NamedTuple):
    """What this machine knows of a record."""

    version: Version
    digests: Digests
    file: str | None = None  # the one in the target that holds this version


def succeeding(known: Known | None, digests: Digests, device: str, first: int, last: int) -> Version:
    """The version after the changes made here from clock `first` to `last`."""
    if not known:
        return Version(new_id(), device, last, first, last * digests.is_forgotten, last * bool(digests.edits))
    before, clock = known.version, max(last, known.version.clock + 1)
    return Version(
        new_id(),
        device,
        clock,
        before.born,
        before.forgotten if digests.is_forgotten == known.digests.is_forgotten else clock,
        before.edited if digests.edits == known.digests.edits else clock,
        (before.id, *before.ancestors)[:ANCESTORS_KEPT],
    )


def _edits(record: Record) -> tuple[object, ...]:
    """All empty in a record as an importer or an extractor first writes it."""
    match record:
        case Memory():
            status = record.status_before or record.status
            by_hand = record.edited and replace(record, status=status, **_NOT_BY_HAND)
            return status != "active" and status, record.pinned, record.valid_to, by_hand
        case Turn():
            return record.edited and (record.text, record.speaker), record.moves, record.wordings
        case Episode():
            return record.is_titled and record.title, record.merged_into
    return (getattr(record, "status", None) == "done" or getattr(record, "settled", False),)


_NOT_BY_HAND: dict[str, Any] = dict.fromkeys(
    ("subject", "attribute", "value", "evidence", "confirmations", "confidence", "forgotten_by", "status_before")
)


def _digest(value: object) -> str:
    return derived_id(msgspec.json.encode(value, order="sorted").decode())
