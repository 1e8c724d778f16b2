import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from tars.dates import now
from tars.encryption import Key
from tars.errors import DamagedError, InputError, InUseError, NotFoundError, StoreError
from tars.memory import backups, ledger, migrations
from tars.memory.backups import backups_in
from tars.memory.database import peek
from tars.memory.space import Space
from tars.privacy.locking import lock

pytestmark = pytest.mark.usefixtures("no_models")

PASSPHRASE = "open sesame"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def texts(cli, *options):
    return sorted(memory["text"] for memory in cli("list", "--json", *options))


def test_each_day_with_a_write_leaves_a_backup_and_the_last_seven_stay(space, monkeypatch):
    monkeypatch.setattr(backups, "SECONDS_BETWEEN_LOOKS", 0)
    for day in (*range(8), -400):  # and then the clock is set back
        monkeypatch.setattr(backups, "now", lambda day=day: now() + timedelta(days=day))
        for _ in range(2):
            space.memories.remember(f"Day {day}")
            space.backups.make_daily()
    assert [each.number for each in backups_in(space.folder)] == [9, 8, 7, 6, 5, 4, 3]
    monkeypatch.setattr(backups, "now", now)
    space.backups.make_daily()
    monkeypatch.setattr(backups, "now", lambda: now() + timedelta(days=30))
    space.backups.make_daily()  # nothing has changed
    assert backups_in(space.folder)[0].number == 10


def test_the_daily_copy_gives_way_to_writers(space, monkeypatch):
    def steps_with_a_write_after_each():
        for step in range(1000):
            space.memories.remember(f"Written during step {step}")
            yield step * 100

    space.memories.remember("First")
    monkeypatch.setattr(ledger, "PAGES_IN_A_STEP", 8)
    monkeypatch.setattr(ledger, "count", steps_with_a_write_after_each)
    space.backups.make_daily()
    assert space.memories.count() > 1
    assert not list((space.folder / "backups").iterdir())


def test_a_ledger_is_backed_up_before_it_is_migrated(space, monkeypatch):
    space.memories.remember("Kept")
    known = len(ledger.MIGRATIONS)
    monkeypatch.setattr(ledger, "MIGRATIONS", [*ledger.MIGRATIONS, "DELETE FROM memories;\n"])
    monkeypatch.setattr(migrations, "MIGRATIONS", ledger.MIGRATIONS)
    for _ in range(2):
        Space(space.folder).close()
    [backup] = backups_in(space.folder)
    found = peek(Path(backup.path), None, "SELECT text, user_version FROM memories, pragma_user_version")
    assert (backup.reason, found) == ("upgrade", [{"text": "Kept", "user_version": known}])


def test_an_upgrade_that_fails_leaves_the_ledger_to_the_older_version(space, monkeypatch):
    space.memories.remember("Kept")
    before = space.ledger.path.read_bytes()
    monkeypatch.setattr(ledger, "MIGRATIONS", [*ledger.MIGRATIONS, "DELETE FROM memories;\n", "No such statement;\n"])
    monkeypatch.setattr(migrations, "MIGRATIONS", ledger.MIGRATIONS)
    (space.folder / "backups").touch()
    with pytest.raises(StoreError, match="older TARS"):
        Space(space.folder)
    (space.folder / "backups").unlink()
    with pytest.raises(StoreError, match="syntax error"):
        Space(space.folder)
    assert space.ledger.path.read_bytes() == before


def test_a_restore_can_be_undone_and_the_index_and_sync_follow_it(cli, open_tars, tmp_path):
    (target := tmp_path / "target").mkdir()
    cli("remember", "The gnome guards the key")
    cli("remember", "The heron visits on Sundays")
    cli("sync", target)
    with pytest.raises(InputError, match="--yes"):
        cli("backup", "restore")
    tars = open_tars()
    tars.open("tars")
    with pytest.raises(InUseError):
        cli("backup", "restore", "--yes")
    tars.close()

    cli("backup", "restore", "--yes")
    assert texts(cli) == ["The gnome guards the key"]
    cli("remember", "The otter took the oar")
    assert [hit["text"] for hit in cli("recall", "heron otter", "--json")["hits"]] == ["The otter took the oar"]
    cli("sync", target)
    assert len(texts(cli)) == 3

    [replaced] = [each for each in cli("backup", "list", "--json") if each["reason"] == "replaced"]
    cli("backup", "restore", replaced["number"], "--yes")
    assert texts(cli) == ["The gnome guards the key", "The heron visits on Sundays"]


