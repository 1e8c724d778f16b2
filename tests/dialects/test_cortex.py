import json
import re

from tars.app import tokens
from tars.dialects.cortex import DIALECT
from tars.server.http import HttpServer
from tests.clients import Assistant
from tests.helpers import PLANNING, meet

TRAIN = "I booked the night train to Trieste for 18 May, coach 7."
ALLERGY = "I am allergic to peanuts."


async def failure(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def found(client, query, tool="search", **arguments):
    return [hit["uri"] for hit in (await client.json(tool, query=query, **arguments))["results"]]


async def test_the_usual_round_is_seen_by_the_native_tools(mcp_client, tars):
    async with mcp_client("cortex") as client, mcp_client() as native:
        assert len((await client.list_tools()).tools) == len(DIALECT.by_name) == 34
        stored = await client.json("store", content=TRAIN, thread_id="trip", role="nobody")
        message = stored["uri"]
        assert re.fullmatch(r"cortex://session/trip/timeline/\d{4}-\d\d/\d\d/\d\d_\d\d_\d\d_\w{8}\.md", message)
        assert message.endswith(f"/{stored['message_id']}.md")
        await client.json("store_memory", content=ALLERGY, thread_id="trip")
        await client.json("cortex_add_memory", content="The boiler is serviced in March.", metadata={"a": 1})
        assert (await client.json("commit", thread_id="trip"))["message"].startswith("Closed, with")
        assert (await client.json("index"))["error_files"] == 0

        question = "Which coach am I in on the train?"
        for tool in ("search", "recall", "query_memory", "cortex_search", "cortex_recall"):
            assert message in await found(client, question, tool)
        assert await found(client, question, scope="trip", limit=1) == [message]
        assert await found(client, question, "query_memory", thread_id="default") == []
        assert await found(client, "travel plans", "cortex_search") != []
        assert await found(client, "How do volcanoes form?", "cortex_search") == []
        (hit,) = (await client.json("search", query="peanuts", scope="cortex://user", return_layers=["L2"]))["results"]
        assert hit["uri"].startswith("cortex://user/default/") and hit["overview"] is None
        assert hit["content"] == (await client.json("content", uri=hit["uri"]))["content"]
        explored = await client.json("explore", query=question)
        assert "cortex://session/trip" in [each["uri"] for each in explored["exploration_path"]]

        read = await client.json("get_memory", uri=message)
        assert set(read) == {"success", "uri", "content"}
        assert read["content"].startswith("# 👤 User") and read["content"].endswith(f"## Content\n\n{TRAIN}\n")
        (episode,) = tars.open("tars").space.episodes.with_ref("trip")
        assert (await client.json("abstract", uri=message))["abstract_text"] == episode.abstract != ""
        assert (await client.json("generate_layers", thread_id="trip"))["generated"] == 1
        assert "coach 7" in await native.text("recall", query=question)

        await client.json("store", content="Odalys comes along.", thread_id="trip")
        session = (await client.json("cortex_close_session", session_id="trip"))["session"]
        assert session == {"thread_id": "trip", "status": "Closed", "message_count": 3}
        assert (await client.json("cortex_maintenance"))["success"]
        assert (await client.json("cortex_maintenance", dryRun=True, commands=["prune"]))["dryRun"]

        await client.json("delete", uri="cortex://session/trip")
        assert await found(client, question) == await found(client, "peanuts") == []
        assert (await failure(client, "get_memory", uri=message)).startswith("Failed to get memory: There is nothing")
        assert "coach 7" not in await native.text("recall", query=question)
        tars.open("tars").tools("test").restore(episode.id)
        assert message in await found(client, question)


async def test_what_was_written_natively_is_listed_found_and_read(mcp_client, tars, no_models):
    meeting = meet(tars.open("tars"), *PLANNING)
    tars.open("scribe").space.memories.remember("The telescope is for Olek")  # which tars may read
    async with mcp_client("cortex") as client, mcp_client() as native:
        await native.text("remember", text="Likes a quiet room facing the courtyard", kind="preference")
        await native.text("remember", text="Ask for passport names first", kind="lesson")
        await native.text("remember", text="Secretly fond of the courtyard", kind="whisper")
        entries = (await client.json("ls", uri="cortex://", recursive=True, include_abstracts=True))["entries"]
        listed = {entry["uri"]: (await client.json("content", uri=entry["uri"]))["content"] for entry in entries}
        assert sum(f"session/{meeting.id}/timeline/2026-03/" in uri and uri.endswith(".md") for uri in listed) == 6
        assert "Secretly" not in str(listed) + str(entries)
        (preference,) = await found(client, "quiet room courtyard")
        assert "facing the courtyard" in listed[preference]
        assert "passport" in (await client.json("cortex_get_abstract", uri="cortex://agent/default/cases"))["abstract"]
        assert (await client.json("list_memories", uri="cortex://user/preferences"))["entries"][0]["uri"] == preference
        for uri in await found(client, "boathouse", limit=3):
            assert "boathouse" in (await client.json("cortex_get_content", uri=uri))["full_content"]
        assert await found(client, "telescope") == []

        await client.json("delete_memory", uri=preference)
        assert "courtyard" not in (await client.json("overview", uri="cortex://user"))["overview_text"]
        for uri in ("cortex://session/../../scribe", "/etc/hosts", "file:///x", "cortex://user/..\\x", "x" * 2000):
            assert (await failure(client, "content", uri=uri)).startswith("Failed to get content: ")
        assert "too much" in await failure(client, "delete", uri="cortex://")
        assert "slash" in await failure(client, "store", content="Hello", thread_id="../x")
        assert "no thread" in json.loads(await failure(client, "cortex_commit_session", session_id="x"))["error"]


async def test_only_the_owner_has_openclaws_workspace_imported(mcp_client, tars, no_models, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    workspace = tmp_path / ".openclaw" / "workspace"
    (workspace / "memory").mkdir(parents=True)
    (workspace / "MEMORY.md").write_text("The spare key is under the geranium.")
    (workspace / "memory" / "2026-02-03.md").write_text("# Tuesday\nOrdered a walnut bookcase.")
    (workspace / "SOUL.md").write_text("You are a cheerful lobster.")
    server = HttpServer(tars, port=0)
    url = f"{server.address}/t/{tokens.issue(tars.home, 'tars', 'phone')[0]}/mcp/tars/cortex"
    try:
        async with Assistant(url) as remote:
            assert "cannot have files read" in await failure(remote, "cortex_migrate")
    finally:
        server.stop()
    async with mcp_client("cortex") as client:
        result = (await client.json("cortex_migrate"))["result"]
        assert (result["dailyLogsMigrated"], result["memoryMdMigrated"], result["errors"]) == (1, True, [])
        assert await found(client, "geranium") and await found(client, "walnut") and not await found(client, "lobster")
        assert (await client.json("ls", uri=f"cortex://session/{result['sessionsCreated'][0]}"))["entries"]
        assert (await client.json("cortex_migrate"))["result"]["sessionsCreated"] == []
