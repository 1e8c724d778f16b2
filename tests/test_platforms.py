"""Where Windows and macOS differ, with stand-ins for what they do."""

import shlex
from datetime import UTC, datetime
from pathlib import Path

from tars.app.editor import from_windows
from tars.dates.clock import local, now, with_zone
from tars.files import write_text
from tars.importers.stores.cortex_names import persona_of
from tars.personas import create_persona


def test_an_editor_is_named_as_windows_names_it(monkeypatch):
    spaced = r"C:\Program Files\Vim\gvim.exe"
    monkeypatch.setattr("shutil.which", {"code": r"C:\bin\code.cmd", spaced: spaced}.get)
    for command, words in [
        ("code --wait", [r"C:\bin\code.cmd", "--wait"]),
        (spaced, [spaced]),
        (f'"{spaced}" -f', [spaced, "-f"]),
    ]:
        assert shlex.split(from_windows(command)) == words


def test_a_file_that_a_reader_has_open_is_replaced_a_moment_later(tmp_path, monkeypatch):
    replace = Path.replace

    def refuse_once(*_):
        monkeypatch.setattr(Path, "replace", replace)
        raise PermissionError

    monkeypatch.setattr(Path, "replace", refuse_once)
    write_text(tmp_path / "token", "new")
    assert (tmp_path / "token").read_bytes() == b"new"


def test_a_time_before_1970_needs_no_local_zone():
    class WindowsTime(datetime):
        def astimezone(self, zone=None):
            if zone is None:
                raise OSError(22, "Invalid argument")
            return super().astimezone(zone)

    assert with_zone(WindowsTime(1965, 3, 2)) == datetime(1965, 3, 2, tzinfo=now().tzinfo)
    assert local(WindowsTime(1965, 3, 2, tzinfo=UTC)) == datetime(1965, 3, 2, tzinfo=UTC)


def test_a_tenant_named_like_a_device_still_gets_a_persona(home):
    assert create_persona(home, persona_of("AUX")).name.startswith("aux-")


def test_the_ledger_is_flushed_past_the_drives_cache(space):
    assert space.ledger.value("PRAGMA fullfsync") == 1
