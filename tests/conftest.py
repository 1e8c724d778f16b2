"""Every test gets a scratch home. Models come from the user's cache, and download there on the first run."""

import functools
import json
import os
import subprocess
import sys

import pytest
from hypothesis import settings

from tars.app.tars import Tars
from tars.home import Home, model_cache
from tars.memory.space import Space
from tars.models import shelf
from tars.report import Reporter
from tests.keyrings import MemoryKeyring
from tests.provider import Provider

# Workers share the cores, and threads that spin while they wait would slow them all.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# No test, and no process that one starts, may reach the user's keyring.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Loading an encoder takes a second, so tests in this process share each one.
shelf.Encoder = functools.cache(shelf.Encoder)


class Warnings(Reporter):
    def __init__(self):
        self.messages = []

    def warn(self, message):
        self.messages.append(message)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    root = tmp_path / "home"
    root.mkdir()
    monkeypatch.setenv("TARS_HOME", str(root))
    return Home(root)


@pytest.fixture
def user_folder(tmp_path, monkeypatch):
    """A scratch `~`, and the working directory too, for whatever looks for other programs' settings."""
    folder = tmp_path / "user"
    folder.mkdir()
    monkeypatch.setenv("TARS_CACHE", str(model_cache()))
    for name in ("HOME", "USERPROFILE", "APPDATA", "WIN_PD_OVERRIDE_APPDATA"):
        monkeypatch.setenv(name, str(folder))
    for name in list(os.environ):
        if name.startswith(("XDG_CONFIG", "CLAUDE_CONFIG", "CODEX_", "CLINE_", "OPENCLAW_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def warnings():
    return Warnings()


@pytest.fixture
def open_tars(home, warnings):
    """Opens the home, after writing these settings if any are given. Calling it again is a restart."""
    opened = []

    def open_(settings=None, **options):
        if opened:
            opened[-1].close()
        if settings is not None:
            home.config.write_text(settings, encoding="utf-8")
        opened.append(Tars(home, warnings, **options))
        return opened[-1]

    yield open_
    for tars in opened:
        tars.close()


@pytest.fixture
def companion(open_tars):
    return open_tars().open("tars")


@pytest.fixture
def tars(open_tars):
    return open_tars()


@pytest.fixture
def mcp_client(tars):
    """`async with mcp_client("ombre") as client`: a real client of `tars`, in this process. No dialect is native."""
    from tests.clients import Assistant

    return functools.partial(Assistant.of, tars)


@pytest.fixture
def space(home):
    space = Space(home.space("tars"))
    yield space
    space.close()


@pytest.fixture
def provider():
    provider = Provider()
    yield provider
    provider.close()


@pytest.fixture
def secrets(monkeypatch):
    """Gives this process a keyring, and the test what is in it. Without this there is none."""
    keyring = MemoryKeyring()
    monkeypatch.setattr("keyring.core._keyring_backend", keyring)
    return keyring.secrets


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    """An empty model cache and no way to fill it."""
    monkeypatch.setenv("TARS_CACHE", str(tmp_path / "empty-cache"))
    # In this order: the library reads the variable when it is first imported, and would stay offline for good.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture
def command():
    """Runs the real `tars` command in a process of its own."""

    def run(*arguments, input=None, check=True):
        done = subprocess.run(
            [sys.executable, "-m", "tars", *map(str, arguments)], input=input, capture_output=True, encoding="utf-8"
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, which is quicker. With --json it returns the data, else the text."""
    from tars.cli.commands import app

    def run(*arguments):
        capsys.readouterr()
        app([*map(str, arguments)], standalone_mode=False)
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run
