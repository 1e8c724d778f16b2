"""Each client's files, and how it wants a server written."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from tars.connect.syntaxes import JSON, JSON5, TOML, YAML, Syntax
from tars.errors import InputError
from tars.text import clip

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Client:
    title: str
    user_file: Path
    project_file: str = ""  # from the project's root, if it reads one
    syntax: Syntax = JSON5
    servers: tuple[str, ...] = ("mcpServers",)  # the keys that lead to its servers
    is_list: bool = False  # its servers are a list, each with a `name`
    heading: Fields = field(default_factory=dict)  # what a new file must begin with
    stdio: Fields = field(default_factory=dict)  # what marks each transport
    http: Fields | None = field(default_factory=dict)  # None if its file takes no address
    url: str = "url"
    headers: tuple[str, ...] = ("headers",)
    overrides: str = ""  # an older file beside the user's, which it reads only while that is missing


def clients() -> dict[str, Client]:
    """By the name that `tars connect` takes. The places follow this process's environment."""
    user = Path.home()
    native = platformdirs.user_config_path(roaming=True)
    # Some keep to ~/.config on macOS too.
    dotted = user / ".config" if sys.platform == "darwin" else native
    openclaw = _moved("OPENCLAW_STATE_DIR", user / ".openclaw") / "openclaw.json"
    cline = user / ".cline/data/settings/cline_mcp_settings.json"
    return {
        "claude-desktop": Client("Claude Desktop", native / "Claude/claude_desktop_config.json", "", JSON, http=None),
        "claude-code": Client(
            "Claude Code",
            _moved("CLAUDE_CONFIG_DIR", user) / ".claude.json",
            ".mcp.json",
            JSON,
            stdio={"type": "stdio"},
            http={"type": "http"},
        ),
        "cursor": Client("Cursor", user / ".cursor/mcp.json", ".cursor/mcp.json", stdio={"type": "stdio"}),
        "windsurf": Client("Windsurf", user / ".codeium/windsurf/mcp_config.json", url="serverUrl"),
        "devin": Client("Devin Desktop", dotted / "devin/mcp_config.json", ".devin/mcp_config.json"),
        "codex": Client(
            "Codex",
            _moved("CODEX_HOME", user / ".codex") / "config.toml",
            ".codex/config.toml",
            TOML,
            servers=("mcp_servers",),
            headers=("http_headers",),
        ),
        "cline": Client("Cline", _moved("CLINE_MCP_SETTINGS_PATH", cline), http={"type": "streamableHttp"}),
        "continue": Client(
            "Continue",
            user / ".continue/config.yaml",
            ".continue/mcpServers/tars.yaml",
            YAML,
            is_list=True,
            heading={"name": "TARS", "version": "1.0.0", "schema": "v1"},
            http={"type": "streamable-http"},
            headers=("requestOptions", "headers"),
            overrides="config.json",
        ),
        "zed": Client("Zed", dotted / "zed/settings.json", ".zed/settings.json", servers=("context_servers",)),
        "vscode": Client(
            "VS Code",
            native / "Code/User/mcp.json",
            ".vscode/mcp.json",
            servers=("servers",),
            stdio={"type": "stdio"},
            http={"type": "http"},
        ),
        "openclaw": Client(
            "OpenClaw",
            _moved("OPENCLAW_CONFIG_PATH", openclaw),
            servers=("mcp", "servers"),
            http={"transport": "streamable-http"},
        ),
    }


def client_named(name: str) -> Client:
    """However it is spelt: "VS Code", vs-code or vscode."""
    known = clients()
    for key, client in known.items():
        if _letters(key) == _letters(name):
            return client
    raise InputError(f"There is no client {clip(name, 10)!r}: choose from {', '.join(known)}.")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _moved(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
