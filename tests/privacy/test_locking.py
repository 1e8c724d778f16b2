import contextlib
import itertools
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from mcp import Client

import tars as api
from tars.app.locking import is_locked, lock_persona
from tars.app.tars import Tars
from tars.audio.clips import erase_audio
from tars.audio.kept import keep_audio, path_of, read_audio
from tars.audio.samples import RATE, to_pcm
from tars.capture.spool import Spool
from tars.encryption import Key
from tars.errors import InputError, InUseError, LockedError, StoreError
from tars.home import Home
from tars.memory.ledger import Ledger
from tars.memory.space import Space
from tars.memory.tape import SealedTape
from tars.models.embedder import Embedder
from tars.privacy.locking import lock, unlock
from tars.server.protocol import mcp_server
from tests.helpers import tell

PASSPHRASE = "l'été \"x'00'\"; 密码 🗝"
SECRET = "My tortoise is called Quillfeather"
TONE = (np.sin(np.arange(RATE) / 9) / 2).astype(np.float32)
TRACES = (b"uillfeather", b"tortois", b"Zebedee", b"OggS", b"SQLite format", to_pcm(TONE)[200:232])


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def traces(root):
    return {(path.name, trace) for path, content in files(root).items() for trace in TRACES if trace in content}


def add_sound(space):
    """A meeting whose sound is both kept and still in the spool."""
    id = space.episodes.start("meeting").id
    keep_audio(space, id, [TONE])
    spool = Spool(space, id)
    spool.create({"mic": "Zebedee"}, "Zebedee")
    spool.append("mic", TONE)
    spool.append_silence("mic", RATE)
    spool.append("mic", TONE)
    spool.release()
    return id


def check_sound(space, id):
    spool = Spool(space, id)
    assert spool.claim() and (spool.speakers, spool.caller, spool.seconds()) == ({"mic": "Zebedee"}, "Zebedee", 3)
    expected = np.concatenate([TONE[-5:], np.zeros(RATE), TONE])
    assert np.allclose(spool.read("mic", RATE - 5, 9 * RATE), expected, atol=1e-3)
    spool.release()
    assert np.corrcoef(read_audio(space, id, 0.5, 0.75), TONE[RATE // 2 : RATE * 3 // 4])[0, 1] > 0.9


def test_a_locked_persona_works_as_before_and_leaves_nothing_plain(cli, open_tars, home, monkeypatch):
    companion = open_tars().open("tars")
    tell(companion, SECRET)
    before = add_sound(companion.space)
    (backups := companion.space.folder / "backups").mkdir(exist_ok=True)
    companion.space.ledger.copy_to(backups / "before.sqlite")
    assert len({trace for _, trace in traces(home.root)}) == len(TRACES)
    tars = open_tars()
    monkeypatch.setenv("TARS_PASSPHRASE", PASSPHRASE)

    assert cli("persona", "lock", "tars", "--json") == {"persona": "tars", "locked": True}
    embedded, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts))
    assert "Quillfeather" in cli("recall", "pet reptile") and "uillfeather" not in str(embedded)
    cli("remember", "Quillfeather hibernates in the shed")
    space = tars.open("tars").space
    after = add_sound(space)
    space.ledger.copy_to(backups / "after.sqlite")
    for id in (before, after):
        check_sound(space, id)
    assert not traces(home.root) and not list(home.root.rglob("*.lance"))
    assert cli("reindex", "--json")["embedded"] and "shed" in cli("recall", "where does it spend the winter?")
    erase_audio(space, erased := add_sound(space))
    assert not path_of(space, erased).exists()
    with pytest.raises(InputError, match="editor"):
        cli("journal")
    tars.close()

    cli("persona", "unlock", "tars")
    monkeypatch.delenv("TARS_PASSPHRASE")
    space = tars.open("tars").space
    for id in (before, after):
        check_sound(space, id)
    assert "shed" in cli("recall", "hibernates") and not space.key
    for name in ("before.sqlite", "after.sqlite"):
        assert SECRET in Ledger(backups / name).column("SELECT text FROM turns")


