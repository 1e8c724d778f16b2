"""All that a space holds, at one moment. Left out are the change log, cached answers and sound."""

from collections.abc import Iterator

from msgspec import Struct, convert

from tars.memory.jobs import JobKind
from tars.memory.records import Record
from tars.memory.space import Space
from tars.memory.tables import RECORDS


class Progress(Struct, frozen=True):
    """How far a job has come, so that no turn is read a second time."""

    kind: JobKind
    subject: str
    position: int
    is_waiting: bool


class Use(Struct, frozen=True):
    record: str
    count: int
    latest: float


class VoicePrint(Struct, frozen=True):
    episode: str
    label: str
    model: str
    vector: bytes
    seconds: float
    start: float | None
    end: float | None
    is_named: bool


class Snapshot(Struct, frozen=True):
    records: dict[str, list[Record]]  # by table, each in the order it was stored
    links: list[tuple[str, str]]  # what was derived, and from what
    jobs: list[Progress]
    uses: list[Use]
    voice_prints: list[VoicePrint]

    def each_record(self) -> Iterator[Record]:
        return (record for table in RECORDS for record in self.records.get(table, ()))


def take_snapshot(space: Space) -> Snapshot:
    def rows(sql: str) -> list[dict[str, object]]:
        return [dict(row) for row in space.ledger.rows(sql)]

    links = "SELECT * FROM links WHERE derived NOT IN (SELECT id FROM model_answers) ORDER BY derived, source"
    jobs = """SELECT kind, subject, position, requested > finished AS is_waiting FROM jobs
        WHERE position OR is_waiting ORDER BY kind, subject"""
    with space.transaction():
        return Snapshot(
            records={table: space.ledger.select(shape, "ORDER BY rowid") for table, shape in RECORDS.items()},
            links=[(derived, source) for derived, source in space.ledger.rows(links)],
            jobs=convert(rows(jobs), list[Progress], strict=False),
            uses=convert(rows("SELECT * FROM uses ORDER BY record"), list[Use]),
            voice_prints=convert(rows("SELECT * FROM voice_prints ORDER BY rowid"), list[VoicePrint], strict=False),
        )
