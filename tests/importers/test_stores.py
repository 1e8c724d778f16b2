import json
import sqlite3
from contextlib import closing

import pytest

from tars.importers.stores.finding import Stores

pytestmark = pytest.mark.usefixtures("no_models")


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content if isinstance(content, str) else json.dumps(content))


def graph(*observations):
    return json.dumps({"type": "entity", "name": "Ines", "entityType": "person", "observations": observations})


def texts(cli, *more):
    return {each["text"]: each["id"] for each in cli("list", *more, "--json")}


def test_a_store_is_followed_and_the_users_changes_stay(cli, tmp_path):
    store = tmp_path / "old"
    write(store, {"memory.jsonl": graph("Keeps geese", "Rows daily", "Owns a kiln")})
    assert cli("import", store, "--dry-run", "--json")["memories"] == 3
    assert not texts(cli)
    cli("import", store)
    cli("forget", texts(cli)["Keeps geese"], "--purge", "--yes")
    write(store, {"memory.jsonl": graph("Keeps geese", "Rows daily") + "\n{cut short"})
    assert cli("import", store, "--json")["skipped"][0]["path"].endswith("line 2")
    assert "Owns a kiln" in texts(cli)  # damage is not deletion
    write(store, {"memory.jsonl": graph("Keeps geese", "Rows daily", "Speaks Basque")})
    (account,) = cli("import", store, "--json")["stores"]
    assert [account[key] for key in ("read", "added", "already_there", "withdrawn")] == [4, 1, 2, 1]
    assert account["left_out"][0]["reason"] == "It was purged."
    assert set(texts(cli)) == {"Rows daily", "Speaks Basque"}


def test_bots_become_personas_without_their_passwords(cli, tmp_path):
    index = {"memories": {"b": {"file": "preferences/pref_b.md", "archived": True}}}
    owner = "data/tenants/b1/user/tars_user"
    files = {
        "data/bots.json": [{"id": "b1", "name": "Old Salt", "system_prompt": "Be brief.", "access_password": "x9z"}],
        f"{owner}/.memory_index.json": index,
        f"{owner}/preferences/pref_a.md": "# Tea\n\nLikes smoked tea.\n\n**Added**: 2025-01-05 10:00:00 UTC",
        f"{owner}/preferences/pref_b.md": "# Coffee\n\nLikes coffee.",
        "outside.md": "Not the store's.",
    }
    write(tmp_path, files)
    (tmp_path / owner / "preferences/pref_c.md").symlink_to(tmp_path / "outside.md")
    assert cli("import", tmp_path / "data", "--dry-run", "--json")["memories"] == 2
    said = cli("import", tmp_path / "data")
    assert "lock old-salt" in said
    assert "x9z" not in said
    assert list(texts(cli, "-p", "old-salt")) == ["Likes smoked tea."]
    assert not texts(cli)
    (again,) = cli("import", tmp_path / "data", "--json")["stores"]
    assert (again["persona"], again["added"], again["already_there"]) == ("old-salt", 0, 2)


def test_openclaws_logs_are_dated_by_name_and_keep_text_under_a_heading(tmp_path):
    write(tmp_path, {".openclaw/workspace/memory/2025-03-04.md": "## Boat\nThe mast is new.\n- Buy rope\n- Sell oars"})
    (store,) = Stores([tmp_path]).found
    (log,) = store.read()
    assert str(log.record.time.date()) == "2025-03-04"
    assert [turn.text for turn in log.turns] == ["## Boat\nThe mast is new.", "- Buy rope", "- Sell oars"]


def test_each_tenant_has_its_own_persona_and_memclaws_migrated_files_are_read(cli, tmp_path):
    bot, pref = "0b5f6c1e-7d52-4a3b-9c1d-2e8f4a6b7c90", "user/u/preferences/pref_a.md"
    message = "---\nid: m\nrole: user\ntimestamp: 2025-03-04T09:00:00Z\nthread_id: t\n---\n\nThe mast is new."
    files = {
        "bots.json": [{"id": bot, "name": "Old Salt", "system_prompt": "Be brief."}],
        f"tenants/{bot}/{pref}": "Likes rum.",
        f"tenants/default/{pref}": "Likes tea.",
        f"tenants/Acme Inc./{pref}": "Likes coffee.",
        "tenants/tenant_claw/session/migrated-oc-2025-03-04/timeline/2025/03/04/09_00_00_m.md": message,
        "tenants/tenant_claw/user/preferences.md": "<!-- Migrated from OpenClaw -->\n\n# Memory\n\n- Likes figs",
    }
    write(tmp_path / "data", files)
    personas = [each["persona"] for each in cli("import", tmp_path / "data", "--json")["stores"]]
    acme = next(name for name in personas if name.startswith("acme-inc-"))
    assert set(personas) == {"old-salt", "tars", acme, "tenant_claw"}
    for name, drink in (("old-salt", "rum"), ("tars", "tea"), (acme, "coffee")):
        assert list(texts(cli, "-p", name)) == [f"Likes {drink}."]
    episodes = {each["kind"]: each for each in cli("list", "--type", "episode", "-p", "tenant_claw", "--json")}
    chat, notes = (cli("show", episodes[kind]["id"], "-p", "tenant_claw", "--json") for kind in ("chat", "document"))
    assert [turn["text"] for turn in chat["turns"] + notes["turns"]] == ["The mast is new.", "# Memory\n- Likes figs"]
    assert chat["time"].startswith("2025-03-0")
    assert not any(each["added"] for each in cli("import", tmp_path / "data", "--json")["stores"])


def test_a_database_that_is_open_is_read_with_its_log_and_left_as_it_was(cli, tmp_path):
    folder = tmp_path / "old"
    folder.mkdir()
    with closing(sqlite3.connect(folder / "memory.db")) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE memories (id, memory_id, memory_type, content);"
            "INSERT INTO memories VALUES ('mem_1', 'm', 'user', 'Keeps geese')"
        )
        before = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
        assert folder / "memory.db-wal" in before
        assert cli("import", folder, "--json")["skipped"] == []
        assert {path: path.stat().st_mtime_ns for path in folder.iterdir()} == before
    assert list(texts(cli)) == ["Keeps geese"]
