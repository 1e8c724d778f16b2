"""Write a small home with every kind of record, for all later versions to open: python -m scripts.keep_home

It goes to tests/release/kept/, named after the ledger's schema. Run it when a release has a schema that is not there,
and never over a home that a release wrote. It needs the embedder and Whisper `base`.
"""

import functools
import json
import os
import re
import tempfile
import wave
import zipfile
from contextlib import chdir
from pathlib import Path

import numpy as np

from tars.app.tars import Tars
from tars.home import Home
from tests.release.homes import KEPT, PASSPHRASE, records_of, run

SETTINGS = """\
[user]
name = "Noor"

[listen]
keep_audio = true
"""
MEETINGS = {
    "2026-03-03T10:00:00+00:00": [
        ("Olek", "Morning. Shall we start with the orchard fair?"),
        ("Ines", "We have decided to hold the fair in the boathouse."),
        ("Olek", "I'll send the quote to the printer by Friday."),
        ("Ines", "I will order the trestle tables by Monday."),
        ("Noor", "Do we need a licence for the cider stall?"),
        ("Ines", "我们决定海报用绿色。"),
    ],
    "2026-03-10T10:00:00+00:00": [
        ("Olek", "I sent the quote to the printer yesterday."),
        ("Ines", "We have decided to hold the fair in the town hall instead of the boathouse."),
        ("Noor", "The raffle tickets are in the blue drawer."),
        ("Olek", "On to the newsletter, which is late again."),
        ("Ines", "Is anyone going for lunch?"),
    ],
}
SEARCHES = [
    ("tars", "bees", "Ines keeps bees"),
    ("tars", "trestle tables", "trestle tables"),
    ("tars", "海报", "海报用绿色"),
    ("tars", "peanuts", "allergic to peanuts"),
]
# What can be made again, and an encrypted backup, which no zip can shrink.
NOT_KEPT = re.compile(r"/index/|/spool/|/vectors\.sqlite|diary/backups/|\.lock$")
SECONDS_OF_SOUND = 11


