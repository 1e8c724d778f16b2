"""An episode as `tars export --format json` writes it."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, convert
from msgspec.structs import asdict

from tars.dates import with_zone
from tars.importers.drafts import Draft
from tars.importers.source import Source
from tars.importers.transcript import Seconds
from tars.memory.episodes import NewTurn
from tars.memory.records import EpisodeKind, Role


class Turn(Struct):
    text: str
    speaker: str | None = None
    role: Role | None = None
    time: datetime | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    ref: str | None = None
    is_memo: bool = False
    edited: bool = False


class Episode(Struct):
    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]
    kind: EpisodeKind
    title: str
    time: datetime
    turns: list[Turn]
    scope: str = ""
    is_titled: bool = True


def read(source: Source) -> list[Draft] | None:
    return [_draft(each) for each in source.objects_with("turns", Episode, "TARS episode")] or None


def _draft(episode: Episode) -> Draft:
    turns = [convert(asdict(turn) | {"speaker": turn.speaker or ""}, NewTurn) for turn in episode.turns]
    # A made-up title is made again with the topics. As a given one, it would outlast the forgetting of its words.
    title = episode.title if episode.is_titled else ""
    return Draft(episode.kind, title, with_zone(episode.time), turns, id=episode.id, scope=episode.scope)
