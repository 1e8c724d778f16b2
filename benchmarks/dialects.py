"""Each dialect's search beside native recall, on the same store and through the same MCP client.

python -m benchmarks.dialects [--records N] [--queries N]

The records are synthetic, and each is embedded. Client and server share a process, so that no pipe's time hides a
dialect's own. Every query goes to every tool, in a shuffled order, and asks for ten results.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

from tars.app.tars import Tars
from tars.dates import now
from tars.home import Home
from tars.memory.records import Episode, Memory, Turn, new_id
from tars.memory.space import Space
from tests.clients import Assistant

TARGET = 1.2
WARM_UP = 3
PER_GROUP = 5  # an entity's observations, a chat's turns and the memories beside them
SEARCHES = {
    None: ("recall", {"limit": 10}),
    "aimemo": ("memory_search", {"limit": 10}),
    "cortex": ("search", {"limit": 10}),
    "mnemosyne": ("mnemosyne_recall", {"limit": 10}),
    "ombre": ("breath", {"max_results": 10}),
}
PEOPLE = "Ana Ivo Priya Tomas Ines Noor Kenji Marta Olu Sven".split()
DEEDS = "ordered checked repaired cancelled priced delivered painted measured insured returned".split()
THINGS = "boiler invoice trailer piano badge roof lease freezer ladder printer canoe awning scanner fence".split()
PLACES = "Porto Ghent Leeds Osaka Bergen Quito Turin Perth".split()


def fill(space: Space, records: int, chance: random.Random) -> None:
    """Written past the extractor, which would only take time here."""

    def sentence() -> str:
        who, did, what, where = map(chance.choice, (PEOPLE, DEEDS, THINGS, PLACES))
        return f"{who} {did} the {what} in {where} for {chance.randrange(20, 900)} euros"

    def memory(title: str = "") -> Memory:
        return space.ledger.put(
            Memory(id=new_id(), kind="fact", text=sentence(), title=title, time=now(), date=now().date())
        )

    with space.transaction():
        for number in range(records // (3 * PER_GROUP)):
            entity = space.dossiers.add(f"job-{number}", "", type="project")
            chat = space.ledger.put(Episode(id=new_id(), kind="chat", title="Chat", time=now(), closed=True))
            for at in range(PER_GROUP):
                space.graph.entities.observe(entity.name, memory(entity.name).id, stated=True)
                space.ledger.put(
                    Turn(id=new_id(), episode=chat.id, position=at, text=sentence(), time=now(), role="user")
                )
                memory()


async def measure(tars: Tars, queries: int, chance: random.Random) -> dict[str | None, list[float]]:
    seconds = {dialect: [] for dialect in SEARCHES}
    async with AsyncExitStack() as stack:
        clients = {dialect: await stack.enter_async_context(Assistant.of(tars, dialect)) for dialect in SEARCHES}
        for _ in range(WARM_UP + queries):
            thing = chance.choice(THINGS)
            query = f"Who {chance.choice(DEEDS)} the {thing} in {chance.choice(PLACES)}?"
            for dialect in chance.sample(list(SEARCHES), len(SEARCHES)):
                tool, arguments = SEARCHES[dialect]
                began = time.perf_counter()
                reply = await clients[dialect].text(tool, query=query, **arguments)
                seconds[dialect].append(time.perf_counter() - began)
                assert thing in reply, f"{tool} did not find {query!r}: {reply}"
    return {dialect: each[WARM_UP:] for dialect, each in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1500)
    parser.add_argument("--queries", type=int, default=60)
    arguments, chance = parser.parse_args(), random.Random(0)
    # The list of clients is written by a thread of its own, which may outlast the folder.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, Tars(Home(Path(folder))) as tars:
        tars.shelf.embedder.require()
        companion = tars.open("tars")
        fill(companion.space, arguments.records, chance)
        companion.settle()
        seconds = asyncio.run(measure(tars, arguments.queries, chance))
    native = seconds.pop(None)
    ratios = {name: median(a / b for a, b in zip(each, native, strict=True)) for name, each in seconds.items()}
    print(f"{arguments.records:,} records, {arguments.queries} queries; medians")
    print(f"native     {1000 * median(native):5.0f} ms")
    for name, ratio in ratios.items():
        print(f"{name:10} {1000 * median(seconds[name]):5.0f} ms  {ratio:.2f}x (target {TARGET}x)")
    sys.exit(max(ratios.values()) > TARGET)


if __name__ == "__main__":
    main()
