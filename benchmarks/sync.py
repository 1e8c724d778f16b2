"""Syncing 10 changes from one home to another through a folder, on 50,000 records beside the same on 500.

python -m benchmarks.sync [--records 50000] [--rounds 30]

A round is five new memories and five edits, a sync of the home that made them, and a sync of the other.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tars.app.syncing import sync_persona
from tars.app.tars import Tars
from tars.home import Home
from tars.memory.episodes import NewTurn

TARGET = 2.0
BASELINE_RECORDS = 500


class Pair:
    def __init__(self, records: int, opened: ExitStack) -> None:
        folder = Path(opened.enter_context(tempfile.TemporaryDirectory()))
        self.target = folder / "target"
        self.homes = [opened.enter_context(Tars(Home(folder / name))) for name in "ab"]
        self.space = space = self.homes[0].open("tars").space
        with space.transaction():
            self.ids = [space.memories.remember(f"Crate {n} is on shelf {n % 97}.").id for n in range(records // 2)]
            for _ in range(records // 100):
                space.episodes.append(space.episodes.start("meeting").id, [NewTurn(f"Item {n}.") for n in range(49)])
        self.first = self.sync()
        self.seconds: list[float] = []

    def round(self) -> None:
        with self.space.transaction():
            for _ in range(5):
                self.space.life.revise(id := self.ids.pop(), text=f"Crate {id} was moved.")
                self.space.memories.remember(f"Crate {id} has a twin.")
        self.seconds.append(self.sync())

    def sync(self) -> float:
        began = time.perf_counter()
        sent, received = (sync_persona(tars, "tars", str(self.target)) for tars in self.homes)
        assert sent.pushed >= received.pulled >= 10
        return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=30, choices=range(1, 51), metavar="1..50")
    options = parser.parse_args()
    with ExitStack() as opened:
        pairs = {records: Pair(records, opened) for records in (BASELINE_RECORDS, options.records)}
        for _ in range(options.rounds):  # in turn, so that both feel the same load
            for pair in pairs.values():
                pair.round()
        for records, pair in pairs.items():
            median, mean = 1000 * statistics.median(pair.seconds), 1000 * statistics.mean(pair.seconds)
            files = len(list(pair.target.rglob("*.tars")))
            print(f"{records:>7,} records: first sync {pair.first:.1f} s, {files} files at the end")
            print(f"{'':>8}10 changes: median {median:.0f} ms, mean {mean:.0f} ms")
    small, large = (statistics.median(pair.seconds) for pair in pairs.values())
    print(f"ratio {large / small:.2f} (target: at most {TARGET})")


if __name__ == "__main__":
    main()
