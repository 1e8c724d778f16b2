"""Three writers share a persona and are killed at random: what was acknowledged must be there, once.

python -m benchmarks.kills [--kills 200] [--seed 1]

Each is a real process, forked from one that has done the imports, so this needs POSIX. It stores memories and turns,
extracts, indexes and compacts, and gets SIGKILL a random moment after it starts one of those. The embedder is a hash
and the extractor reads wording alone, since loading a model 200 times would be all that was measured.
"""

import argparse
import importlib
import multiprocessing
import os
import random
import tempfile
import threading
import time
import warnings
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from tars.app.companion import Companion
from tars.app.tars import Tars
from tars.errors import TarsError
from tars.home import Home
from tars.memory.database import damage_in
from tars.memory.episodes import NewTurn
from tars.models.embedder import Embedder
from tars.models.encoder import Vectors, unit
from tars.models.lazy import Lazy
from tars.recall.entries import all_entries
from tars.recall.storage import OnDisk
from tars.report import Reporter

WRITERS = 3
PHASES = ("write", "extract", "index", "compact")
FORK = multiprocessing.get_context("fork")


class Complaints(Reporter):
    def __init__(self, send: Callable[[tuple[str, str]], None]) -> None:
        self._send = send

    def warn(self, message: str) -> None:
        self._send(("warned", message))


def hashed(texts: Sequence[str]) -> Vectors:
    return unit(np.array([np.random.default_rng(zlib.crc32(text.encode())).normal(size=32) for text in texts], "f4"))


def opened(home: Path, reporter: Reporter) -> Companion:
    tars = Tars(Home(home), reporter)
    tars.shelf.embedder = Lazy(lambda: Embedder("hash", hashed), reporter, "")
    return tars.open("tars")


def write(home: Path, name: str, parent: Connection) -> None:
    try:
        companion = opened(home, Complaints(parent.send))
        space, index = companion.space, companion.index
        for number in count():
            parent.send(("write", ""))
            memory = space.memories.remember(f"Parcel {name}x{number} has arrived.")
            parent.send(("stored", memory.text))
            episode = space.episodes.start("chat")
            [turn] = space.episodes.append(episode.id, [NewTurn(f"I love {name}y{number} tea.", role="user")])
            parent.send(("stored", turn.text))
            parent.send(("extract", ""))
            companion._worker.await_notes(episode.id, 0)
            parent.send(("index", ""))
            companion.settle()
            parent.send(("compact", ""))
            random.choice([index.keywords, index.vectors]).compact()
    except TarsError as error:
        parent.send(("refused", str(error)))


class Killer:
    def __init__(self, home: Path, seed: int) -> None:
        self.heard: dict[str, list[str]] = {"stored": [], "refused": [], "warned": []}
        self.killed_in: Counter[str] = Counter()
        self._home, self._seed = home, seed
        self._seconds = dict.fromkeys(PHASES, 0.01)  # how long each phase last took
        self._forking = threading.Lock()

    def kill(self, lives: range) -> None:
        for life in lives:
            self._kill_one(life)

    def _kill_one(self, life: int) -> None:
        chance = random.Random(f"{self._seed} {life}")
        target, phase, since, deadline = chance.choice(PHASES), "open", 0.0, None
        with self._forking:  # or another writer would inherit this one's end of the pipe
            ours, theirs = FORK.Pipe(duplex=False)
            (writer := FORK.Process(target=write, args=(self._home, f"w{life}", theirs))).start()
            theirs.close()
        try:
            while True:
                if deadline and not ours.poll(max(deadline - time.monotonic(), 0)):
                    writer.kill()
                    deadline = None
                kind, text = ours.recv()
                if kind in self.heard:
                    self.heard[kind].append(text)
                    continue
                self._seconds[phase], phase, since = time.monotonic() - since, kind, time.monotonic()
                if phase == target:
                    target, deadline = "", since + chance.uniform(0, self._seconds[phase])
        except EOFError:
            writer.join()
        with self._forking:
            self.killed_in[phase if writer.exitcode == -9 else "not killed"] += 1


def audit(home: Path, stored: list[str]) -> dict[str, int]:
    companion = opened(home, Reporter())
    space, index = companion.space, companion.index
    companion.settle()
    written = Counter(space.ledger.column("SELECT text FROM turns"))
    written += Counter(space.ledger.column("SELECT text FROM memories WHERE evidence = '[]'"))
    notes = Counter(space.ledger.column("SELECT evidence FROM memories WHERE evidence != '[]' AND episode IS NOT NULL"))
    faults = {
        "ledger: lost": sum(text not in written for text in stored),
        "ledger: doubled": written.total() - len(written),
        "ledger: notes doubled": notes.total() - len(notes),
        "ledger: damaged": 1 if damage_in(space.ledger.path, None) else 0,
        "jobs left": len(space.jobs.waiting()),
    }
    expected = {entry.id for entry in all_entries(space)}
    for label, table in (("keywords", index.keywords), ("vectors", index.vectors)):
        rows = Counter(OnDisk(space.folder, table.name).database().open_table(table.name).to_arrow()["id"].to_pylist())
        faults |= {f"{label}: lost": len(expected - rows.keys()), f"{label}: doubled": rows.total() - len(rows)}
    print(f"{len(stored):,} writes acknowledged, {len(notes):,} notes extracted, {len(expected):,} records to index")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TARS_CACHE": f"{folder}/models", "HF_HUB_OFFLINE": "1"}
        warnings.filterwarnings("ignore", message=".*fork")  # LanceDB is imported here, and used only in the children
        for module in ("lancedb", "pyarrow.dataset", "huggingface_hub.hf_api", "huggingface_hub.file_download"):
            importlib.import_module(module)
        killer, began = Killer(home := Path(folder) / "home", options.seed), time.monotonic()
        shares = [range(first, options.kills, WRITERS) for first in range(WRITERS)]
        threads = [threading.Thread(target=killer.kill, args=(share,)) for share in shares]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        phases = ", ".join(f"{number} in {phase}" for phase, number in killer.killed_in.most_common())
        print(f"{killer.killed_in.total()} writers killed in {time.monotonic() - began:.0f} s: {phases}")
        faults = audit(home, killer.heard["stored"]) | {"refused": len(killer.heard["refused"])}
    for name, number in faults.items():
        print(f"{name:24}{number}")
    for message, times in Counter(killer.heard["refused"] + killer.heard["warned"]).most_common():
        print(f"said {times} times: {message}")
    raise SystemExit(any(faults.values()) or "not killed" in killer.killed_in)


if __name__ == "__main__":
    main()
