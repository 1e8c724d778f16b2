import json
import re
from functools import partial

from tars.app.tars import Tars
from tars.home import Home
from tests.clients import Assistant

OK, NO = {"success": True}, {"success": False}


async def call(client, tool, **arguments):
    return await client.json(f"mnemosyne_{tool}", **arguments)


async def remember(client, content, **fields):
    return (await call(client, "remember", content=content, **fields))["memory_id"]


async def recalled(client, query, **fields):
    return [row["id"] for row in await call(client, "recall", query=query, **fields)]


async def test_memories_are_seen_by_the_native_tools_and_back(no_models, mcp_client, tars):
    tools = tars.open("tars").tools("test")
    async with mcp_client("mnemosyne") as client, mcp_client() as native:
        ask = partial(call, client)
        assert len((await client.list_tools()).tools) == 21
        fields = {"memory_type": "project", "scope": "global", "importance": 0.9, "valid_until": "2999-01-01"}
        old = await remember(client, "Standup is in the Juniper room", metadata={"api_key": "abc123456"}, **fields)
        assert re.fullmatch(r"mem_\d{13}_[0-9a-f]+", old)
        row = await ask("get", memory_id=old)
        assert fields.items() <= row.items() and json.loads(row["metadata"]) == {"api_key": "[secret]"}
        assert "Juniper" in await native.text("recall", query="standup")

        new = await remember(client, "Standup is in the Larch room")
        await remember(client, "Standup is cancelled", valid_until="2020-01-01")
        assert await recalled(client, "standup", scope="session") == [new]
        assert await ask("update", memory_id=old, metadata={"a": None}) == OK
        assert await ask("update", memory_id=old) == await ask("forget", memory_id="mem_1_f") == NO
        assert await ask("invalidate", memory_id=old, replacement_id=new) == OK
        told = json.loads((await ask("get", memory_id=old))["metadata"])
        assert told == {"a": None, "status": "invalidated", "replaced_by": new}
        assert await recalled(client, "standup") == await recalled(client, "standup before") == [new]
        assert await recalled(client, "volcano") == []

        assert await ask("validate", memory_id=new, action="attest", note="Checked with Ana") == OK
        own = tools.space.memories.by_ref(new).id
        assert "Checked with Ana" in await native.text("read", id=own)
        assert await ask("validate", memory_id=new, action="delete") == OK
        assert await ask("get", memory_id=new) == {"error": "not found"}
        tools.restore(own)
        assert await recalled(client, "standup") == [new]

        await native.text("remember", text="The boiler code is 4417")
        (boiler,) = await recalled(client, "boiler")
        assert await ask("update", memory_id=boiler, content="The boiler code is 9902") == OK
        assert "9902" in await native.text("recall", query="boiler")

        for bad in ({"importance": 2}, {"valid_until": "soon"}, {"metadata": {"a": "x" * 20_000}}, {"content": " "}):
            assert list(await ask("remember", **{"content": "Lost"} | bad)) == ["error"]
        keys = [(await ask("scratchpad_write", content=text))["key"] for text in ("one", "two")]
        assert list(await ask("scratchpad_read")) == keys and "two" in await native.text("read", id="tars://scratchpad")
        assert await ask("scratchpad_clear") == {"cleared": 2}
        assert await ask("stats") == {"working_count": 1, "episodic_count": 1, "triple_count": 0, "graph_edges": 0}


