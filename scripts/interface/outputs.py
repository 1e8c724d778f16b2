"""What commands print with --json, found by running them on a kept home: always the same, so no shape goes unseen."""

import contextlib
import io
import json
import os
from pathlib import Path
from typing import get_type_hints
from unittest.mock import patch

from scripts.interface.parts import accepted
from tars.app.health import Finding
from tars.app.meetings import Transcribed
from tars.app.tars import Tars
from tars.audio.check import Side
from tars.audio.holder.protocol import Input
from tars.cli.listen_printers import JsonPrinter
from tars.home import Home
from tests.release import homes

# Objects whose keys are data.
COUNTS = ("before", "metadata", "erased", "kinds", "statuses", "scopes", "why")
# These commands need a sound device or a speech model, so their shapes are read from the types that they print.
DECLARED = {"devices, an input": Input, "devices, check": Side, "doctor": Finding, "meeting transcribe": Transcribed}


def outputs(folder):
    records = homes.unpack(homes.complete()[0], folder)["records"]["tars"]
    variables = {"TARS_HOME": str(folder / "home"), "TARS_PASSPHRASE": homes.PASSPHRASE}
    printed = []

    def run(label, *arguments):
        """The label is the command, and after a comma, what sets this use of it apart."""
        printed.append((label, homes.run(*label.partition(",")[0].split(), *arguments)))
        return printed[-1][1]

    with patch.dict(os.environ, variables), contextlib.chdir(folder), contextlib.redirect_stderr(io.StringIO()):
        _read(run, records)
        _write(run)
        _manage(run)
        printed += _events()
    for label, data in printed:
        yield from ((f"json {label}", what) for what in _shape("$", data))
    for label, shape in DECLARED.items():
        for name, annotation in get_type_hints(shape).items():
            yield from ((f"json {label}", f"{name}: {kind}") for kind in accepted(annotation))


def _shape(path, value):
    """A null promises only that its key is there."""
    yield path
    if value is None:
        return
    kinds = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
    yield f"{path}: {kinds[type(value)]}"
    if isinstance(value, list):
        for each in value:
            yield from _shape(f"{path}[]", each)
    elif isinstance(value, dict) and path.rpartition(".")[2] not in COUNTS:
        for key, each in value.items():
            yield from _shape(f"{path}.{key}", each)


def _read(run, records):
    run("list", "--all")
    meeting = run("list, episodes", "--type", "episode", "--kind", "meeting")[-1]["id"]
    run("list, reminders", "--type", "reminder")
    for table in ("episodes", "turns", "memories", "reminders", "relations", "comments", "jottings"):
        run(f"show, {table}", meeting if table == "episodes" else next(iter(records[table])))
    run("export, an episode", meeting)
    run("recall", "trestle tables", "--explain")
    run("entity, one", "Ines")
    run("graph", "Ines")
    run("notes, one", "plans")
    run("reflect", "introspect")
    for label in "briefing,entity,models,notes,persona list,remind,review,scratchpad,stats,tags,voice list".split(","):
        run(label)


def _write(run):
    """In a persona with little in it, where each is quick."""

    def small(label, *arguments):
        return run(label, *arguments, "-p", "coach")

    memory = small("remember", "The cellar is damp")["id"]
    small("ask", "Is the cellar damp?")
    small("revise", memory, "--comment", "Only in March.")
    small("hand", memory, "--to", "writer")
    small("forget", memory)
    small("restore", memory)
    small("forget, purged", memory, "--purge", "--yes")
    small("journal", "It rained.")
    small("remind, one", "Air the cellar", "--due", "2099-01-01")
    small("relate", "Cellar", "under", "Mill")
    lines = [{"speaker": "Speaker 1", "text": text, "start": n, "end": n + 1} for n, text in enumerate(("Hi.", "Bye."))]
    Path("talk.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    Path("bad.pdf").write_text("%PDF-1.4", encoding="utf-8")
    (meeting,) = small("import", "talk.jsonl", "bad.pdf")["episodes"]
    first, last = (turn["id"] for turn in small("meeting title", meeting, "Talk")["turns"])
    small("meeting merge", *(each["id"] for each in small("meeting split", meeting, last)))
    small("meeting trim", meeting, "--end", first)
    small("meeting untrim", meeting)
    small("meeting correct", first, "Hello.")
    small("voice name", meeting, "Speaker 1", "Bo")
    small("backup now")
    small("backup list")
    small("backup restore", "--yes")
    small("reindex")
    small("sync", "sync")
    run("voice forget", "--all")


def _manage(run):
    run("persona new", "baker", "--humour", "60")
    run("persona edit", "baker", "--reads", "tars")
    run("persona copy", "baker", "cook")
    run("persona lock", "cook")
    run("persona unlock", "cook")
    run("persona delete", "cook", "--yes")
    run("connect")
    run("connect, instruction", "--instruction")
    token = run("connect, issue", "--issue", "phone")["id"]
    run("connect, tokens", "--tokens")
    run("connect, revoke", "--revoke", token)
    run("init")


def _events():
    """`listen`'s lines, from its printer."""
    with Tars(Home.find()) as tars, contextlib.redirect_stdout(io.StringIO()) as lines:
        companion, printer = tars.open("tars"), JsonPrinter()
        meeting = companion.space.episodes.recent(kind="meeting")[-1]
        printer.listening(meeting)
        printer.turn(companion.space.episodes.turns(meeting.id)[0])
        printer.memory(companion.space.memories.recent(kinds=["action"])[0])
        printer.warn("A warning.")
        printer.done(companion, meeting, "")
    events = [json.loads(line) for line in lines.getvalue().splitlines()]
    return [(f"listen, {event['event']}", event) for event in events]
