"""How long `recall` takes on a newly started `tars mcp` when something is in its way, beside when nothing is."""

import argparse
import json
import os
import random
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.mcp_handshake import MESSAGES
from tars.app.tars import Tars
from tars.home import Home
from tars.memory.episodes import NewTurn
from tars.memory.space import LEDGER_FILE
from tars.recall.storage import writing

TARGET = 5.0
WORDS = "budget meeting garden invoice river travel doctor window launch supplier paper engine lunch report".split()
RECALL = {"id": 3, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": "who keeps bees"}}}


def report(obstacle: str, home: Home, searches: int = 3) -> None:
    times, pipes = [], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"TARS_HOME": str(home.root)}
    with subprocess.Popen([sys.executable, "-m", "tars", "mcp"], env=environment, **pipes) as server:
        for message in (*MESSAGES, *[RECALL] * searches):
            began = time.perf_counter()
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            reply = server.stdout.readline() if "id" in message else b""
            if message is RECALL:
                assert b"Ines keeps bees" in reply, reply
                times.append(f"{time.perf_counter() - began:.2f} s{' by keyword' * (b'keyword only' in reply)}")
    print(f"{obstacle}: {', '.join(times)} (target {TARGET:g} s)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=50_000)
    turns = parser.parse_args().turns
    with tempfile.TemporaryDirectory() as root, Tars(home := Home(Path(root))) as tars:
        companion = tars.open("tars")
        space = companion.space
        space.memories.remember("Ines keeps bees")
        companion.settle()
        report("nothing in the way", home)

        space.memories.remember("The index has not seen this")
        with writing(space.folder), closing(sqlite3.connect(space.folder / LEDGER_FILE)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            report("a writer holds the ledger and the index", home)

        with socket.create_server(("127.0.0.1", 0)) as silent:
            address = f"http://127.0.0.1:{silent.getsockname()[1]}"
            home.config.write_text(f'[embedding]\nmodel = "openai/silent"\napi_base = "{address}"\napi_key = "none"')
            report("a remote embedder never answers", home)
            home.config.unlink()

        words = random.Random(0)
        episode = space.episodes.start("meeting")
        space.episodes.append(episode.id, (NewTurn(" ".join(words.choices(WORDS, k=12))) for _ in range(turns)))
        companion.index.drop()
        report(f"{turns:,} turns and no index", home)


if __name__ == "__main__":
    main()
