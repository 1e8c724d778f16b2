"""The records that a ledger holds. Each is a row of the table named in `TABLE`."""

import hashlib
import re
import secrets
from datetime import date as Date
from datetime import datetime
from typing import Any, ClassVar, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

EpisodeKind = Literal["chat", "meeting", "journal", "document"]
Role = Literal["user", "assistant"]
Status = Literal["active", "done", "superseded", "archived", "forgotten"]
Presence = Literal["active", "forgotten"]
Kind = Literal[
    "fact", "preference", "event", "decision", "action", "question", "blocker", "lesson",
    "feeling", "whisper", "self", "impression",
]  # fmt: skip

KINDS: tuple[Kind, ...] = get_args(Kind)
# A persona's inner life, which ordinary recall leaves out.
INNER_KINDS: tuple[Kind, ...] = ("feeling", "whisper", "self", "impression")
ORDINARY_KINDS = tuple(kind for kind in KINDS if kind not in INNER_KINDS)

HANDED_BY = "persona "  # with its name, the source of what another persona handed over
CHAT_MODEL = "chat model"  # the source of what a chat's model wrote with its tools

# "13 March" and "2026-03-13" still mean that day when they are read later. "Friday" and "the 13th" do not.
_CALENDAR_DAY = r"(?=.*(?:\d|th\b)).*(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)|\d{4}-\d\d-|月.+[日号號]"


def new_id() -> str:
    return secrets.token_hex(8)


def derived_id(*source: object) -> str:
    """The same id on every machine for a record that comes from the same source."""
    return hashlib.sha256("\x1f".join(map(str, source)).encode(errors="surrogatepass")).hexdigest()[:16]


class Record(Struct, frozen=True, kw_only=True):
    TABLE: ClassVar[str]

    id: str


class Span(Struct, frozen=True):
    """The characters of a turn that a memory rests on."""

    turn: str
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.turn == other.turn and self.start < other.end and other.start < self.end


class Veil(Struct, frozen=True):
    """Characters of a turn that are hidden because of what happened to the record `by`."""

    by: str
    reason: Literal["forgotten", "superseded"]
    start: int
    end: int


class Move(Struct, frozen=True):
    """A split or a merge took a turn out of this episode, and added `shift` seconds to its offsets."""

    episode: str
    shift: float


class Episode(Record, frozen=True, kw_only=True):
    TABLE = "episodes"

    kind: EpisodeKind
    title: str
    time: datetime
    scope: str = ""
    source: str = ""
    closed: bool = False
    status: Presence = "active"
    abstract: str = ""
    overview: str = ""
    layers_from: str = ""  # a digest of what the two layers were built from
    is_titled: bool = False  # its title was given, so none is made up for it
    topics: tuple[str, ...] = ()
    merged_into: str | None = None  # the meeting that took all its turns; it then counts as forgotten
    ref: str | None = None  # the id that its writer knows it by
    metadata: dict[str, Any] = {}  # its writer's own fields, which TARS only keeps

    def without_layers(self) -> "Episode":
        """Without all that was made from its words: the layers, the topics and a made-up title."""
        title = self.title if self.is_titled else self.kind.capitalize()
        return replace(self, title=title, topics=(), abstract="", overview="", layers_from="")