async def test_without_the_right_passphrase_nothing_opens_or_changes(
    cli, open_tars, home, monkeypatch, secrets, no_models, tmp_path, warnings
):
    cli("remember", SECRET, "-p", "scribe")
    with pytest.raises(InputError, match="no terminal"):
        cli("persona", "lock", "scribe")
    with pytest.raises(InputError, match="empty"):
        lock_persona(open_tars(), "scribe", " ")
    monkeypatch.setattr("tars.memory.folder.SECONDS_TO_WAIT_FOR_OTHERS", 0)
    with api.open("scribe"), pytest.raises(InUseError, match="open elsewhere"):
        lock_persona(open_tars(), "scribe", PASSPHRASE)
    lock_persona(open_tars(), "scribe", PASSPHRASE)

    locked = files(home.root)
    monkeypatch.setenv("TARS_PASSPHRASE", "wrong")
    for arguments in (("remember", "Hello", "-p"), ("stats", "-p"), ("persona", "lock"), ("persona", "unlock")):
        with pytest.raises(LockedError, match="wrong"):
            cli(*arguments, "scribe")
    monkeypatch.delenv("TARS_PASSPHRASE")
    async with Client(mcp_server(open_tars(), "scribe")) as client:
        result = await client.call_tool("recall", {"query": "tortoise"})
    assert result.is_error and "scribe is locked" in result.content[0].text
    assert files(home.root) == locked

    assert "Quillfeather" not in cli("recall", "tortoise")  # tars reads scribe
    with Tars(Home(tmp_path / ".tars", is_project=True), warnings, with_global=True) as project:
        assert len(project.open("scribe").recall.spaces()) == 1 and "left out" in warnings.messages[-1]
    with api.open("scribe", passphrase=PASSPHRASE.replace("é", "e\u0301")) as memory:
        assert memory.memories()[0].text == SECRET

    with monkeypatch.context() as patch:
        patch.setenv("TARS_PASSPHRASE", PASSPHRASE)
        cli("persona", "lock", "scribe", "--keyring")
    assert "Quillfeather" in cli("recall", "tortoise")
    cli("persona", "unlock", "scribe")
    assert not secrets and not is_locked(home, "scribe")


@pytest.fixture
def folder(home):
    space = Space(home.space("tars"))
    space.scratchpad.write(SECRET)
    (space.folder / "journal.md").write_text(SECRET)
    space.close()
    return space.folder


def check_whole(home):
    """The next start, with no passphrase, leaves one folder: all plain or all encrypted. Says which."""
    Tars(home).close()
    assert {path.name for path in home.spaces.iterdir()} == {"tars", ".tars.lock"}
    assert bool(traces(home.root)) != is_locked(home, "tars")
    space = Space(home.space("tars"), passphrase=PASSPHRASE)
    assert [each.text for each in space.scratchpad.read()] == [SECRET]
    assert space.unseal((space.folder / "journal.md").read_bytes()).decode() == SECRET
    space.close()
    return is_locked(home, "tars")


def test_a_crash_or_a_failure_at_any_step_loses_nothing(folder, home, tmp_path, monkeypatch):
    monkeypatch.setattr("tars.encryption.os.urandom", bytes)  # one salt, and so one slow derivation
    numbers = itertools.count()

    def run_until(step, change):
        """What a crash at that step would leave, if there is such a step. The step then fails."""
        steps, crashed = itertools.count(), []

        def failing(real):
            def call(*arguments, **options):
                if next(steps) == step:
                    crashed.append(Home(shutil.copytree(work.root, tmp_path / str(next(numbers)))))
                    raise OSError(28, "No space left on device")
                return real(*arguments, **options)

            return call

        work = Home(shutil.copytree(home.root, tmp_path / str(next(numbers))))
        with monkeypatch.context() as patch:
            for name in ("utime", "fsync", "rename", "unlink", "rmdir"):
                patch.setattr(os, name, failing(getattr(os, name)))
            with contextlib.suppress(StoreError):
                change(work.space("tars"), PASSPHRASE)
        return [*crashed, work] if crashed else []

    for change in (lock, unlock):
        outcomes = itertools.takewhile(bool, (run_until(step, change) for step in itertools.count()))
        assert {check_whole(each) for homes in outcomes for each in homes} == {True, False}
        change(folder, PASSPHRASE)


def test_a_process_that_is_killed_between_the_renames_loses_nothing(folder, home):
    script = (
        "import os, pathlib, sys; from tars.privacy.locking import lock; rename = os.rename\n"
        "os.rename = lambda *paths: (rename(*paths), print(flush=True), sys.stdin.read())\n"
        "lock(pathlib.Path(sys.argv[1]), sys.argv[2])"
    )
    command = [sys.executable, "-c", script, folder, PASSPHRASE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        Tars(home).close()  # leaves alone what is still going on
        assert not folder.exists() and is_locked(home, "tars")
        process.kill()
    assert check_whole(home)


def test_sealed_bytes_need_only_the_passphrase_and_outlast_damage_beside_them(tmp_path):
    key = Key(PASSPHRASE)
    assert Key(PASSPHRASE).unseal(key.seal(b"for another machine")) == b"for another machine"
    tape = SealedTape(tmp_path / "mic.pcm", key)
    for content in (b"one", b"two", b"three"):
        tape.append(content)
    stored = bytearray(tape.path.read_bytes()[:-1])  # a crash in the last piece
    stored[50] ^= 1
    tape.path.write_bytes(stored)
    tape = SealedTape(tape.path, key)
    tape.append(b"four", zeros=1)
    assert tape.read(1, 99) == b"\0\0twofour\0"
