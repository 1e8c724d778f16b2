import sqlite3
import subprocess
import sys

import pytest

from tars.errors import InputError, NotFoundError, StoreError
from tars.memory import ledger, migrations
from tars.memory.episodes import NewTurn
from tars.memory.feed import Feed
from tars.memory.space import Space


def test_every_write_is_logged_in_order_without_its_text(space, monkeypatch):
    first = space.memories.remember("The spare key is under the gnome")
    monkeypatch.setattr("time.time_ns", lambda: 0)  # the clock is set back
    second = space.memories.remember("Another")
    rows = [dict(row) for row in space.ledger.rows("SELECT * FROM changes")]
    assert [row["record"] for row in rows] == [first.id, second.id]
    assert rows[0]["clock"] < rows[1]["clock"]
    assert "gnome" not in str(rows)


def test_a_failed_transaction_leaves_no_record_log_or_job(space):
    episode = space.episodes.start("chat")
    with pytest.raises(InputError, match="limit is 100,000"):
        space.episodes.append(episode.id, [NewTurn("fine"), NewTurn("x" * 100_001)])
    assert (space.episodes.turns(episode.id), space.ledger.head(), space.jobs.waiting()) == ([], 1, [])


def test_a_job_asked_for_again_while_it_runs_stays_queued(space):
    episode = space.episodes.start("chat")
    space.episodes.append(episode.id, [NewTurn("one")])
    running = space.jobs.next_due(["extract"])
    space.episodes.append(episode.id, [NewTurn("two")])
    space.jobs.finish(running)
    assert space.jobs.is_waiting("extract", episode.id)


def test_a_feed_sees_another_connections_writes(space):
    feed, other = Feed(space.ledger), Space(space.folder)
    memory = other.memories.remember("From elsewhere")
    other.close()
    assert (feed.poll(), feed.poll()) == ([memory], [])


def test_a_migration_is_all_or_nothing(space, monkeypatch):
    memory, known = space.memories.remember("Kept"), ledger.MIGRATIONS
    monkeypatch.setattr(ledger, "MIGRATIONS", [*known, "CREATE TABLE added (x);\nNONSENSE;\n"])
    with pytest.raises(StoreError):
        Space(space.folder)
    monkeypatch.setattr(ledger, "MIGRATIONS", [*known, "CREATE TABLE added (x);\n"])
    monkeypatch.setattr(migrations, "MIGRATIONS", ledger.MIGRATIONS)
    upgraded = Space(space.folder)
    assert (upgraded.memories.recent(), upgraded.ledger.value("PRAGMA user_version")) == ([memory], len(known) + 1)
    upgraded.close()


def test_a_newer_ledger_is_refused_untouched(space):
    with sqlite3.connect(space.ledger.path) as database:
        database.execute("PRAGMA user_version = 999")
    before = space.ledger.path.read_bytes()
    with pytest.raises(StoreError, match="newer TARS"):
        Space(space.folder)
    with pytest.raises(StoreError, match="newer TARS"):
        space.memories.remember("Written by a process that was running during the upgrade")
    assert space.ledger.path.read_bytes() == before


def test_a_ledger_that_is_deleted_while_open_is_called_missing(space):
    space.ledger.path.unlink()
    with pytest.raises(StoreError, match="it is missing"):
        space.memories.remember("Ines keeps bees")


def test_an_id_may_be_shortened_while_it_is_unique(space):
    for id in ("abc1", "abc2"):
        space.episodes.start("chat", id=id.ljust(16, "0"))
    assert space.find("ABC1").id == "abc1000000000000"
    with pytest.raises(InputError, match=r"could mean abc1.*abc2"):
        space.find("abc")
    for unknown in ("abd", "%", "", "' OR 1 --"):
        with pytest.raises(NotFoundError):
            space.find(unknown)


WRITER = """
import sys
from pathlib import Path
from tars.memory.space import Space
space = Space(Path(sys.argv[1]))
for number in range(int(sys.argv[2])):
    print(space.memories.remember(f"Fact {number}").id, flush=True)
"""


def test_writers_share_a_new_ledger_and_one_being_killed_loses_nothing(home):
    folder = home.space("shared")
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, folder, count], stdout=subprocess.PIPE, text=True)
        for count in ("100000", "100", "100")
    ]
    acknowledged = [writers[0].stdout.readline().strip() for _ in range(30)]
    writers[0].kill()
    for writer in writers:
        acknowledged += writer.communicate()[0].split()
    space = Space(folder)
    assert [writer.returncode for writer in writers[1:]] == [0, 0]
    assert {memory.id for memory in space.memories.recent()} >= set(acknowledged)
    assert space.ledger.head() == space.memories.count() >= 230
    space.close()
