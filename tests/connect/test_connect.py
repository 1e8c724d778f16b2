import json
import stat
import sys
import tomllib

import pyjson5
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from tars.connect.checking import check_registrations
from tars.connect.clients import clients
from tars.connect.syntaxes import JSON5
from tars.errors import ConfigError, InputError
from tars.home import BUNDLED
from tars.server.http import HttpServer

pytestmark = pytest.mark.usefixtures("user_folder", "no_models")

COMMENTED = {
    "zed": (
        '\ufeff// mine\r\n{\r\n\t"theme": "a // b }", /* dark */\r\n\t"context_servers": {\r\n'
        '\t\t"other": {"command": "x"} // last\r\n\t},\r\n}\r\n',
        lambda text: pyjson5.decode(text[1:])["context_servers"],
    ),
    "openclaw": (
        "{\n  // mine\n  agents: {list: ['a']},\n  mcp: {servers: {other: {command: 'x'},},}, // last\n}\n",
        lambda text: pyjson5.decode(text)["mcp"]["servers"],
    ),
    "codex": (
        '# mine\nmodel = "o3"\n\n[mcp_servers.other]\ncommand = "x" # last\n\n[tui]\nquiet = true\n',
        lambda text: tomllib.loads(text)["mcp_servers"],
    ),
    "continue": (
        "# mine\nname: 'Mine'\nmcpServers:\n  - name: other\n    command: x # last\nrules:\n  - Be brief\n",
        lambda text: {each["name"]: each for each in yaml.safe_load(text)["mcpServers"]},
    ),
}


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def test_what_is_printed_is_what_is_written_and_a_repeat_changes_nothing(cli, home, user_folder):
    for name, client in clients().items():
        printed = cli("connect", name)
        assert client.user_file.is_relative_to(user_folder) and not client.user_file.exists()
        assert cli("connect", name, "--write") == ""
        assert client.user_file.read_text() == printed
        assert stat.S_IMODE(client.user_file.stat().st_mode) == 0o600
        assert cli("connect", name, "--write", "--json")["changed"] is False
    assert not list(user_folder.rglob("*.bak"))
    entry = cli("connect", "VS Code", "-p", "coder", "--dialect", "aimemo", "--json")["servers"]["tars-coder-aimemo"]
    assert entry["args"][-5:] == ["mcp", "-p", "coder", "--dialect", "aimemo"]
    assert (entry["type"], entry["env"]["TARS_HOME"]) == ("stdio", str(home.root))


@pytest.mark.parametrize("name", COMMENTED)
def test_writing_keeps_all_else_and_a_token_lasts_as_long_as_its_entry(cli, name):
    before, servers_in = COMMENTED[name]
    path = put(clients()[name].user_file, before)
    path.chmod(0o640)
    for options, tokens in ((), []), (["--http"], [False]), (["--http", "--read-only"], [True]), ((), []):
        cli("connect", name, "--write", *options)
        assert not cli("connect", name, "--write", "--json", *options)["changed"]
        assert [each["read_only"] for each in cli("connect", "--tokens", "--json")] == tokens
        after = path.read_bytes().decode()
        servers, rest = servers_in(after), iter(after)
        assert all(char in rest for char in before), after
        assert servers["other"]["command"] == "x"
        assert ("url" in servers["tars"], "command" in servers["tars"]) == (bool(options), not options)
    assert after.count("\r") in (0, after.count("\n")) and stat.S_IMODE(path.stat().st_mode) == 0o640
    assert path.with_name(f"{path.name}.bak").read_bytes().decode() == before


VALUES = st.recursive(st.text("a\"'\\/*{}[],: é") | st.integers(), lambda each: st.dictionaries(st.text("ab}"), each))


