"""Each answer must come while the obstacle is still there, so these need no clock."""

import sqlite3
import threading
from contextlib import closing

import pytest

from tars.models.embedder import Embedder
from tars.models.lazy import Lazy
from tars.recall.storage import writing


@pytest.fixture
def tars(open_tars, no_models):
    return open_tars(patience=0.1)


async def test_a_search_outlasts_a_hung_embedder_and_a_locked_index_that_is_far_behind(tars, mcp_client, monkeypatch):
    released = threading.Event()
    tars.shelf.embedder = Lazy(lambda: Embedder("hung", lambda _: released.wait()), tars.reporter, "")
    tars.shelf.embedder.get()
    monkeypatch.setattr("tars.app.companion.Companion.start_working", lambda _: None)
    monkeypatch.setattr("tars.recall.index.MOST_SCANNED_IN_A_HURRY", 2)
    space = tars.open("tars").space
    for text in ("Ines is happy with her bees", "周五在杭州见供应商", "The locker is number 58"):
        memory = space.memories.remember(text)
    space.forgetting.forget(memory)
    with writing(space.folder):
        async with mcp_client() as client:
            found = await client.text("recall", query="who is happy")
            assert "her bees" in found and "by keyword only" in found
            found = await client.text("recall", query="杭州 locker")
            assert "供应商" in found and "58" not in found
    released.set()


async def test_reading_goes_on_beside_a_long_write_or_says_that_it_cannot(tars, mcp_client, monkeypatch):
    space = tars.open("tars").space
    space.memories.remember("Ines keeps bees")
    waiting = threading.Thread(target=space.memories.remember, args=["Ines sells honey"])
    with closing(sqlite3.connect(space.ledger.path, isolation_level=None, timeout=60)) as other:
        async with mcp_client() as client:
            other.execute("BEGIN IMMEDIATE")
            waiting.start()
            assert "Ines keeps bees" in await client.text("recall", query="Ines bees")
            other.execute("COMMIT")
            waiting.join()
            assert len(space.memories.recent()) == 2
            other.execute("BEGIN EXCLUSIVE")
            monkeypatch.setattr("tars.memory.database.SECONDS_TO_WAIT_IN_A_HURRY", 0.1)
            refused = await client.call_tool("briefing", {})
            assert refused.is_error and "long write" in refused.content[0].text
