"""A persona's disk use after many single writes, beside that after its index is built afresh.

python -m benchmarks.disk_use [--writes 5000]

Each fact is weighed and indexed before the next is written, which is the worst case: a server would gather them.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.slow_reads import WORDS
from tars.app.tars import Tars
from tars.home import Home
from tars.recall.storage import INDEX_FOLDER

TARGET = 3


def megabytes(folder: Path) -> float:
    """In whole blocks, since most of the files are small."""
    return sum(-(-path.stat().st_size // 4096) * 4096 for path in folder.rglob("*")) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--writes", type=int, default=5000)
    writes, dice = parser.parse_args().writes, random.Random(0)
    with tempfile.TemporaryDirectory() as root, Tars(Home(Path(root))) as tars:
        companion = tars.open("tars")
        folders = {"the persona": companion.space.folder, "its index": companion.space.folder / INDEX_FOLDER}
        for number in range(writes):
            companion.space.memories.remember("Box {} holds the {} and the {}".format(number, *dice.sample(WORDS, 2)))
            companion.settle()
        used = {name: megabytes(folder) for name, folder in folders.items()}
        companion.index.drop()
        companion.index.update()
        companion.index.sweep()  # or the rebuild's own older files would flatter the ratio
        fresh = {name: megabytes(folder) for name, folder in folders.items()}
    for name in folders:
        print(f"{name}: {used[name]:.1f} MB, rebuilt {fresh[name]:.1f} MB: {used[name] / fresh[name]:.2f}x")
    sys.exit(used["the persona"] > TARGET * fresh["the persona"])


if __name__ == "__main__":
    main()
