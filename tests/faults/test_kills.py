"""The real command is killed at the worst moment of each kind of work. benchmarks/kills.py kills at random ones."""

import signal
import subprocess
import sys

import pytest

from tars.app.tars import Tars
from tars.home import Home
from tars.memory.migrations import MIGRATIONS
from tars.recall.table import WRITES_BETWEEN_COMPACTIONS
from tests.release import homes

pytestmark = [pytest.mark.usefixtures("no_models"), pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")]

DYING = """
import os, pkgutil, signal, sys
from tars.cli import main

place, _, name = sys.argv.pop(1).rpartition(".")
owner = pkgutil.resolve_name(place)
real = getattr(owner, name)
setattr(owner, name, lambda *args, **named: (real(*args, **named), os.kill(os.getpid(), signal.SIGKILL)))
main()
"""
MEETING = "Ana: We decided to launch in March.\nBen: I will send the quote by Friday.\nAna: Thanks, Ben.\n"


def kill_after(function, *arguments):
    done = subprocess.run([sys.executable, "-c", DYING, function, *map(str, arguments)], capture_output=True)
    assert done.returncode == -signal.SIGKILL, done.stderr


def settled(home):
    """What the persona holds once its work is done, by which time its index must agree."""
    with Tars(home) as tars:
        companion = tars.open("tars")
        companion.settle()
        assert not companion.space.jobs.waiting()
        assert not companion.index.damaged() and not companion.index.keywords.behind()
        records = homes.records_of(companion.space)
    return {name: sorted(each["text"] for each in records.get(name, {}).values()) for name in ("turns", "memories")}


@pytest.fixture
def meeting(tmp_path):
    (path := tmp_path / "meeting.txt").write_text(MEETING, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "function",
    [
        pytest.param("tars.memory.episodes.Episodes.append", id="turns written, not committed"),
        pytest.param("tars.memory.jobs.Jobs.advance", id="notes written, not committed"),
        pytest.param("tars.recall.table.Table._write", id="rows indexed, cursor not moved"),
    ],
)
def test_an_import_that_is_run_again_gives_what_a_whole_one_does(function, meeting, home, cli, tmp_path, monkeypatch):
    cli("remember", "Ines keeps bees")
    kill_after(function, "import", meeting)
    cli("import", meeting)
    monkeypatch.setenv("TARS_HOME", str(tmp_path / "unharmed"))
    cli("remember", "Ines keeps bees")
    cli("import", meeting)
    assert settled(home) == (expected := settled(Home.find()))
    assert len(expected["turns"]) == 3 and len(expected["memories"]) > 1


def test_a_compaction_that_is_not_recorded_loses_nothing(home):
    facts = [f"Shelf {number} holds jars" for number in range(WRITES_BETWEEN_COMPACTIONS)]
    with Tars(home) as tars:
        companion = tars.open("tars")
        for fact in facts:
            companion.space.memories.remember(fact)
            companion.index.keywords.catch_up(60)
    kill_after("lancedb.table.LanceTable.optimize", "remember", "Ines keeps bees")
    assert settled(home)["memories"] == sorted([*facts, "Ines keeps bees"])


def test_a_migration_is_undone_and_then_made(tmp_path):
    expected = homes.unpack("schema-02", tmp_path)["records"]["tars"]
    kill_after("tars.memory.ledger.new_id", "list")  # which is called after the last script
    assert settled(Home.find())["turns"] == sorted(turn["text"] for turn in expected["turns"].values())
    with Tars(Home.find()) as tars:
        assert tars.open("tars").space.ledger.value("PRAGMA user_version") == len(MIGRATIONS)


def test_a_sync_goes_on_at_both_ends(meeting, home, cli, tmp_path, monkeypatch):
    (target := tmp_path / "target").mkdir()
    cli("import", meeting)
    kill_after("tars.sync.target.Target.write", "sync", target)
    cli("sync", target)
    monkeypatch.setenv("TARS_HOME", str(tmp_path / "laptop"))
    kill_after("tars.sync.merging.Merging.run", "sync", target)
    cli("sync", target)
    assert settled(Home.find()) == (expected := settled(home))
    assert len(expected["turns"]) == 3