def write_memories():
    for time, turns in MEETINGS.items():
        lines = [
            {"session": time, "time": time, "speaker": speaker, "text": text, "start": 10 * n, "end": 10 * n + 8}
            for n, (speaker, text) in enumerate(turns)
        ]
        Path("meeting.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
        run("import", "meeting.jsonl")
    run("ask", "I'm allergic to peanuts")
    run("ask", "What am I allergic to?")
    run("journal", "The café on Rue Haute was shut, so I walked to the canal.")
    bees = run("remember", "Ines keeps bees", "--about", "Ines", "--tag", "people", "--pin", "--date", "2026-02-01")
    run("revise", bees["id"], "--comment", "Ask her for honey.", "--importance", "0.9")
    for kind, text in {
        "preference": "The user likes tea without sugar",
        "event": "The river flooded the lower field",
        "question": "Who has the key to the shed?",
        "blocker": "The van is at the garage",
        "lesson": "The press jammed because the pulp was too dry: soak it first",
        "feeling": "Glad that the fair is coming together",
        "whisper": "They sounded tired today",
        "self": "I keep my answers short",
    }.items():
        run("remember", text, "--kind", kind, "--scope", "farm", "--valence", "0.5", "--arousal", "0.25")
    old, new = (run("remember", f"The gate code is {code}")["id"] for code in ("1204", "now 7731"))
    run("revise", old, "--replaced-by", new)
    run("forget", run("remember", "The marmalade is behind the atlas")["id"])
    run("entity", "Ines", "--type", "person", "--alias", "Nita", "--tag", "friend")
    run("relate", "Ines", "works_at", "Mill", "--since", "2020-01-01", "--until", "2099-01-01")
    run("remind", "Pay the rent", "--due", "2099-01-31", "--repeat", "monthly")
    run("remind", "Stretch", "--turns", "30")
    run("scratchpad", "Try the other supplier")
    run("notes", "plans", "Not sure about the cider yet")
    run("reflect", "consolidate", "--confirm")
    run("persona", "new", "chef", "--prompt", "You are a practical home cook.")
    run("remember", "The oven runs ten degrees hot", "-p", "chef")


def write_edits():
    Path("Pruning.md").write_text("# Pruning\n\nCut the plum trees in summer, never in frost.\n", encoding="utf-8")
    run("import", "Pruning.md")
    meeting = run("list", "--type", "episode", "--kind", "meeting")[0]
    raffle, newsletter, _ = (turn["id"] for turn in meeting["turns"][2:])
    run("meeting", "correct", raffle, "The raffle tickets are in the green drawer.")
    second = run("meeting", "split", meeting["id"], newsletter)[1]["id"]
    run("meeting", "merge", meeting["id"], second)
    run("meeting", "trim", meeting["id"], "--end", newsletter)
    run("meeting", "title", meeting["id"], "The fair, again")
    run("hand", meeting["id"], "--to", "chef")
    entry = run("journal", "I live in Ghent. My locker password hint is quokka.")
    run("forget", run("remember", "The spare key is under the narwhal")["id"], "--purge", "--yes")
    run("forget", entry["id"], "--purge", "--yes")
    # The extractor is seldom in doubt, and no command can ask it to be.
    with Tars(Home.find()) as tars:
        space = tars.open("tars").space
        with space.transaction():
            space.truth.doubt(*space.memories.recent(kinds=["fact"])[:2])


def write_sound(persona):
    """The demo's first lines, with voice prints from the tests' own speaker model."""
    from tars.audio.recording import Recording
    from tars.audio.samples import RATE
    from tests.voice_model import DEMO, write_voice_model

    model = write_voice_model(Path("voices.onnx").absolute())
    Home.find().config.write_text(f'{SETTINGS}\n[speech]\nmodel = "base"\nspeaker_model = "{model}"\n')
    sound = np.concatenate(list(Recording(DEMO / "meeting.opus").blocks()))[: SECONDS_OF_SOUND * RATE]
    with wave.open("Launch.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound * 32767).astype("<i2").tobytes())
    (episode,) = run("import", "Launch.wav", "-p", persona)["episodes"]
    run("voice", "name", episode, "Speaker 1", "Sarah", "-p", persona)
    Home.find().config.write_text(SETTINGS)


def write_locked():
    run("persona", "new", "diary", "--prompt", "You listen.")
    run("journal", "I am learning the accordion in secret.", "-p", "diary")
    write_sound("diary")
    run("persona", "lock", "diary")


def write_exports():
    Path("sync").mkdir()
    for persona in ("tars", "diary"):
        run("sync", "sync", "-p", persona)
    run("export", "-o", "tars.json")
    run("export", "--format", "md", "-o", "markdown")


def contents(persona):
    with Tars(Home.find()) as tars:
        return records_of(tars.open(persona).space)


def keep(name, folders, expected):
    paths = sorted(path for folder in folders for path in (Path(folder), *Path(folder).rglob("*")) if path.is_file())
    with zipfile.ZipFile(KEPT / f"{name}.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for path in paths:
            if not NOT_KEPT.search(path.as_posix()):
                assert bytes(Path.cwd()) not in path.read_bytes(), f"{path} names a path of this machine."
                archive.write(path)
    (KEPT / f"{name}.json").write_text(json.dumps(expected, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def main():
    from tars.importers.persona import SCHEMA
    from tars.models import shelf

    shelf.Encoder = functools.cache(shelf.Encoder)  # else each command would load it again
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ.update(TARS_HOME=str(Path("home").absolute()), TARS_PASSPHRASE=PASSPHRASE)
        Path("home").mkdir()
        Home.find().config.write_text(SETTINGS)
        write_memories()
        write_edits()
        write_sound("tars")
        write_locked()
        write_exports()
        expected = {
            "searches": [*SEARCHES, ("diary", "accordion", "accordion")],
            "forgotten": ["marmalade"],
            "purged": ["narwhal", "quokka"],
            "locked": ["diary"],
            "voices": {persona: run("voice", "list", "-p", persona) for persona in ("tars", "diary")},
            "records": {persona: contents(persona) for persona in ("tars", "chef", "diary")},
        }
        keep(f"schema-{SCHEMA:02}", ["home", "sync", "markdown", "tars.json"], expected)


if __name__ == "__main__":
    main()
