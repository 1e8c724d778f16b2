"""How well decisions and actions are found in imported meetings that were never trained on, with no language model."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.recall import open_chat
from tars.app.tars import Tars
from tars.home import Home
from tars.memory.records import Memory
from training import corpus
from training.evaluate import Tally, score_notes
from training.noise import misheard

SETS = ("cases", "written", "ami")


def unseen(name: str, data: Path) -> list[corpus.Meeting]:
    if name == "cases":
        return corpus.labelled_transcripts(data / "cases" / "meetings")
    meetings = corpus.labelled_transcripts(data / "ami") if name == "ami" else corpus.meetings()
    return [meeting for meeting in meetings if meeting.split == "test"]


def imported_notes(tars: Tars, meeting: corpus.Meeting, path: Path) -> Iterator[tuple[Memory, list[int]]]:
    """The active notes, with their turns' positions. Each meeting gets a persona, so that none supersedes another."""
    shared = {"session": meeting.title, "time": f"{meeting.day}T10:00"}
    said = enumerate(zip(meeting.speakers, meeting.turns, strict=True))
    lines = [json.dumps(shared | {"speaker": name, "text": turn.text, "ref": str(at)}) for at, (name, turn) in said]
    path.write_text("\n".join(lines), encoding="utf-8")
    space = tars.open(open_chat(tars, path)).space
    for note in space.memories.recent(statuses=["active"])[::-1]:
        places = {turn.id: int(turn.ref) for turn in space.episodes.turns_by_id(note.evidence_turns)}
        yield note, [places[id] for id in note.evidence_turns]


def f1(tally: Tally, kind: str, column: str) -> str:
    precision, recall = (tally.share(f"meeting: {kind} {measure}", column) for measure in ("precision", "recall"))
    score = 2 * precision * recall / max(precision + recall, 1e-9)
    return f"{score:.2f} ({precision:.2f}, {recall:.2f}; {tally.count(f'meeting: {kind} recall', column)})"


def row(tars: Tars, name: str, meetings: list[corpus.Meeting], scratch: Path, *, show: bool) -> str:
    tally, invented = Tally(), []
    for number, meeting in enumerate(meetings):
        notes = list(imported_notes(tars, meeting, scratch / f"{name.replace(', ', '-')}-{number}.jsonl"))
        score_notes(tally, name, meeting, notes)
        if not any(label[0] in "DA" for label in meeting.notes):
            invented.append(sum(note.kind in ("decision", "action") for note, _ in notes))
        if show:
            print(meeting.title, *(f"  {note.kind}: {note.text}" for note, _ in notes), sep="\n")
    # AMI's labels have no owners or due dates.
    details = [
        f"{tally.share(measure, name):.0%} of {tally.count(measure, name)}"
        if tally.count(measure, name) and not name.startswith("ami")
        else ""
        for measure in ("meeting: right owner", "meeting: right due date")
    ]
    cells = [name, len(meetings), f1(tally, "decision", name), f1(tally, "action", name), *details]
    return "| " + " | ".join(map(str, [*cells, f"{sum(invented)} in {len(invented)}"])) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ami/ and cases/meetings/")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS, help="`written` is the corpus's test split")
    parser.add_argument("--show", action="store_true", help="print each meeting's notes")
    arguments = parser.parse_args()
    print("F1 (precision, recall; labels). Invented: decisions and actions in the meetings that have none.")
    print("| set | meetings | decisions | actions | owner | due date | invented |\n" + "|---" * 7 + "|")
    for name in arguments.sets:
        meetings = unseen(name, arguments.data)
        for label, each in ((name, meetings), (f"{name}, misheard", [*map(misheard, meetings)])):
            with tempfile.TemporaryDirectory() as scratch, Tars(Home(Path(scratch) / "home")) as tars:
                print(row(tars, label, each, Path(scratch), show=arguments.show), flush=True)


if __name__ == "__main__":
    main()