@pytest.mark.parametrize("is_locked", [False, True])
def test_a_restore_undoes_no_purge(cli, home, tmp_path, monkeypatch, is_locked):
    folder = home.space("tars")
    secret = cli("remember", "The xylograph is in the attic", "--json")["id"]
    cli("remember", "The gnome guards the key")
    if is_locked:
        monkeypatch.setenv("TARS_PASSPHRASE", PASSPHRASE)
        cli("persona", "lock", "tars")
    old = shutil.copy(cli("backup", "now", "--json")["path"], tmp_path)
    cli("forget", secret, "--purge", "--yes")
    assert [each.reason for each in backups_in(folder)] == ["purge"]

    brought_back = Path(shutil.copy(old, folder / "backups" / "from-a-stick.sqlite"))
    replaced = cli("backup", "restore", brought_back.name, "--yes", "--json")["replaced"]
    brought_back.unlink()
    assert texts(cli, "--all") == ["The gnome guards the key"]
    assert Path(replaced).exists()
    assert not any(b"xylograph" in content for content in contents(home.root).values() if content)
    assert any(b"gnome" in content for content in contents(home.root).values() if content) != is_locked


@pytest.mark.parametrize("size", [0, 50, 30_000])
def test_a_truncated_ledger_is_refused_and_restored_from_the_newest_whole_backup(cli, home, size):
    with closing(Space(home.space("tars"))) as space:
        space.memories.remember("The gnome guards the key")
        made = [Path(space.backups.make("manual").path) for _ in range(2)]
    for path in (space.ledger.path, made[1]):
        path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(DamagedError, match="doctor --fix"):
        cli("remember", "More")
    restored = cli("backup", "restore", "--yes", "--json")
    assert (restored["backup"]["number"], Path(restored["replaced"]).stat().st_size) == (1, size)
    assert texts(cli) == ["The gnome guards the key"]


def test_a_home_from_a_newer_version_is_refused_untouched(cli, home):
    Space(home.space("tars")).close()
    with closing(sqlite3.connect(home.space("tars") / "ledger.sqlite")) as database:
        database.execute("PRAGMA user_version = 999")
    (home.spaces / ".tars.lock").unlink()
    before = contents(home.root)
    for line in ("list", "remember x -p coach", "reindex", "doctor", "backup now", "persona new other"):
        with pytest.raises(StoreError, match="newer TARS"):
            cli(*line.split())
    assert contents(home.root) == before


def test_a_locked_ledger_from_a_newer_version_is_not_replaced_by_a_backup(cli, home, monkeypatch):
    monkeypatch.setenv("TARS_PASSPHRASE", PASSPHRASE)
    cli("persona", "lock", "tars")
    with closing(Space(home.space("tars"), passphrase=PASSPHRASE)) as space:
        space.backups.make("manual")
        space.ledger.rows("PRAGMA user_version = 999")
    before = contents(home.root)
    with pytest.raises(StoreError, match="newer TARS"):
        cli("backup", "restore", "--yes")
    assert contents(home.root) == before


def test_a_backup_and_its_passphrase_are_enough_on_a_new_machine(cli, home, tmp_path, monkeypatch):
    monkeypatch.setenv("TARS_PASSPHRASE", PASSPHRASE)
    folder = home.space("tars")
    cli("remember", "The gnome guards the key")
    plain = shutil.copy(cli("backup", "now", "--json")["path"], tmp_path / "plain.sqlite")
    cli("persona", "lock", "tars")
    cli("remember", "The heron visits on Sundays")
    locked = shutil.copy(cli("backup", "now", "--json")["path"], tmp_path / "locked.sqlite")
    shutil.rmtree(folder)
    (folder / "backups").mkdir(parents=True)
    shutil.copy(locked, folder / "backups")
    with pytest.raises(NotFoundError, match="persona lock tars"):
        cli("backup", "restore", "--yes")
    cli("persona", "lock", "tars")
    for copy, count in ((locked, 2), (plain, 1)):
        cli("backup", "restore", shutil.copy(copy, folder / "backups"), "--yes")
        assert len(texts(cli)) == count
        assert b"gnome" not in (folder / "ledger.sqlite").read_bytes()


def test_locking_again_replaces_a_lost_marker(cli, home, monkeypatch):
    monkeypatch.setenv("TARS_PASSPHRASE", PASSPHRASE)
    cli("persona", "lock", "tars")
    with closing(Space(folder := home.space("tars"), passphrase=PASSPHRASE)) as space:
        space.memories.remember("The gnome guards the key")
        (folder / "sealed").write_bytes(space.seal(b"sound"))
    (folder / "locked").write_bytes(b"")
    with pytest.raises(StoreError, match="delete it, then run `tars persona lock tars`"):
        cli("list")
    (folder / "locked").unlink()
    with pytest.raises(StoreError, match="nothing was changed"):
        lock(folder, "another passphrase")
    cli("persona", "lock", "tars")
    assert texts(cli) == ["The gnome guards the key"]
    assert Key(PASSPHRASE).unseal((folder / "sealed").read_bytes()) == b"sound"
