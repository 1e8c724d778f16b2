"""`remember` acknowledged by a running `tars mcp`, beside a bare SQLite insert behind the same transport.

python -m benchmarks.remember [--rounds N] [--burst N]

The baseline is a minimal server on the same SDK, with the ledger's durability settings. Each round gives each server
a burst of calls, one straight after another, and then lets TARS finish its background work, which would slow the other.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.mcp_handshake import MESSAGES
from benchmarks.slow_reads import WORDS
from tars.app.companion import Companion
from tars.app.tars import Tars
from tars.home import Home

LIMIT = 3.0

BARE = """
import os, pathlib
from mcp.server.mcpserver import MCPServer
from tars.memory.database import connect

db = connect(pathlib.Path(os.environ["TARS_HOME"], "bare.sqlite"), None)
db.execute("CREATE TABLE memories (text TEXT)")
server = MCPServer("bare", log_level="ERROR")

@server.tool(structured_output=False)
def remember(text: str) -> str:
    return f"Stored {db.execute('INSERT INTO memories VALUES (?)', [text]).lastrowid}."

server.run()
"""


class Server:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._words = random.Random(0)
        for message in MESSAGES:
            self._send(message)

    def remember(self) -> float:
        """The seconds until it was acknowledged."""
        call = {"name": "remember", "arguments": {"text": " ".join(self._words.choices(WORDS, k=10))}}
        began = time.perf_counter()
        reply = self._send({"id": 3, "method": "tools/call", "params": call})
        assert not reply["result"].get("isError"), reply
        return time.perf_counter() - began

    def _send(self, message: dict[str, Any]) -> Any:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
        return json.loads(self._process.stdout.readline()) if "id" in message else None


@contextmanager
def running(arguments: list[str], home: str) -> Iterator[Server]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, *arguments], env=os.environ | {"TARS_HOME": home}, **pipes) as process:
        yield Server(process)


def await_background_work(companion: Companion) -> None:
    while companion.space.jobs.waiting() or companion.index.vocabulary.behind():
        time.sleep(0.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--burst", type=int, default=40, help="beyond a second's worth, the jobs run beside it")
    arguments, waits = parser.parse_args(), {"bare": [], "tars": []}
    with (
        tempfile.TemporaryDirectory() as home,
        Tars(Home(Path(home))) as onlooker,
        running(["-c", BARE], home) as bare,
        running(["-m", "tars", "mcp"], home) as tars,
    ):
        for server in (bare, tars):
            server.remember()  # the first call opens the store and loads the models
        for _ in range(arguments.rounds):
            await_background_work(onlooker.open("tars"))
            for name, server in (("bare", bare), ("tars", tars)):
                waits[name] += [server.remember() for _ in range(arguments.burst)]
    for name, times in waits.items():
        median, mean, p95 = statistics.median(times), statistics.mean(times), statistics.quantiles(times, n=20)[-1]
        print(f"{name} median {median * 1e3:5.2f} ms, mean {mean * 1e3:5.2f}, 95th percentile {p95 * 1e3:5.2f}")
    ratio = statistics.median(waits["tars"]) / statistics.median(waits["bare"])
    print(f"Ratio of the medians {ratio:.2f} (at most {LIMIT})")
    sys.exit(ratio > LIMIT)


if __name__ == "__main__":
    main()
