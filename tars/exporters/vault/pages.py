"""The text of each page. The same records give the same bytes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import msgspec
import yaml

from tars.exporters.markdown import literal, notes_markdown
from tars.exporters.vault.places import INDEX_FILE, Places, folder_of
from tars.exporters.vault.selection import Selection
from tars.importers.vault.layout import EDITABLE, INDEX, SHOWN, SUBJECTS, VERSION, Subject, comment, digest, disarmed
from tars.memory.entities import Entity
from tars.memory.graph import Relation
from tars.memory.records import Episode, Memory, Record, Turn
from tars.memory.space import Space

LEFT_OUT = "What is forgotten, private notes, the scratchpad and the persona's inner life are left out."

_TYPES = {shape: name for name, shape in SUBJECTS.items()}


class Pages:
    def __init__(self, space: Space) -> None:
        self._space = space
        with space.transaction():
            self._all = records = Selection(space)
        self._places = Places(records.subjects())
        self._named = {each.name: each for each in records.entities.values()}
        self._ends: dict[str, Subject | Turn] = {**self._named, **records.memories, **records.episodes, **records.turns}
        # Each of these lists is by the id of the page that shows it.
        self._turns: dict[str, list[Turn]] = defaultdict(list)
        self._relations: dict[str, list[Relation]] = defaultdict(list)
        self._memories: dict[str, list[Memory]] = defaultdict(list)
        self._entities: dict[str, list[Entity]] = {}
        for turn in records.turns.values():
            self._turns[turn.episode].append(turn)
        for relation in records.relations:
            for id in {self._page_of(relation.subject), self._page_of(relation.object)}:
                self._relations[id].append(relation)
        self._link_memories()

    def __iter__(self) -> Iterator[tuple[str, str, str]]:
        """Each page's record id, path and text."""
        for subject in self._all.subjects():
            path = self._places.paths[subject.id]
            fields = _fields(subject)
            front = {"tars": _TYPES[type(subject)]} | {
                key: fields[key] for key in SHOWN[type(subject)] if key in fields
            }
            yield subject.id, path, _page(front, self._body(path, subject))
        yield INDEX, INDEX_FILE, _page({"tars": INDEX, "version": VERSION}, self._index())

    def _link_memories(self) -> None:
        records = self._all
        names = {name: each for each in records.entities.values() for name in (*each.aliases, each.name)}
        choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        mention = re.compile(rf"(?<![A-Za-z])(?:{choices})(?![A-Za-z])")
        for memory in sorted(records.memories.values(), key=lambda each: (each.date, each.time, each.id)):
            ids = {each.entity for each in records.observations.get(memory.id, ())}
            ids |= {names[name].id for name in mention.findall(f"{memory.text}\n{memory.owner or ''}")}
            self._entities[memory.id] = sorted((records.entities[id] for id in ids), key=lambda each: each.name)
            for id in ids | {records.turns[turn].episode for turn in memory.evidence_turns}:
                self._memories[id].append(memory)

    def _body(self, path: str, subject: Subject) -> Iterator[str]:
        extras = {}
        match subject:
            case Episode():
                yield notes_markdown(self._space, subject).rstrip()
                if self._space.jobs.is_waiting("extract", subject.id):
                    extras["is_read"] = False
            case Entity():
                yield f"# {literal(subject.name)}"
            case _:
                yield disarmed(subject.text)
        yield _hidden(subject, without=(*SHOWN[type(subject)], "text"), **extras)
        if isinstance(subject, Memory):
            yield from self._around(path, subject)
        yield _list("Relations", (self._relation(path, subject, each) for each in self._relations[subject.id]))
        yield _list("Memories", (self._line(path, each) for each in self._memories[subject.id]))
        if isinstance(subject, Episode) and self._turns[subject.id]:
            yield "## Transcript" if subject.kind in ("meeting", "chat") else "## Text"
            yield from map(self._turn, self._turns[subject.id])

    def _around(self, path: str, memory: Memory) -> Iterator[str]:
        records, link = self._all, self._places.link
        if memory.superseded_by:
            yield f"Replaced by {link(path, records.memories[memory.superseded_by])}"
        if entities := self._entities[memory.id]:
            about = ", ".join(link(path, each) for each in entities)
            yield " ".join([f"About {about}", *map(_hidden, records.observations.get(memory.id, ()))])
        quotes = []
        for span in memory.evidence:
            turn = records.turns[span.turn]
            where = link(path, turn, records.episodes[turn.episode].title)
            quotes.append(f"“{literal(turn.text[span.start : span.end])}” — {_speaker(turn)}{where}")
        yield _list("Evidence", quotes)
        comments = records.comments.get(memory.id, ())
        yield _list("Comments", (f"{each.time.date()}: {literal(each.text)} {_hidden(each)}" for each in comments))

    def _relation(self, path: str, subject: Subject, relation: Relation) -> str:
        first, second = (self._places.link(path, self._ends[end]) for end in (relation.subject, relation.object))
        line = f"{first} {literal(relation.predicate.replace('_', ' '))} {second}"
        line += "".join(
            f", {word} {day}" for word, day in (("from", relation.valid_from), ("until", relation.valid_to)) if day
        )
        if relation.memory:
            source = self._all.memories[relation.memory]
            line += f" ({self._places.link(path, source, 'source' if source.status != 'superseded' else 'superseded')})"
        if self._page_of(relation.subject) != subject.id:
            return line
        records = [end for end in (relation.subject, relation.object) if end not in self._named]
        return f"{line} {_hidden(relation, sources=[*filter(None, [relation.memory]), *records])}"

    def _turn(self, turn: Turn) -> str:
        """Quoted, so that no heading or open code fence in it runs on into the next."""
        sources = sorted(id for id in self._space.links.sources(turn.id) if id in self._ends)
        data = _hidden(turn, without=("episode", "speaker", "text"), **({"sources": sources} if sources else {}))
        speaker = f"**{literal(turn.speaker)}** " if turn.speaker else ""
        quoted = "\n".join(f"> {line}" if line else ">" for line in disarmed(turn.text).split("\n"))
        return f"{speaker}`{turn.time:%H:%M:%S}` {data} ^{turn.id}\n{quoted}"

    def _index(self) -> Iterator[str]:
        yield f"# The memory of {literal(self._space.name)}"
        yield f"Written by `tars export`. `tars import` reads it back, with your edits. {LEFT_OUT}"
        for folder, group in groupby(sorted(self._all.subjects(), key=_listed), key=folder_of):
            yield _list(folder.removeprefix("memories/").capitalize(), (self._line(INDEX_FILE, each) for each in group))

    def _line(self, path: str, subject: Subject) -> str:
        status = "" if subject.status == "active" else f" ({subject.status})"
        return f"{_day(subject)} {self._places.link(path, subject)}{status}".lstrip()

    def _page_of(self, end: str) -> str:
        record = self._ends[end]
        return record.episode if isinstance(record, Turn) else record.id