class Turn(Record, frozen=True, kw_only=True):
    TABLE = "turns"

    episode: str
    position: int
    text: str
    time: datetime
    speaker: str = ""
    role: Role | None = None
    start: float | None = None  # seconds into the episode's audio
    end: float | None = None
    ref: str | None = None
    cites: tuple[str, ...] = ()  # the sources shown under a reply: ids, with "persona/" before another persona's
    is_recital: bool = False  # a reply made without a model, which only recites other records
    veils: tuple[Veil, ...] = ()
    is_memo: bool = False  # typed by the user during a meeting, not spoken
    edited: bool = False  # corrected by hand, so that no recogniser may rewrite it
    moves: tuple[Move, ...] = ()  # oldest first
    wordings: tuple[str, ...] = ()  # its earlier texts, oldest first: never shown, but its source still holds them
    recogniser: str = ""  # the model that transcribed it again
    is_muted: bool = False  # its sound was erased from a recording that another meeting still uses

    @property
    def origin(self) -> str:
        """The episode that it was first stored in, whose file or recording it came from."""
        return self.moves[0].episode if self.moves else self.episode

    @property
    def shift(self) -> float:
        """How much later its offsets are than in its origin."""
        return sum(move.shift for move in self.moves)

    @property
    def forgotten(self) -> list[Veil]:
        return [veil for veil in self.veils if veil.reason == "forgotten"]

    @property
    def visible(self) -> str:
        """The text without what was forgotten. Only this may be shown or searched."""
        return self._without(self.forgotten)

    @property
    def current(self) -> str:
        """The visible text without what is no longer true."""
        return self._without(list(self.veils))

    @property
    def status(self) -> Status:
        if not self.veils:
            return "active"
        if not self.visible:
            return "forgotten"
        return "superseded" if self.current != self.visible else "active"

    @property
    def searchable(self) -> bool:
        """A recital adds nothing. A reply that drew on another persona would outlive what that one forgets."""
        return not self.is_recital and not self.is_borrowed

    @property
    def is_borrowed(self) -> bool:
        return any("/" in cite for cite in self.cites)

    def has_forgotten(self, start: int, end: int) -> bool:
        """Any of these characters."""
        return any(veil.start < end and start < veil.end for veil in self.forgotten)

    def _without(self, veils: list[Veil]) -> str:
        if not veils:
            return self.text
        pieces, at = [], 0
        for veil in sorted(veils, key=lambda veil: veil.start):
            if veil.start >= at:  # veils that overlap make one gap
                pieces.append(self.text[at : veil.start])
            at = max(at, veil.end)
        pieces.append(self.text[at:])
        kept = [piece.strip() if any(map(str.isalnum, piece)) else "" for piece in pieces]
        return " … ".join(kept).strip() if any(kept) else ""


class Memory(Record, frozen=True, kw_only=True):
    TABLE = "memories"

    kind: Kind
    text: str
    time: datetime  # when it was said or stored
    date: Date  # when it happened; the day it was said, unless it names another
    status: Status = "active"
    evidence: tuple[Span, ...] = ()
    episode: str | None = None
    speaker: str = ""
    source: str = ""  # who wrote it: an extractor, a command or a client
    scope: str = ""
    tags: tuple[str, ...] = ()
    pinned: bool = False
    importance: float = 0.5
    confidence: float = 1.0
    confirmations: int = 0  # how often it was said again or confirmed
    edited: bool = False  # changed by hand, so that no extractor may rewrite it
    owner: str | None = None
    due: Date | None = None
    valid_from: Date | None = None
    valid_to: Date | None = None
    superseded_by: str | None = None
    merged_into: str | None = None  # the memory that it turned out to repeat
    subject: str = ""  # whom it is about, seen from the speaker: self, child, work…
    attribute: str = ""  # what it tells about them: home, employer, allergy…
    value: str = ""
    valence: float | None = None
    arousal: float | None = None
    forgotten_by: str | None = None  # itself, or the turn or episode it was forgotten with
    status_before: Status | None = None  # what restoring returns it to
    title: str = ""
    ref: str | None = None  # the id that its writer knows it by
    metadata: dict[str, Any] = {}  # its writer's own fields, which TARS only keeps

    @property
    def titled(self) -> str:
        """Its text, led by its title if that adds anything."""
        return self.text if self.title in self.text else f"{self.title}: {self.text}"

    def has_expired(self, today: Date) -> bool:
        """Its last day has passed, though nothing has marked it superseded yet."""
        return self.status == "active" and self.valid_to is not None and self.valid_to <= today

    @property
    def unstated_due(self) -> Date | None:
        """Its due date, unless its text names that very day of the calendar, as most notes do."""
        from tars.dates import find_dates  # late, since the MCP handshake imports this module

        named = find_dates(self.text, self.time.date(), "future") if self.due else []
        is_stated = any(day.first == self.due and re.search(_CALENDAR_DAY, self.text[at:end]) for at, end, day in named)
        return None if is_stated else self.due

    @property
    def evidence_turns(self) -> list[str]:
        """The id of each turn that it rests on, once."""
        return list(dict.fromkeys(span.turn for span in self.evidence))

    def was_true_on(self, day: Date) -> bool:
        return (self.valid_from or self.date) <= day and (self.valid_to is None or day < self.valid_to)


class Revision(Record, frozen=True, kw_only=True):
    TABLE = "revisions"

    memory: str
    time: datetime
    reason: str
    source: str
    batch: str
    before: dict[str, Any]  # the memory's fields as they were


class Doubt(Record, frozen=True, kw_only=True):
    """Two memories of which the newer may or may not replace the older."""

    TABLE = "doubts"

    older: str
    newer: str
    time: datetime
    settled: bool = False
