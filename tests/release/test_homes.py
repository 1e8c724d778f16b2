"""What any release wrote opens whole: its home, its exports and its sync files."""

import wave

import pytest

from tars import LockedError
from tars import open as open_memory
from tars.app.tars import Tars
from tars.home import Home
from tars.memory.records import KINDS
from tars.memory.tables import RECORDS
from tests.release import homes


@pytest.fixture(autouse=True)
def passphrase(monkeypatch, tmp_path, no_models):
    monkeypatch.setenv("TARS_PASSPHRASE", homes.PASSPHRASE)
    monkeypatch.chdir(tmp_path)


def stored(persona):
    with Tars(Home.find()) as tars:
        return homes.records_of(tars.open(persona).space)


def assert_holds(found, expected):
    """Records may have gained fields since."""
    for table, records in expected.items():
        assert found[table].keys() == records.keys(), table
        for id, record in records.items():
            assert_has(found[table][id], record, f"{table} {id}")


def assert_has(found, expected, where):
    if isinstance(expected, dict):
        for key, each in expected.items():
            assert_has(found[key], each, f"{where} {key}")
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            assert_has(one, other, where)
    else:
        assert found == expected, where


def test_the_newest_home_has_every_kind_of_record(tmp_path):
    records = homes.unpack(homes.names()[-1], tmp_path)["records"]["tars"]
    assert records.keys() == RECORDS.keys(), "Add the new kind to scripts/keep_home.py, and run it."
    assert {memory["kind"] for memory in records["memories"].values()} == set(KINDS)
    assert {episode["kind"] for episode in records["episodes"].values()} == {"chat", "meeting", "journal", "document"}


@pytest.mark.parametrize("name", homes.names())
def test_a_home_opens_whole_and_is_searched(name, tmp_path, cli):
    expected = homes.unpack(name, tmp_path)
    for persona in expected["locked"]:
        with pytest.raises(LockedError):
            open_memory(persona, passphrase="wrong")
    for persona, records in expected["records"].items():
        assert_holds(stored(persona), records)

    for persona, query, text in expected["searches"]:
        assert text in cli("recall", query, "-p", persona, "--json")["context"]
    hidden = [*expected["forgotten"], *expected["purged"]]
    assert cli("recall", " ".join(hidden), "--json")["hits"] == []
    whole = cli("export")
    assert [word for word in hidden if word in whole] == expected["forgotten"]

    for persona, voices in expected["voices"].items():
        assert_has(cli("voice", "list", "-p", persona, "--json"), voices, "voices")
        cli("meeting", "play", voices[0]["episode"], "-p", persona, "-o", "clip.wav")
        with wave.open("clip.wav") as clip:
            assert clip.getnframes() > 5 * clip.getframerate()

    written = cli("remember", "The ladder is in the loft", "--json")
    assert written["id"] in stored("tars")["memories"]


@pytest.mark.parametrize("name", homes.complete())
def test_an_export_and_sync_files_are_taken_in_whole(name, tmp_path, cli, monkeypatch):
    expected = homes.unpack(name, tmp_path)
    records = expected["records"]["tars"]

    monkeypatch.setenv("TARS_HOME", str(tmp_path / "from-json"))
    assert cli("import", "tars.json", "--json")["skipped"] == []
    assert_holds(stored("tars"), records)
    assert_has(cli("voice", "list", "--json"), expected["voices"]["tars"], "voices")

    monkeypatch.setenv("TARS_HOME", str(tmp_path / "from-sync"))
    for persona in cli("sync", "sync", "--all", "--json").keys() & expected["records"].keys():
        assert_holds(stored(persona), expected["records"][persona])
    assert stored("diary")["turns"]

    monkeypatch.setenv("TARS_HOME", str(tmp_path / "from-markdown"))
    assert cli("import", "markdown", "--json")["skipped"] == []
    memories = stored("tars")["memories"]
    for id, memory in records["memories"].items():
        if memory["status"] != "forgotten" and memory["kind"] not in ("feeling", "whisper", "self", "impression"):
            fields = ("text", "kind", "status", "date", "tags", "pinned", "owner", "due", "scope")
            assert_has(memories[id], {field: memory[field] for field in fields}, id)