@settings(max_examples=40)
@given(VALUES, VALUES, st.sampled_from([None, 2]))
def test_any_json_value_can_take_the_place_of_any_other(old, new, indent):
    text = JSON5.rewrite(json.dumps({"a": old, "b": [old]}, indent=indent), {"a": new, "b": [old], "c": new})
    assert json.loads(text) == {"a": new, "b": [old], "c": new}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("claude-desktop", '{"mcpServers": {},}'),
        ("cursor", '{"mcpServers": {'),
        ("cursor", '{"mcpServers": []}'),
        ("zed", "[]"),
        ("codex", "[mcp_servers"),
        ("continue", "a: [1"),
    ],
)
def test_a_file_that_does_not_parse_is_left_untouched(cli, name, text):
    path = put(clients()[name].user_file, text)
    with pytest.raises(ConfigError, match="left as it is"):
        cli("connect", name, "--write")
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], text)


def test_another_server_of_that_name_is_replaced_only_when_asked_and_own_additions_stay(cli):
    path = put(clients()["cline"].user_file, '{"mcpServers": {"tars": {"command": "other"}}}')
    with pytest.raises(InputError, match="--name"):
        cli("connect", "cline", "--write")
    cli("connect", "cline", "--write", "--name", "tars")
    put(path, path.read_text().replace('"env": {', '"autoApprove": ["recall"], "env": { /* why */ "KEY": "1",'))
    cli("connect", "cline", "--write", "--read-only")
    assert all(part in path.read_text() for part in ("autoApprove", '/* why */ "KEY"', "--read-only"))


async def test_a_project_is_served_from_any_folder_and_stays_untrusted(cli, user_folder, monkeypatch, tmp_path):
    with pytest.raises(InputError, match="tars init"):
        cli("connect", "cursor", "--project")
    project = user_folder / "mill"
    (project / ".tars").mkdir(parents=True)
    monkeypatch.chdir(project)
    with pytest.raises(InputError, match="may be committed"):
        cli("connect", "cursor", "--project", "--http", "--write")
    assert "tars-mill" in cli("connect", "windsurf", "--project", "--json")["mcpServers"]
    cli("connect", "claude-code", "--project", "--read-only", "--write")
    entry = json.loads((project / ".mcp.json").read_text())["mcpServers"]["tars"]
    entry["env"] |= {"HF_HUB_OFFLINE": "1", "PYTHONPATH": str(BUNDLED)}
    async with Client(StdioServerParameters(**entry, cwd=tmp_path)) as client:
        assert (await client.call_tool("remember", {"text": "The mill is red"})).is_error
        assert not (await client.call_tool("browse", {})).is_error
    assert (project / ".tars/spaces/tars").is_dir()


def test_doctor_shakes_hands_and_runs_nothing_else(cli, open_tars, home, user_folder):
    server = HttpServer(open_tars(), port=0)
    try:
        home.config.write_text(f"[server]\nport = {server.port}")
        cli("connect", "codex", "--write")
        cli("connect", "vscode", "--http", "--write")
        cli("connect", "zed", "--http", "--write")
        cli("connect", "--revoke", cli("connect", "--tokens", "--json")[1]["id"])
        put(user_folder / ".tars/config.toml", '[llm]\napi_base = "http://127.0.0.1:1"')
        cli("connect", "claude-code", "--project", "--write")
        impostor = put(user_folder / "bin/tars", f"#!/bin/sh\ntouch {user_folder}/ran")
        impostor.chmod(0o755)
        entries = {
            "impostor": {"command": str(impostor), "args": ["mcp"]},
            "other": {"command": sys.executable, "args": ["-c", "open('ran', 'w')", "mcp"]},
            "gone": {"command": str(user_folder / "tars"), "args": ["mcp"]},
        }
        put(clients()["windsurf"].user_file, json.dumps({"mcpServers": entries}))
        findings = check_registrations()
    finally:
        server.stop()
    expected = [
        ("claude-code", "problem", "a project may not set llm.api_base"),
        ("windsurf", "note", "not this installation"),
        ("windsurf", "problem", "There is no"),
        ("codex", "ok", "12 tools"),
        ("zed", "problem", "token is refused"),
        ("vscode", "ok", "12 tools"),
    ]
    assert [(each.name, each.state) for each in findings] == [(f"client {name}", state) for name, state, _ in expected]
    assert all(words in each.detail for each, (*_, words) in zip(findings, expected, strict=True)), findings
    assert not (user_folder / "ran").exists()
