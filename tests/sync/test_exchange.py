"""The files in a target, and what may happen to them."""

import gzip
import shutil
import threading
import time

import pytest

from tars import hurry
from tars.app.locking import is_locked, lock_persona, unlock_persona
from tars.app.sync_timer import SyncTimer
from tars.app.syncing import sync_persona
from tars.app.tars import Tars
from tars.errors import ConfigError, InputError, LockedError, StoreError
from tars.home import Home
from tars.personas import create_persona, load_persona, update_persona
from tars.sync import parcels
from tars.sync.mending import Mending
from tars.sync.target import Target
from tests.machines import traces


def test_a_folder_that_is_half_copied_completes_later(machine, target, tmp_path):
    a, b = machine("a"), machine("b")
    for text in ("First", "Second"):
        turn = a.say(text)
        a.sync()
    first, second = sorted((target / "tars").iterdir())
    b.target = tmp_path / "copy"
    (copy := b.target / "tars").mkdir(parents=True)
    shutil.copy(second, copy)
    (copy / first.name).write_bytes(first.read_bytes()[:50])
    (copy / ".DS_Store").write_text("not ours")
    assert b.sync().waiting == 2
    assert b.space.episodes.recent() == []

    shutil.copy(first, copy)
    assert b.sync().waiting == 0
    assert [each.text for each in b.space.episodes.turns(turn.episode)] == ["First", "Second"]


def test_a_file_past_the_limit_is_named_and_not_read(machine, target, warnings):
    a, b = machine("a"), machine("b")
    a.say("First")
    a.sync()
    (path,) = (target / "tars").iterdir()
    with path.open("ab") as file:
        file.truncate(parcels.MOST_BYTES + 1)
    assert b.sync().pulled == 0
    assert any(path.name in message and "over 64 MiB" in message for message in warnings.messages)


def test_an_interrupted_sync_and_an_emptied_target_lose_nothing_and_files_stay_few(machine, target, monkeypatch):
    monkeypatch.setattr("tars.sync.exchange.MOST_SMALL_FILES", 3)
    a, b = machine("a"), machine("b")
    for number, step in enumerate(["write", "remove", None] * 4):
        a.space.memories.remember(f"Fact {number}")
        with monkeypatch.context() as broken:
            if step:
                broken.setattr(Target, step, lambda *_: (_ for _ in ()).throw(StoreError("unplugged")))
            try:
                a.sync()
            except StoreError:
                assert step
    assert len(list((target / "tars").iterdir())) <= 4
    assert b.sync().pulled == 12
    max((target / "tars").iterdir()).write_bytes(b"cut short")
    assert a.sync().pushed
    assert not traces(target, "cut short")
    shutil.rmtree(target)
    assert a.sync().pushed == 12
    assert machine("c").sync().pulled == 12


def test_reading_goes_on_during_a_large_merge(machine, monkeypatch):
    a, b = machine("a"), machine("b")
    with a.space.transaction():
        for number in range(40):  # more than SQLite's cache holds
            a.say(f"{number} {'long ' * 19_000}")
    a.sync()
    b.space.memories.remember("Ines keeps bees")
    read = []

    def look():
        with hurry.within(0):
            read.append(b.texts())

    def fit_in(_):
        (reader := threading.Thread(target=look)).start()
        reader.join()

    monkeypatch.setattr(Mending, "fit_in", fit_in)
    assert (b.sync().pulled, read) == (41, [["Ines keeps bees"]])


def test_what_a_target_holds_is_checked(machine, target, warnings):
    a, b = machine("a"), machine("b")
    id = a.space.memories.remember("Ines keeps bees").id
    a.sync()
    (good,) = (target / "tars").iterdir()
    lines = gzip.decompress(good.read_bytes())
    for bad in (lines.replace(id.encode(), b"../../x"), lines.replace(b"memories", b"meta"), b"[[", b"\xff"):
        content = gzip.compress(bad)
        (target / "tars" / parcels.name_for(content, 1, id, id, is_sealed=False)).write_bytes(content)
    assert (b.sync().waiting, b.texts()) == (4, ["Ines keeps bees"])
    assert sum("cannot be used" in message for message in warnings.messages) == 4

    for name in ("v2-anything.tars", good.name.replace(f"v1-{parcels.SCHEMA}-", "v1-999-")):
        (target / "tars" / name).touch()
        with pytest.raises(InputError, match="newer TARS"):
            b.sync()
        (target / "tars" / name).unlink()


