"""Recall, importing, opening and the server's memory at the size of years of use, beside the same at 5,000 turns.

python -m benchmarks.scale --data FOLDER [--homes PATH] [--sizes 5000 50000 500000]

`years.py` says what the homes hold. Each is copied before it is measured. Every question and every imported turn goes
through the real embedder.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import psutil

from benchmarks.mcp_handshake import MESSAGES
from benchmarks.recall import read_lines
from benchmarks.years import PERSONA, SEED_CHATS, home_of
from tars.app.importing import import_paths
from tars.app.tars import Tars
from tars.home import Home

QUESTIONS, QUESTIONS_FOR_THE_SERVER, OPENINGS = 120, 40, 30
IMPORTED_TURNS = 1000
UNSEEN_CHATS = ("conv-42", "conv-43")

Clock = Callable[[], float]


def timed(clock: Clock, work: Callable[[], object]) -> float:
    began = clock()
    work()
    return clock() - began


def recall_times(homes: Sequence[Path], questions: Sequence[str], clock: Clock) -> list[float]:
    """The homes take turns, so that whatever else the machine does falls on all alike."""
    with ExitStack() as stack:
        searches = [stack.enter_context(Tars(Home(home))).open(PERSONA).recall.search for home in homes]
        for search in searches:
            search("Is the embedder loaded?")
        times = [[timed(clock, partial(search, question)) for search in searches] for question in questions]
    return [median(each) for each in zip(*times, strict=True)]


def opening_times(homes: Sequence[Path], clock: Clock) -> list[float]:
    """With the imports done, which would hide any difference."""

    def open_once(home: Path) -> None:
        with Tars(Home(home)) as tars:
            tars.open(PERSONA)

    times = [[timed(clock, partial(open_once, home)) for home in homes] for _ in range(OPENINGS)]
    return [median(each) for each in zip(*times, strict=True)]


def server_memory(home: Path, questions: Sequence[str]) -> float:
    """The bytes that `tars mcp` holds once it has answered the questions, by meaning too."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"TARS_HOME": str(home)}
    with subprocess.Popen([sys.executable, "-m", "tars", "mcp"], env=environment, **pipes) as server:

        def send(message: dict) -> bytes:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            return server.stdout.readline() if "id" in message else b""

        for message in MESSAGES:
            send(message)
        deadline = time.monotonic() + 180
        for question in questions:
            call = {"id": 3, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": question}}}
            while b"keyword only" in (reply := send(call)) and time.monotonic() < deadline:
                pass  # the embedder is still loading
            assert b"keyword only" not in reply and not json.loads(reply)["result"].get("isError"), reply
        return psutil.Process(server.pid).memory_info().rss


def import_times(home: Path, files: Sequence[Path], clock: Clock) -> tuple[float, float]:
    """For each turn: the whole import, with notes, layers and index; and the embedder alone, on the same texts."""
    texts = [turn["text"] for path in files for turn in read_lines(path)]
    with Tars(Home(home)) as tars:
        tars.open(PERSONA).recall.search("Is the embedder loaded?")
        embed = tars.shelf.embedder.require().embed
        half = len(texts) // 2  # one before and one after, in case the machine's speed drifts
        alone = timed(clock, partial(embed, texts[:half]))
        whole = timed(clock, partial(import_paths, tars, PERSONA, files))
        alone += timed(clock, partial(embed, [f"{text} " for text in texts[half:]]))  # which it cannot have kept
    return whole / len(texts), alone / len(texts)


def write_unseen(data: Path, folder: Path) -> list[Path]:
    for chat in UNSEEN_CHATS:
        turns = read_lines(data / "locomo" / f"{chat}.turns.jsonl")[: IMPORTED_TURNS // len(UNSEEN_CHATS)]
        (folder / f"{chat}.jsonl").write_text("".join(json.dumps(turn) + "\n" for turn in turns), encoding="utf-8")
    return [folder / f"{chat}.jsonl" for chat in UNSEEN_CHATS]


def report(measure: str, values: Sequence[float], scale: float, unit: str, target: str) -> None:
    cells = [f"{value * scale:,.1f} {unit}, {value / values[0]:.2f}x" for value in values]
    print(f"| {measure} | {' | '.join(cells)} | {target} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds locomo/")
    parser.add_argument("--homes", type=Path, help="keep the homes here, to run again quickly")
    parser.add_argument("--sizes", type=int, nargs="+", default=[5000, 50_000, 500_000])
    parser.add_argument("--cpu", action="store_true", help="count CPU time, where the machine is busy with other work")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    labels = [label for chat in SEED_CHATS for label in read_lines(options.data / "locomo" / f"{chat}.labels.jsonl")]
    questions = [label["question"] for label in labels[:: len(labels) // QUESTIONS][:QUESTIONS]]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        built = [home_of(size, options.data, options.homes or scratch / "homes") for size in options.sizes]
        homes = [shutil.copytree(home, scratch / home.name) for home in built]
        print(f"| turns | {' | '.join(f'{size:,}' for size in options.sizes)} | target at 50,000 |")
        print("|---" * (len(homes) + 2) + "|")
        report("recall", recall_times(homes, questions, clock), 1e3, "ms", "2x")
        report("opening a persona", opening_times(homes, clock), 1e3, "ms", "1.5x")
        held = [server_memory(home, questions[:QUESTIONS_FOR_THE_SERVER]) for home in homes]
        report("the server's memory", held, 1e-6, "MB", "1.5x")
        # A new process for each, so that none gains from what another has cached.
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            times = list(pool.map(partial(import_times, files=write_unseen(options.data, scratch), clock=clock), homes))
        report("import, a turn", [whole for whole, _ in times], 1e3, "ms", "1.5x")
        cells = [f"{1e3 * alone:.1f} ms, import {whole / alone:.2f}x" for whole, alone in times]
        print(f"| the embedder alone | {' | '.join(cells)} | 1.5x |")


if __name__ == "__main__":
    main()