def _page(front: dict[str, Any], blocks: Iterable[str]) -> str:
    matter = yaml.safe_dump(front, allow_unicode=True, sort_keys=False, width=1000)
    return f"---\n{matter}---\n\n" + "\n\n".join(filter(None, blocks)) + "\n"


def _list(heading: str, items: Iterable[str]) -> str:
    lines = "\n".join(f"- {item}" for item in items)
    return lines and f"## {heading}\n\n{lines}"


def _fields(record: Record) -> dict[str, Any]:
    """Without those that have their default, so that a field added to the record changes no page."""
    blank = {field.name: field.default for field in msgspec.structs.fields(record)}
    return {
        name: value
        for name, value in msgspec.to_builtins(record).items()
        if value not in (blank[name], {}) or (name == "status" and isinstance(record, Memory))
    }


def _hidden(record: Record, without: tuple[str, ...] = (), **extras: object) -> str:
    fields = {name: value for name, value in _fields(record).items() if name not in without}
    return comment(record.TABLE, fields | extras | ({"digest": digest(record)} if type(record) in EDITABLE else {}))


def _speaker(turn: Turn) -> str:
    return f"{literal(turn.speaker)}, " if turn.speaker else ""


def _day(subject: Subject) -> str:
    if isinstance(subject, Memory):
        return str(subject.date)
    return str(subject.time.date()) if isinstance(subject, Episode) else ""


def _listed(subject: Subject) -> tuple[bool, str, str, str]:
    """Memories first, and the oldest first, so that what is new lands at the end of its list."""
    order = subject.name.casefold() if isinstance(subject, Entity) else f"{_day(subject)} {subject.time}"
    return not isinstance(subject, Memory), folder_of(subject), order, subject.id
