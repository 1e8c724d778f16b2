"""A release's commands, tools, routes, settings and Python API keep working: the record of them may only grow."""

import os
import subprocess
import sys

import pytest

from scripts.interface import COMMAND, REFERENCE, broken, recorded
from scripts.interface.promises import promises, schema
from scripts.interface.reference import reference


def test_nothing_that_was_promised_has_gone_and_all_that_is_new_is_recorded(tmp_path, user_folder, no_models):
    before, now = recorded(), promises(tmp_path)
    assert not (problems := broken(before, now)), "\n".join(["This would break a release's callers:", *problems])
    is_current = now == before
    assert is_current, f"Run `{COMMAND}` to record: {'; '.join(sorted(now ^ before)[:5])}"


def test_the_reference_is_current():
    is_current = REFERENCE.read_text(encoding="utf-8") == reference()
    assert is_current, f"Run `{COMMAND}` to write {REFERENCE.name} again."


def test_what_counts_as_a_break():
    def tool(name="find", required=("query",), **types):
        shape = {"properties": {key: {"type": each} for key, each in types.items()}, "required": required}
        return {" | ".join(each) for each in schema(name, shape)}

    before = tool(query="string")
    assert not broken(before, tool(query="string", limit="integer"))
    assert not broken(before, tool(required=(), query="string"))
    assert not broken(before, before | tool("other", query="string"))
    assert broken(before, tool("search", query="string"))
    assert broken(before, tool(query="integer")) == ["gone or changed: find | query: string"]
    stricter = tool(required=("query", "limit"), query="string", limit="integer")
    assert broken(before, stricter) == ["new: find | requires limit"]


@pytest.mark.parametrize(
    ("typed", "expected"), [("tars recall -p co", "coach coder cook"), ("tars connect co", "codex continue")]
)
def test_the_shell_completes_personas_and_clients(home, typed, expected):
    home.agents.mkdir()
    (home.agents / "cook.toml").write_text('prompt = "You cook."')
    asked = {"_TARS_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    offered = subprocess.check_output([sys.executable, "-m", "tars"], env=os.environ | asked, text=True)
    assert offered.split() == expected.split()