def test_a_locked_persona_travels_encrypted_with_its_settings(machine, target, home, cli, monkeypatch, tmp_path):
    a = machine("a")
    monkeypatch.setenv("TARS_HOME", str(a.tars.home.root))
    create_persona(a.tars.home, "diary", prompt="You keep zebra58.", model="ollama_chat/x", reads=["scribe"])
    a.tars.open("diary").space.memories.remember("The gift is a zebra58")
    cli("sync", target, "-p", "diary")
    assert traces(target, "zebra58")
    lock_persona(a.tars, "diary", "open sesame")
    monkeypatch.setenv("TARS_PASSPHRASE", "open sesame")
    cli("sync", target, "-p", "diary")
    assert not traces(target, "zebra58")

    monkeypatch.setenv("TARS_HOME", str(home.root))
    for passphrase in ("", "wrong"):
        monkeypatch.setenv("TARS_PASSPHRASE", passphrase)
        with pytest.raises(LockedError):
            cli("sync", target, "-p", "diary")
    assert not traces(home.root, "zebra58")
    monkeypatch.setenv("TARS_PASSPHRASE", "open sesame")
    synced = cli("sync", target, "--all", "--json")["diary"]
    assert synced.pop("pulled") and synced == {"pushed": 0, "conflicts": 0, "waiting": 0}
    assert is_locked(home, "diary")
    assert not traces(home.spaces, "zebra58")
    assert [each["text"] for each in cli("list", "-p", "diary", "--json")] == ["The gift is a zebra58"]
    persona = load_persona(home, "diary")
    assert (persona.prompt, persona.model, persona.reads) == ("You keep zebra58.", "", ())

    update_persona(home, "diary", humour=10)
    cli("sync", target, "-p", "diary")
    monkeypatch.setenv("TARS_HOME", str(a.tars.home.root))
    cli("sync", target, "-p", "diary")
    persona = load_persona(a.tars.home, "diary")
    assert (persona.humour, persona.model, persona.reads) == (10, "ollama_chat/x", ("scribe",))

    unlock_persona(a.tars, "diary", "open sesame")
    with pytest.raises(LockedError, match="and not here"):
        cli("sync", target, "-p", "diary")
    assert not is_locked(a.tars.home, "diary")


def test_the_timer_syncs_what_is_open_and_a_project_keeps_out(machine, open_tars, target, tmp_path, monkeypatch):
    monkeypatch.setattr("tars.app.sync_timer.PAUSE_SECONDS", 0.01)
    a = machine("a")
    a.space.memories.remember("Ines keeps bees")
    a.sync()
    tars = open_tars(f"[sync]\ntarget = '{target}'")
    space, timer = tars.open("tars").space, SyncTimer(tars)
    while not space.memories.count():
        time.sleep(0.01)
    timer.close()

    with Tars(Home(tmp_path / ".tars", is_project=True)) as project, pytest.raises(ConfigError, match="project"):
        sync_persona(project, "tars")


def test_a_locked_persona_takes_no_purge_from_a_plain_file_and_soon_nothing_at_all(machine, target, tmp_path):
    a, b = machine("a"), machine("b")
    bees = a.space.memories.remember("Ines keeps bees")
    a.sync()
    b.sync()
    b.companion.purge(bees.id)
    b.space.memories.remember("The gift is a zebra58")
    b.sync()
    lock_persona(a.tars, "tars", "open sesame")
    a.sync()
    assert a.texts() == ["Ines keeps bees", "The gift is a zebra58"]
    assert not traces(target, "zebra58")

    # A machine that has not seen the lock, in a target whose encrypted files have gone.
    shutil.move(target, tmp_path / "away")
    b.space.memories.remember("The boat is blue")
    b.sync()
    for _ in range(2):
        assert a.sync(push=False).waiting == 1
    assert a.texts() == ["Ines keeps bees", "The gift is a zebra58"]

    lock_persona(b.tars, "tars", "open sesame")
    b.sync()
    assert not a.sync().waiting
    assert a.texts() == ["The boat is blue", "The gift is a zebra58"]
