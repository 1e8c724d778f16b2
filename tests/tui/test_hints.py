"""A hint names the key that works."""

import ast
import re
from pathlib import Path

import pytest

import tars.tui
from tars.tui.actions import key_name, key_of
from tars.tui.settings.keys import read_keymap

MOVED = """
[keys]
cancel = "f10"
"block-up" = "alt+q"
"page.close" = "f11"
"memory.add" = "n,ctrl+g"
"memory.comment" = "N"
"agenda.action" = "+"
"agenda.reminder" = "R"
"""


async def test_hints_follow_moved_keys(tui, no_models, tmp_path):
    (file := tmp_path / "list.txt").write_text("Eggs")
    async with tui(MOVED) as user:
        await user.say(f"/attach {file}")
        await user.sees("F10 drops it")
        await user.until(lambda: key_of("page.close") == "F11")
        for command, hint in [
            ("/memory", "Ctrl+G adds a memory"),
            ("/agenda", "+ adds an action, and R a reminder"),
            ("/timeline", "F11 goes back"),
        ]:
            await user.say(command)
            await user.sees(hint)
            await user.press("f11")
            await user.until(lambda: user.app.screen is user.app.main)
        await user.press("f1")
        await user.sees("Alt+Q    Pick a block")


def test_every_hint_names_a_binding():
    read_keymap({"page.close": "f11"})  # which imports every screen
    ids = set()
    for path in Path(tars.tui.__file__).parent.rglob("*.py"):
        source = path.read_text()
        texts = [str(node.value) for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
        ids.update(re.findall(r"key_of\(['\"]([\w.-]+)\W[,)]", source))
        ids.update(re.findall(r"\{(\w+\.[\w-]+)\}", " ".join(texts)))
    assert len(ids) > 30 and all(map(key_of, ids))


@pytest.mark.parametrize(
    ("key", "name"),
    [("q", "q"), ("X", "X"), ("alt+up", "Alt+↑"), ("escape", "Esc"), ("slash", "/"), ("enter", "Enter")],
)
def test_a_key_is_named_as_it_is_pressed(key, name):
    assert key_name(key) == name
