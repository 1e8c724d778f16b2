import shutil
import subprocess
import sys

import lancedb
import pytest

from tars.recall.entries import Filter
from tars.recall.keywords import Keywords
from tars.recall.table import WRITES_BETWEEN_COMPACTIONS


def best(companion, query):
    return companion.recall.search(query).hits[0].text


def test_an_empty_store_fills_empties_and_fills_again(companion):
    space = companion.space
    assert companion.recall.search("anything").hits == []
    with space.transaction():
        stored = [space.memories.remember(f"Shelf {number} holds jars") for number in range(200)]
    assert best(companion, "shelf 137") == "Shelf 137 holds jars"
    with space.transaction():
        for memory in stored:
            space.forgetting.forget(memory)
    assert companion.recall.search("shelf").hits == []
    space.memories.remember("Shelf 9 holds paint")
    assert best(companion, "shelf") == "Shelf 9 holds paint"


@pytest.mark.parametrize("damage", ["delete", "truncate", "cursor"])
def test_a_damaged_index_is_rebuilt(open_tars, home, damage):
    companion = open_tars().open("tars")
    companion.space.memories.remember("Ines keeps bees")
    companion.settle()
    folder = home.space("tars") / "index"
    if damage == "delete":
        shutil.rmtree(folder)
    for file in folder.rglob("*.cursor" if damage == "cursor" else "*"):
        if file.is_file() and (damage == "cursor" or file.suffix != ".cursor"):
            file.write_bytes(b"\0")
    companion = open_tars().open("tars")
    assert best(companion, "bees") == "Ines keeps bees"
    companion.settle()
    assert best(companion, "who makes honey?") == "Ines keeps bees"


def test_a_write_is_found_while_the_index_is_behind(companion, monkeypatch):
    monkeypatch.setattr("tars.recall.index.CATCH_UP_SECONDS", 0)
    companion.space.memories.remember("Ines keeps bees")
    assert best(companion, "bees") == "Ines keeps bees"
    assert companion.index.keywords.behind()


def test_without_a_model_text_is_found_by_keyword_and_embedded_later(open_tars, no_models, warnings, monkeypatch):
    companion = open_tars().open("tars")
    companion.space.memories.remember("Ines keeps bees")
    companion.settle()
    found = companion.recall.search("bees")
    assert "Ines keeps bees" in found.context
    assert "keyword only" in found.note
    assert ["paraphrase-multilingual" in message for message in warnings.messages] == [True]

    monkeypatch.delenv("TARS_CACHE")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    companion = open_tars().open("tars")
    companion.settle()
    assert best(companion, "who makes honey?") == "Ines keeps bees"


def remote(provider):
    return f'[embedding]\nmodel = "openai/bag"\napi_base = "{provider.address}/v1"\n'


def test_another_embedder_of_the_same_width_embeds_everything_afresh(open_tars, provider):
    companion = open_tars().open("tars")
    memory = companion.space.memories.remember("Ines keeps bees")
    companion.settle()
    companion = open_tars(remote(provider)).open("tars")
    assert companion.index.nearest("Ines keeps bees", {}, Filter(), 1, None).likeness == {memory.id: pytest.approx(1)}
    assert provider.requests[0]["input"] == ["Ines keeps bees"]


def test_a_failing_embedder_is_reported_and_loses_nothing(open_tars, provider, warnings):
    provider.status = 500
    companion = open_tars(remote(provider)).open("tars")
    companion.space.memories.remember("Ines keeps bees")
    companion.settle()
    assert best(companion, "bees") == "Ines keeps bees"
    assert "openai/bag" in warnings.messages[0]
    provider.status = 200
    companion.settle()
    assert companion.index.vectors.behind() == 0


def test_single_writes_are_compacted_unasked_and_a_burst_leaves_few_old_files(companion):
    keywords = companion.index.keywords
    for number in range(3 * (WRITES_BETWEEN_COMPACTIONS + 1)):
        companion.space.memories.remember(f"Fact {number}")
        keywords.catch_up(60)
    assert keywords._open().stats()["fragment_stats"]["num_fragments"] < WRITES_BETWEEN_COMPACTIONS
    files = list(companion.space.folder.glob(f"index/{keywords.name}.lance/data/*"))
    assert 0 < len(files) < 1.5 * WRITES_BETWEEN_COMPACTIONS


WRITER = """
import sys
from tars.app.tars import Tars
from tars.home import Home
with Tars(Home.find()) as tars:
    companion = tars.open("tars")
    for number in range(25):
        companion.space.memories.remember(f"Parcel {sys.argv[1]}{number} has arrived")
        assert f"{sys.argv[1]}{number} " in companion.recall.search(f"{sys.argv[1]}{number}").hits[0].text
    companion.settle()
"""


def test_processes_that_write_and_search_at_once_double_and_lose_nothing(open_tars, no_models):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, name], stderr=subprocess.PIPE) for name in "abc"]
    complaints = b"".join(writer.communicate()[1] for writer in writers)
    assert [writer.returncode for writer in writers] == [0, 0, 0], complaints
    assert b"damaged" not in complaints
    companion = open_tars().open("tars")
    assert (companion.index.keywords.size(), companion.space.memories.count(), companion.space.jobs.waiting()) == (
        75,
        75,
        [],
    )


def test_every_table_is_told_to_sync_its_files(no_models, companion, monkeypatch):
    import lancedb

    options, connection = {}, lancedb.db.LanceDBConnection

    def spy(name, real):
        def call(*arguments, **given):
            options[name] = given.get("storage_options")
            return real(*arguments, **given)

        monkeypatch.setattr(connection, name, call)

    spy("create_table", connection.create_table)
    spy("open_table", connection.open_table)
    companion.space.memories.remember("Ines keeps bees")
    companion.index.keywords.catch_up(60)
    assert Keywords(companion.space, None).size() == 1
    assert options == {name: {"local_fsync": "true"} for name in ("create_table", "open_table")}


def test_what_is_cached_of_a_table_stays_bounded_as_it_is_written_and_searched(no_models, open_tars, monkeypatch):
    bound, sessions, make = 100_000, [], lancedb.Session
    monkeypatch.setattr("tars.recall.storage.INDEX_CACHE_BYTES", bound)
    monkeypatch.setattr("tars.recall.storage.METADATA_CACHE_BYTES", bound)
    monkeypatch.setattr(lancedb, "Session", lambda *sizes: sessions.append(make(*sizes)) or sessions[-1])
    companion = open_tars().open("tars")
    for number in range(40):
        companion.space.memories.remember(f"Crate {number} holds lanterns")
        companion.settle()
        assert companion.recall.search("lanterns").hits
    assert 0 < max(session.size_bytes for session in sessions) < 3 * bound
