"""How long the desk and the memory browser take to open on 50,000 records, beside 500.

python -m benchmarks.browser [--runs N]

The records are synthetic: 70% memories, 28% turns and 2% episodes. The real app runs without a terminal, and each
time ends when the text is drawn. The keyword index is up to date, and there is no embedder, since making 50,000
vectors would take minutes; opening reads neither.
"""

import argparse
import asyncio
import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from statistics import median

from textual import events

from tars.app.tars import Tars
from tars.dates import now
from tars.home import Home
from tars.memory.records import ORDINARY_KINDS, Episode, Memory, Span, Turn, new_id
from tars.memory.space import Space
from tars.tui.app import TarsApp

LIMIT = 2.0
SIZES = (500, 50_000)
GATED = ("the desk opens", "the browser opens")
TURNS, MEMORIES = 14, 35  # in each episode
WORDS = "budget launch garden invoice train dentist quote supplier review recipe flight lease badge roof piano".split()
OLDEST, NEWEST = "The zebra is the mascot", "The spare key is with Ana"


def fill(space: Space, records: int) -> None:
    chance, episodes = random.Random(0), records // (1 + TURNS + MEMORIES)

    def sentence() -> str:
        return " ".join(chance.choices(WORDS, k=12)).capitalize()

    with space.transaction():
        for number in range(episodes):
            when = now() - timedelta(days=episodes - number)
            meeting = Episode(id=new_id(), kind="meeting", title=sentence()[:20], time=when, closed=True)
            space.ledger.put(meeting)
            turns = [
                space.ledger.put(Turn(id=new_id(), episode=meeting.id, position=at, text=sentence(), time=when))
                for at in range(TURNS)
            ]
            for at in range(MEMORIES):
                kind = chance.choice(ORDINARY_KINDS)
                memory = Memory(
                    id=new_id(),
                    kind=kind,
                    text={(0, 0): OLDEST, (episodes - 1, MEMORIES - 1): NEWEST}.get((number, at)) or sentence(),
                    time=when + timedelta(seconds=at),
                    date=when.date(),
                    status="done" if kind == "action" and number < episodes - 5 else "active",
                    evidence=(Span(chance.choice(turns).id, 0, 20),),
                    episode=meeting.id,
                    tags=(chance.choice(WORDS),),
                )
                space.links.add(space.ledger.put(memory).id, memory.evidence_turns)


async def use(home: Home, count: int) -> dict[str, float]:
    """Seconds for each step of one visit."""
    seconds, began = {}, time.perf_counter()
    with Tars(home, patience=0) as tars:
        app = TarsApp(tars, "tars")

        async def until(step: str, text: str) -> None:
            while not any(text in strip.text for strip in app.screen._compositor.render_strips()):
                await asyncio.sleep(0.01)
            seconds[step] = time.perf_counter() - began

        async with app.run_test(size=(160, 50)) as pilot:
            await until("the desk opens", f"{count:,} memories")
            await pilot.pause(0.5)
            began = time.perf_counter()
            app.post_message(events.Key("f2", None))
            await until("the browser opens", "Evidence")
            await pilot.pause(0.2)
            began = time.perf_counter()
            app.post_message(events.Paste("zebr"))
            await until("a search finds the oldest", OLDEST)
        app.close()
        memories = tars.open("tars").space.memories
        began = time.perf_counter()
        memories.count()
        return seconds | {"memories.count()": time.perf_counter() - began}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    times = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TARS_CACHE=str(Path(folder, "no-models")), HF_HUB_OFFLINE="1")
        homes = {size: Home(Path(folder, str(size))) for size in SIZES}
        counts = {}
        for size, home in homes.items():
            home.root.mkdir()
            home.config.write_text("[server]\nenabled = false\n")
            with Tars(home) as tars:
                fill(tars.open("tars").space, size)
                tars.open("tars").index.update(patience=0)
                counts[size] = tars.open("tars").space.memories.count()
        asyncio.run(use(homes[SIZES[0]], counts[SIZES[0]]))  # imports all that the others need
        for _ in range(runs):
            for size, home in homes.items():
                for step, seconds in asyncio.run(use(home, counts[size])).items():
                    times[step][size].append(seconds)
    ratios = {}
    print(f"{f'median of {runs}':28}{SIZES[0]:>10,}{SIZES[1]:>12,}   ratio")
    for step, by_size in times.items():
        small, large = (1000 * median(by_size[size]) for size in SIZES)
        ratios[step] = large / small
        print(f"{step:28}{small:7.1f} ms{large:9.1f} ms{ratios[step]:8.2f}{f' (at most {LIMIT})' * (step in GATED)}")
    sys.exit(any(ratios[step] > LIMIT for step in GATED))


if __name__ == "__main__":
    main()
