import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from filelock import FileLock

SDK = "1.32.3"
NODE, NPM = shutil.which("node"), shutil.which("npm")

pytestmark = pytest.mark.skipif(not (NODE and NPM) and not os.environ.get("CI"), reason="needs node and npm")


@pytest.fixture
def script():
    """The client, beside the SDK. That is installed once, in the user's cache."""
    folder = platformdirs.user_cache_path("tars-tests", appauthor=False) / f"typescript-sdk-{SDK}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "install.lock"):
        if not (folder / "installed").exists():
            quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"]
            subprocess.run(
                [NPM, "install", "--prefix", folder, *quietly, f"@modelcontextprotocol/sdk@{SDK}"], check=True
            )
            (folder / "installed").touch()
        return shutil.copy(Path(__file__).with_name("typescript_client.mjs"), folder)


def test_the_official_typescript_client_runs_a_round_over_each_transport(script, server, home):
    given = {"PYTHON": sys.executable, "MCP_URL": server.url("tars"), "MCP_TOKEN": home.token.read_text()}
    done = subprocess.run([NODE, script], env=os.environ | given, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    rounds = json.loads(done.stdout)
    assert list(rounds) == ["stdio", "http", "sse"]
    for name, seen in rounds.items():
        assert f"The {name} test passes" in seen.pop("recalled")
        assert f"written by: mcp:ts-{name}" in seen.pop("read")
        assert seen == {"tools": 12, "refused": True, "resource": "text/plain", "prompt": "user", "errors": []}
