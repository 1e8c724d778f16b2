"""The limits that a client meets: what is at one is taken, and what is past it is refused by name."""

from itertools import combinations

import pytest

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.mark.parametrize(
    ("dialect", "tool", "limit", "arguments"),
    [
        (None, "remember", 10_000, lambda n: {"text": "a" * n}),
        (None, "remember", 200, lambda n: {"text": "Bees", "tags": ["a" * n]}),
        (None, "record", 100_000, lambda n: {"text": "a" * n, "speaker": "assistant"}),
        (None, "recall", 1000, lambda n: {"query": "bees", "limit": n}),
        ("aimemo", "memory_store", 10_240, lambda n: {"journal": "a" * n}),
        ("cortex", "ls", 1000, lambda n: {"uri": "cortex://resources".ljust(n, "/")}),
        ("mnemosyne", "mnemosyne_remember", 20_000, lambda n: {"content": "Bees", "metadata": {"k": "a" * (n - 9)}}),
        ("ombre", "darkroom_enter", 12_000, lambda n: {"note": "a" * n}),
        ("ombre", "grow", 200, lambda n: {"content": "\n\n".join(f"# Hive {each}\nIt has bees." for each in range(n))}),
    ],
)
async def test_at_and_past(mcp_client, tars, monkeypatch, dialect, tool, limit, arguments):
    companion = tars.open("tars")
    monkeypatch.setattr(companion, "start_working", lambda: None)  # so that only the calls write
    async with mcp_client(dialect) as client:
        assert f"{limit:,}" in (await client.call_tool(tool, arguments(limit + 1))).content[0].text
        assert not companion.space.ledger.head()
        taken = await client.text(tool, **arguments(limit))
        assert "limit" not in taken and "error" not in taken


async def test_a_refusal_of_a_huge_argument_is_short_and_keeps_its_advice(mcp_client):
    async with mcp_client() as client:
        (refusal,) = (await client.call_tool("reflect", {"action": "a" * 100_000})).content
    assert len(refusal.text) < 1000 and refusal.text.endswith("choose from audit, consolidate, introspect, undo.")


async def test_a_walk_through_a_dense_graph_is_cut_short_and_seven_hops_are_refused(mcp_client, tars):
    space = tars.open("tars").space
    with space.transaction():
        for one, other in combinations(range(35), 2):
            space.graph.relate(str(one), "x", str(other))
    async with mcp_client() as client:
        assert (await client.text("graph", start="0", hops=6)).endswith("(Cut short: take fewer hops.)")
        (refusal,) = (await client.call_tool("graph", {"start": "0", "hops": 7})).content
    assert refusal.text == "Give hops as a whole number from 1 to 6."
