"""What is remembered stays with its owner: out of other users' reach, of git, and of standard error."""

import subprocess
import sys

import pytest

from tars.app.project import init_project
from tars.app.tokens import issue, owner_token
from tars.home import PERSONAL, SHAREABLE
from tars.tools import specs
from tars.tui.app import TarsApp

SECRET = "periwinkle"


def exposed(folder):
    """What another user could open, coming from this folder."""
    return [path.name for path in folder.iterdir() if path.stat().st_mode & 0o077]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has access lists, not modes")
def test_a_home_is_private_and_out_of_git(no_models, cli, tmp_path, home, open_tars):
    home.root.chmod(0o777)
    cli("remember", SECRET)
    cli("recall", SECRET)
    cli("persona", "new", "gone")
    cli("remember", SECRET, "-p", "gone")
    cli("persona", "delete", "gone", "--yes")
    owner_token(home)
    issue(home, "tars", "laptop")
    home.clients("tars").mkdir(parents=True)
    home.tenant.write_text("tars")
    for path in home.root.rglob("*"):  # as after a copy from a memory stick
        path.chmod(0o777)
    open_tars("")
    assert exposed(home.root) == ["token.lock"]  # which is empty
    assert {path.name for path in home.root.iterdir()} - {*SHAREABLE, "token.lock"} == set(PERSONAL)

    (project := tmp_path / "project").mkdir()
    home.root.rename(project / ".tars")
    init_project(project)
    subprocess.run(["git", "init", "-q", project], check=True)
    status = subprocess.check_output(["git", "-C", project, "status", "--short", "-uall"], text=True)
    assert status.split()[1::2] == [".tars/.gitignore", ".tars/config.toml"]


def test_a_librarys_complaint_is_shown_without_its_words():
    script = """
import logging, sys, warnings
from tars.report import Reporter, keep_text_out_of_logs
keep_text_out_of_logs()
warnings.warn(sys.argv[1])
logging.warning("Cannot validate %s", sys.argv[1])
try:
    {}[sys.argv[1]]
except KeyError:
    logging.getLogger("uvicorn.error").exception(sys.argv[1])
Reporter().warn("The disk is full.")
"""
    said = subprocess.run([sys.executable, "-c", script, SECRET], capture_output=True, text=True).stderr
    assert SECRET not in said
    assert "uvicorn.error: ERROR" in said
    assert said.endswith("KeyError\nThe disk is full.\n")


def test_a_job_that_fails_does_not_repeat_the_providers_words(no_models, open_tars, provider, warnings):
    provider.status, provider.failure = 400, f"Cannot take {SECRET}"
    companion = open_tars(provider.settings()).open("tars")
    companion.tools("test").record(specs.Record(text=f"My favourite colour is {SECRET}.", close=True))
    companion.settle()
    said = " ".join(filter(None, [*warnings.messages, *companion.space.ledger.column("SELECT error FROM jobs")]))
    assert "failed (BadRequestError)" in said
    assert SECRET not in said


async def test_a_crash_of_the_screen_shows_no_values(no_models, open_tars, capsys):
    def crash(text=SECRET):
        raise KeyError(text)

    app = TarsApp(open_tars("[server]\nenabled = false"), "tars")
    with pytest.raises(KeyError):
        async with app.run_test():
            app.call_later(crash)
            await app._exception_event.wait()
    app.close()
    said = capsys.readouterr().err
    assert "in crash" in said
    assert SECRET not in said