async def test_triples_and_edges_are_relations(no_models, mcp_client):
    async with mcp_client("mnemosyne") as client, mcp_client() as native:
        ask = partial(call, client)
        await native.text("relate", subject="Ana", predicate="works_at", object="Mill", since="2020-01-01")
        assert await ask("triple_end", subject="Ana", predicate="works_at", valid_until="2024-01-01") == {"affected": 1}
        added = await ask("triple_add", subject="Ana", predicate="works_at", object="Nursery", confidence=0.8)
        (row,) = await ask("triple_query", predicate="works_at")
        assert (row["id"], row["object"], row["confidence"], row["superseded"]) == (added["id"], "Nursery", 0.8, 0)
        assert [each["object"] for each in await ask("triple_query", subject="Ana", as_of="2022-05-05")] == ["Mill"]
        assert "Nursery" in await native.text("graph", start="Ana")

        a, b, c = [await remember(client, text) for text in ("Frost came", "Basil died", "Pesto is off")]
        for source, target, weight in ((a, b, 0.1), (a, b, 0.9), (b, c, 0.4), (c, a, 1)):
            assert await ask("graph_link", source_id=source, target_id=target, relationship="led", weight=weight) == OK
        assert await ask("graph_query", seed_memory_id=a) == [
            {"from": a, "to": b, "relationship": "led", "weight": 0.9, "hops": 1},
            {"from": b, "to": c, "relationship": "led", "weight": 0.4, "hops": 2},
        ]
        assert len(await ask("graph_query", seed_memory_id=a, max_hops=99)) == 3
        assert len(await ask("graph_query", seed_memory_id=a, min_weight=0.5)) == 1
        assert {"triple_count": 1, "graph_edges": 3}.items() <= (await ask("stats")).items()


async def test_sleep_and_hygiene_really_tidy(no_models, mcp_client):
    async with mcp_client("mnemosyne") as client, mcp_client() as native:
        ask = partial(call, client)
        first, repeat = [await remember(client, text) for text in ("Ines keeps bees", "Ines keeps the bees.")]
        minor = await remember(client, "Chatted about the basil", importance=0.25)
        for arguments in ({}, {"force": True, "dry_run": True}):
            assert {"eligible": 1, "session_consolidated": 0}.items() <= (await ask("sleep", **arguments)).items()
        assert (await ask("sleep", force=True))["session_consolidated"] == 1
        assert {"scope": "global", "memory_type": "episodic"}.items() <= (await ask("get", memory_id=minor)).items()
        assert {first, repeat}.intersection(await recalled(client, "bees")) == {first}
        assert (await ask("get", memory_id=repeat))["content"] == "Ines keeps the bees."
        assert await ask("forget", memory_id=first) == OK
        assert {first, repeat}.intersection(await recalled(client, "bees")) == {repeat}
        await native.text("reflect", action="undo", confirm=True)
        assert (await ask("get", memory_id=minor))["scope"] == "session"

        junk = [await remember(client, text) for text in ("ok", "The wifi password is hunter22", "KeyError: 'hive'")]
        listed = await ask("hygiene_audit")
        assert listed[0]["id"] == junk[0] and {each["id"] for each in listed} == set(junk)
        clean = partial(ask, "hygiene_clean", candidates_json=json.dumps(listed))
        assert await clean(action="delete") == {"status": "dry-run ok", "would_clean": 3, "action": "delete"}
        for action, status in (("flag", "flagged"), ("archive", "archived")):
            assert await clean(action=action, confirm=True) == {"status": status, "count": 3}
        assert json.loads((await ask("get", memory_id=junk[0]))["metadata"]) == {"flagged": 1, "status": "archived"}
        assert await recalled(client, "wifi") == await ask("hygiene_audit") == []
        assert await clean(action="delete", confirm=True) == {"status": "deleted", "count": 3}
        assert "error" in await ask("hygiene_clean", candidates_json="{")


async def test_push_and_pull_really_sync(no_models, mcp_client, open_tars, tmp_path):
    async with mcp_client("mnemosyne") as client:
        assert "target" in (await call(client, "sync_push"))["error"]
    settings = f"[sync]\ntarget = {json.dumps(str(tmp_path / 'shared'))}\n"
    async with Assistant.of(open_tars(settings), "mnemosyne") as client:
        id = await remember(client, "Ines keeps bees")
        assert (await call(client, "sync_push"))["status"] == "pushed"
    other = Home(tmp_path / "other")
    other.root.mkdir()
    other.config.write_text(settings)
    with Tars(other) as tars:
        async with Assistant.of(tars, "mnemosyne") as client:
            assert (await call(client, "sync_pull"))["status"] == "pulled"
            assert (await call(client, "get", memory_id=id))["content"] == "Ines keeps bees"
