"""Reads the marked-up examples in data/, and assigns each to a split."""

import json
import re
import zlib
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import NamedTuple

from tars.extract.language.clauses import Clause
from tars.extract.proposals import Passage
from tars.memory.records import Episode, Turn

DATA = Path(__file__).parent / "data"
# By the first letter of a mark in a meeting. A decision that is later replaced (X) was still one when taken.
KINDS = {"D": "decision", "X": "decision", "A": "action", "Q": "question", "F": "fact", "R": "rejected"}
_MARK = re.compile(r"\[\[([\w/+]+)\|(.*?)\]\](?!\])", re.DOTALL)


class Mark(NamedTuple):
    label: str
    start: int
    end: int
    value: tuple[int, int] | None


class Marked(NamedTuple):
    text: str
    marks: list[Mark]


class Message(NamedTuple):
    split: str
    language: str
    said: Marked


class Pair(NamedTuple):
    split: str
    language: str
    relation: str
    earlier: Marked
    later: Marked


class Meeting(NamedTuple):
    split: str
    language: str
    day: date
    speakers: list[str]
    turns: list[Marked]
    notes: dict[str, list[str]]
    title: str = ""


def split_of(text: str) -> str:
    """By a hash of the text, so that adding data never moves an example. Nothing is tuned on `test`."""
    return {0: "test", 1: "dev"}.get(zlib.crc32(text.encode()) % 8, "train")


def unmark(line: str) -> Marked:
    line = line.strip().replace("\\n", "\n")
    text, marks, at = "", [], 0
    for match in _MARK.finditer(line):
        text += line[at : match.start()]
        start, value = len(text), None
        if inner := re.fullmatch(r"(.*?)<<(.*?)>>(.*)", match[2], re.DOTALL):
            value = (start + len(inner[1]), start + len(inner[1]) + len(inner[2]))
        text += "".join(inner.groups()) if inner else match[2]
        marks.append(Mark(match[1], start, len(text), value))
        at = match.end()
    return Marked(text + line[at:], marks)


def mark_on(clause: Clause, marks: list[Mark]) -> str:
    """The label of the mark that covers half of the clause, or that the clause covers half of."""
    for mark in marks:
        shared = min(mark.end, clause.end) - max(mark.start, clause.start)
        if shared > 0 and 2 * shared >= min(clause.end - clause.start, mark.end - mark.start):
            return mark.label
    return "none"


def messages() -> list[Message]:
    return [Message(split_of(line), language, unmark(line)) for language, line in _pieces("chat", "\n")]


def pairs() -> list[Pair]:
    found = []
    for language, line in _pieces("pairs", "\n"):
        relation, earlier, later = line.split(" || ")
        found.append(Pair(split_of(line), language, relation, unmark(earlier), unmark(later)))
    return found


def meetings() -> list[Meeting]:
    found = []
    for language, block in _pieces("meetings", "\n# "):
        head, *lines = [line for line in block.split("\n") if line.strip()]
        spoken = [re.split("[:：]", line, maxsplit=1) for line in lines if not line.startswith("= ")]
        notes = [[part.strip() for part in line[2:].split("|")] for line in lines if line.startswith("= ")]
        day = date.fromisoformat(head.rpartition("|")[2].strip())
        speakers, turns = [speaker for speaker, _ in spoken], [unmark(text) for _, text in spoken]
        by_label = {note[0]: note[1:] for note in notes}
        found.append(Meeting(split_of(head), language, day, speakers, turns, by_label, head.removeprefix("# ")))
    return found


def labelled_transcripts(folder: Path) -> list[Meeting]:
    """Each NAME.turns.jsonl with its NAME.labels.jsonl, whose marks cover whole turns.

    Every fourth series is for testing. AMI's ES2002a to ES2002d are one series: the same people on the same task.
    """
    paths = sorted(folder.glob("*.turns.jsonl"))
    if not paths:
        raise SystemExit(f"There are no *.turns.jsonl files in {folder}.")
    series = sorted({series_of(path.name) for path in paths})
    found = []
    for path in paths:
        said = json_lines(path)
        turns, notes = {each["ref"]: Marked(each["text"], []) for each in said}, {}
        for number, label in enumerate(json_lines(path.with_name(path.name.replace(".turns.", ".labels.")))):
            name = f"{label['kind'][0].upper()}{number}"
            notes[name] = [label["text"], label.get("owner") or "-", label.get("due") or "-"]
            for ref in label["evidence"]:
                turns[ref].marks.append(Mark(name, 0, len(turns[ref].text), None))
        split = "test" if series.index(series_of(path.name)) % 4 == 3 else "train"
        day, speakers = date.fromisoformat(said[0]["time"][:10]), [each["speaker"] for each in said]
        found.append(Meeting(split, "en", day, speakers, list(turns.values()), notes, path.name.partition(".")[0]))
    return found


def passage_of(meeting: Meeting) -> Passage:
    """Each turn's id is its position."""
    began = datetime.combine(meeting.day, time(10), UTC)
    turns = [
        Turn(id=str(at), episode="", position=at, text=turn.text, time=began, speaker=speaker)
        for at, (speaker, turn) in enumerate(zip(meeting.speakers, meeting.turns, strict=True))
    ]
    episode = Episode(id="", kind="meeting", title="", time=began, closed=True)
    return Passage(episode, turns, 0, list(dict.fromkeys(meeting.speakers)))


def series_of(name: str) -> str:
    return name.partition(".")[0][:-1]


def json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _pieces(folder: str, separator: str) -> Iterator[tuple[str, str]]:
    for path in sorted((DATA / folder).glob("*.txt")):
        for piece in path.read_text(encoding="utf-8").split(separator):
            if piece.strip():
                yield path.stem.partition("-")[0], piece
