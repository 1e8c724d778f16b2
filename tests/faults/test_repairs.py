import errno
import os
import shutil
from contextlib import closing
from datetime import timedelta
from unittest.mock import Mock

import numpy as np
import pytest

from tars.app import health
from tars.app.repairs import repair
from tars.audio.samples import RATE
from tars.capture.spool import SPEAKERS_FILE, Spool, spools
from tars.dates import now
from tars.encryption import Key
from tars.errors import StoreError
from tars.memory.backups import Backups
from tars.memory.episodes import NewTurn
from tars.memory.jobs import Jobs
from tars.memory.space import Space
from tars.models.catalog import EMBEDDER
from tars.models.store import ModelStore
from tars.recall.table import Table

pytestmark = pytest.mark.usefixtures("no_models")


def fixed(tars, *, consents=False):
    return " ".join(each.detail for each in repair(tars, lambda *_: consents))


def problems(tars):
    return " ".join(each.detail for each in health._persona(tars, "tars") if each.state == "problem")


def best(companion, query):
    return companion.recall.search(query).hits[0].text


def test_the_doctor_mends_what_a_crash_left_and_then_finds_nothing_to_do(tars):
    companion = tars.open("tars")
    space = companion.space
    space.memories.remember("Ines keeps bees")
    companion.settle()
    meeting = space.episodes.start("meeting", title="Standup", source="listen", time=now() - timedelta(hours=1))
    space.episodes.append(meeting.id, [NewTurn("Good morning.")])
    space.jobs.retry_later(space.jobs.next_due(["extract"]), "The server was down.")
    (space.folder / "backups" / "fresh.part").touch()
    space.ledger.path.chmod(0o644)
    for file in space.folder.glob("index/*.lance/data/*"):
        file.write_bytes(b"")

    assert "index is damaged" in problems(tars)
    done = fixed(tars)
    assert all(each in done for each in ("permissions", "fresh.part", "Ended Standup", "Rebuilt the index", "job"))
    assert (problems(tars), fixed(tars), space.jobs.waiting()) == ("", "", [])
    assert (space.ledger.path.stat().st_mode & 0o777, best(companion, "bees")) == (0o600, "Ines keeps bees")


def test_a_lost_ledger_is_restored_only_with_consent(tars, home):
    with closing(Space(home.space("tars"))) as space:
        memory = space.memories.remember("Ines keeps bees")
        space.backups.make_daily()
    space.ledger.path.unlink()
    assert (fixed(tars), "missing" in problems(tars), space.ledger.path.exists()) == ("", True, False)
    assert "Restored" in fixed(tars, consents=True)
    assert tars.open("tars").space.memories.get(memory.id).text == memory.text


def test_a_damaged_backup_is_named_and_another_is_made(tars):
    space = tars.open("tars").space
    space.memories.remember("Ines keeps bees")
    os.truncate(path := space.backups.make("daily").path, 30_000)
    assert f"{path} is damaged" in problems(tars)
    assert "Made the backup" in fixed(tars)
    assert problems(tars) == ""
    assert {each.suffix for each in space.folder.glob("backups/*")} == {".damaged", ".sqlite"}


def test_a_purge_that_fills_the_disk_says_how_far_it_came(tars, monkeypatch):
    companion = tars.open("tars")
    id = companion.space.memories.remember("Ines keeps bees").id
    with monkeypatch.context() as full:
        full.setattr(Backups, "replace_all", Mock(side_effect=StoreError("The disk is full.")))
        full.setattr(shutil, "disk_usage", lambda _: Mock(free=0))
        with pytest.raises(StoreError, match=r"unfinished.*The disk is full"):
            companion.purge(id)
        assert "make room" in problems(tars) and "purge is unfinished" in problems(tars)
    tars.release("tars")
    assert problems(tars) == ""


