"""What the index holds for each record, and the filters that apply to it."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from tars.dates import Period
from tars.memory.ledger import Change
from tars.memory.records import INNER_KINDS, Episode, Memory, Turn
from tars.memory.space import Space
from tars.recall.terms import index_terms, terms

RecordType = Literal["turn", "memory", "episode"]
Searchable = Turn | Memory | Episode

RECORDS_AT_ONCE = 4000

# How people ask for each attribute: "What do I do for work?" shares no word with "I am a midwife".
_HINTS = {
    "name": "name called 名字 叫",
    "age": "age old 年龄 岁",
    "birthday": "birthday born 生日",
    "home": "live home city address 住 城市",
    "origin": "hometown grew born 老家",
    "employer": "work company employer job 公司 工作 上班",
    "job": "job work profession occupation career 职业 工作",
    "study": "study school course 学校 专业",
    "diet": "diet eat food 饮食 吃",
    "allergy": "allergy allergic avoid eat food 过敏 忌口",
    "health": "health medical condition 健康 身体",
    "medication": "medication medicine pills dose 药",
    "language": "language speak 语言",
    "relationship": "relationship partner married 伴侣 结婚",
    "family": "family 家人",
    "pet": "pet animal 宠物",
    "vehicle": "car drive vehicle 车",
    "device": "device 设备",
    "tool": "software tool app 软件 工具",
    "hobby": "hobby pastime 爱好",
    "taste": "food drink taste 口味 吃 喝",
    "style": "reply answer style format 回答 风格",
}


class Entry(NamedTuple):
    id: str
    type: RecordType
    kind: str
    episode: str
    scope: str
    day: date
    text: str
    before: str = ""  # the turn before, without which a short one means little
    hints: str = ""  # words that find it, though it does not hold them

    @property
    def terms(self) -> tuple[str, ...]:
        return index_terms(self.text) + terms(self.hints) if self.hints else index_terms(self.text)


class Filter(NamedTuple):
    type: RecordType | None = None
    kind: str | None = None
    scope: str | None = None
    episode: str | None = None
    period: Period | None = None

    def admits(self, entry: Entry) -> bool:
        return (
            all(value in (None, getattr(entry, name)) for name, value in self._equalities().items())
            and (self.kind is not None or entry.kind not in INNER_KINDS)
            and (self.period is None or self.period.holds(entry.day))
        )

    def expression(self) -> Any:
        """The same conditions for LanceDB, with every value bound and none written into a string."""
        import lancedb

        expression = lancedb.col("kind") == self.kind if self.kind else ~lancedb.col("kind").isin(INNER_KINDS)
        for name, value in self._equalities().items():
            if value is not None:
                expression &= lancedb.col(name) == value
        if self.period:
            expression &= (lancedb.col("day") >= self.period.first) & (lancedb.col("day") <= self.period.last)
        return expression

    def _equalities(self) -> dict[str, str | None]:
        return {"type": self.type, "kind": self.kind, "scope": self.scope, "episode": self.episode}


def entry_of(record: Searchable, scope: str, before: str = "") -> Entry | None:
    """None for a record that must not be found. `scope` is that of a turn's episode."""
    if record.status == "forgotten" or (isinstance(record, Memory) and record.merged_into):
        return None
    if isinstance(record, Memory):
        hints = " ".join((*record.tags, _HINTS.get(record.attribute, "")))
        return Entry(
            record.id,
            "memory",
            record.kind,
            record.episode or "",
            record.scope,
            record.date,
            record.titled,
            hints=hints,
        )
    if isinstance(record, Episode):
        text = f"{record.title}. {record.abstract}"
        entry = Entry(record.id, "episode", "", record.id, record.scope, record.time.date(), text)
        return entry if record.abstract else None
    entry = Entry(record.id, "turn", "", record.episode, scope, record.time.date(), record.visible, before)
    return entry if record.searchable else None


def to_arrow(entries: Sequence[Entry], **own_columns: Any) -> Any:
    """The columns that filters use, and a table's own."""
    import pyarrow as pa

    names = ("id", "type", "kind", "episode", "scope")
    shared = {name: pa.array([getattr(entry, name) for entry in entries], pa.string()) for name in names}
    return pa.table(shared | {"day": pa.array([entry.day for entry in entries], pa.date32())} | own_columns)


def load(space: Space, ids: Iterable[str]) -> list[Searchable]:
    ids = list(ids)
    return [*space.ledger.get_many(Turn, ids), *space.memories.by_id(ids), *space.ledger.get_many(Episode, ids)]


def scopes_of(space: Space, records: Iterable[Searchable]) -> dict[str, str]:
    """The scope of each turn's episode."""
    episodes = {record.episode for record in records if isinstance(record, Turn)}
    return {episode.id: episode.scope for episode in space.ledger.get_many(Episode, episodes)}


def all_entries(space: Space) -> Iterator[Entry]:
    for shape in (Turn, Memory, Episode):
        ids = space.ledger.column(f"SELECT id FROM {shape.TABLE}")
        for at in range(0, len(ids), RECORDS_AT_ONCE):
            changes = [Change(0, shape.TABLE, id) for id in ids[at : at + RECORDS_AT_ONCE]]
            yield from filter(None, changed_entries(space, changes).values())


def changed_entries(space: Space, changes: Iterable[Change]) -> dict[str, Entry | None]:
    """The new entry for each record that the changes touch; None where it is to be removed."""
    tables = (Turn.TABLE, Memory.TABLE, Episode.TABLE)
    return entries_for(space, {change.record for change in changes if change.table in tables})


def entries_for(space: Space, ids: set[str]) -> dict[str, Entry | None]:
    records = load(space, ids)
    turns = [turn for turn in records if isinstance(turn, Turn)]
    places = {(turn.episode, turn.position) for turn in turns}
    # The following turn is indexed with this one's words, so it changes too.
    nearby = space.episodes.turns_at({(episode, at + step) for episode, at in places for step in (-1, 1)} - places)
    records += [turn for turn in nearby if (turn.episode, turn.position - 1) in places and turn.id not in ids]
    words = {(turn.episode, turn.position): turn.visible for turn in (*turns, *nearby) if turn.searchable}
    scopes = scopes_of(space, records)
    entries: dict[str, Entry | None] = dict.fromkeys(ids)
    for record in records:
        if isinstance(record, Turn):
            before = words.get((record.episode, record.position - 1), "")
            entries[record.id] = entry_of(record, scopes[record.episode], before)
        else:
            entries[record.id] = entry_of(record, record.scope)
    return entries