def test_a_damaged_model_is_named_and_stays_until_another_has_come(tars, monkeypatch):
    (folder := tars.store.folder(EMBEDDER)).mkdir(parents=True)
    for name in ("model.bin", "config.json", "tokenizer.json"):
        (folder / name).touch()
    assert "doctor --fix" in health.model_damage(tars, EMBEDDER)
    assert "Not repaired" in fixed(tars) and (folder / "model.bin").exists()

    (download := shutil.copytree(folder, folder.with_name("download")) / "model.bin").write_bytes(b"whole")
    monkeypatch.setattr(ModelStore, "_download", lambda *_: download.parent)
    assert "Fetched" in fixed(tars) and (folder / "model.bin").read_bytes() == b"whole"


def test_a_full_disk_costs_neither_a_stored_write_nor_the_index(companion, warnings, monkeypatch):
    def full(*_, **__):
        raise RuntimeError(f"lance error: LanceError(IO): full (os error {errno.ENOSPC}), writer.rs:270")

    def refused(*_):
        raise StoreError("The disk is full.")

    space = companion.space
    space.memories.remember("Ines keeps bees")
    companion.settle()
    space.ledger.rows("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="make room"):
        space.memories.remember("word " * 1999)
    space.ledger.rows("PRAGMA max_page_count = 100000")
    space.memories.remember("The heron visits on Sundays")
    with monkeypatch.context() as patch:
        patch.setattr(Table, "_write", full)
        patch.setattr(Jobs, "advance", refused)
        patch.setattr(Jobs, "retry_later", refused)
        companion.settle()
        assert best(companion, "heron") == "The heron visits on Sundays"
    assert os.strerror(errno.ENOSPC) in warnings.messages[-1] and "damaged" not in str(warnings.messages)
    assert (space.memories.count(), companion.index.keywords.size()) == (2, 1)


def test_an_index_that_lost_its_latest_version_misses_nothing(companion, warnings):
    versions = companion.space.folder / "index" / f"{companion.index.keywords.name}.lance" / "_versions"
    for text in ("Ines keeps bees", "The heron visits on Sundays"):
        earlier = set(versions.glob("*.manifest"))
        companion.space.memories.remember(text)
        companion.settle()
    for manifest in set(versions.glob("*.manifest")) - earlier:
        manifest.unlink()
    assert best(companion, "heron") == "The heron visits on Sundays"
    assert "being rebuilt" in warnings.messages[-1]


def test_a_failed_cleanup_is_reported(companion, warnings, monkeypatch):
    companion.space.memories.remember("Ines keeps bees")
    companion.settle()
    monkeypatch.setattr(type(companion.index.keywords._open()), "optimize", lambda *_, **__: 1 / 0)
    companion.index.keywords.compact()
    assert "Could not compact" in warnings.messages[-1]


def test_a_read_only_copy_is_searched_without_an_index_or_a_lock(open_tars, home, monkeypatch):
    with closing(Space(home.space("tars"))) as space:
        space.memories.remember("Ines keeps bees")
    (home.spaces / ".tars.lock").unlink()
    before = set(home.root.rglob("*"))
    monkeypatch.setattr(os, "access", lambda *_: False)  # modes would not stop root
    assert best(open_tars().open("tars"), "bees") == "Ines keeps bees"
    assert set(home.root.rglob("*")) == before


@pytest.mark.parametrize("key", [None, "open sesame"])
def test_a_spool_outlasts_deletion_while_it_is_written_and_damage_afterwards(space, key):
    space.key = key and Key(key)
    second = np.full(RATE, 0.5, np.float32)
    (spool := Spool(space, "meeting")).create({"mic": "Ada", "system": "Them"})
    spool.append("mic", second)
    assert not spool.mend("mic", RATE)
    shutil.rmtree(space.folder / "spool")
    assert spool.mend("mic", RATE) and Spool(space, "meeting").is_in_use()
    spool.append("mic", second)
    assert spool.read("mic", RATE - 1, 2).round(2).tolist() == [0, 0.5]
    spool.release()

    (space.folder / "spool" / "meeting" / SPEAKERS_FILE).write_bytes(b"")
    [left] = spools(space)
    assert left.claim() and left.seconds() == 2
    left.release()
