import time


async def failure(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def names(client, **arguments):
    return [each["name"] for each in (await client.json("memory_search", **arguments))["entities"]]


def entity(name, *observations, type="module", **fields):
    return {"name": name, "entityType": type, "observations": observations, **fields}


async def test_the_usual_round_is_seen_by_the_native_tools_and_back(no_models, mcp_client):
    async with mcp_client("aimemo") as client, mcp_client() as native:
        auth = entity("auth", "Tokens last an hour", "auth: sessions live in Redis", tags=["go", "backend"])
        stored = await client.json("memory_store", entities=[auth, entity("Billing", type="")])
        first = stored["entities"][0]
        assert (stored["stored"], stored["count"], stored["entities"][1]["entity_type"]) == ("entities", 2, "concept")
        assert first["observations"] == list(auth["observations"]) and 0 < first["id"] < 2**53
        assert abs(first["created_at"] - time.time() * 1000) < 600_000
        again = await client.json("memory_store", entities=[entity("auth", "Tokens last an hour", tags=["go"])])
        assert [again["entities"][0][key] for key in ("id", "tags", "observations")] == [
            first["id"], ["go"], first["observations"],
        ]  # fmt: skip
        entry = await client.json("memory_store", journal="Finished the rate limiter", tags=["progress"])
        link = await client.json("memory_link", **{"from": "auth", "to": "Redis", "relation": "uses"})
        assert link["created"] >= first["created_at"]

        overview = await client.json("memory_context")
        assert (overview["entity_count"], overview["observation_count"]) == (3, 2)
        assert {each["entity_name"] for each in overview["recent_observations"]} == {"auth"}
        assert [(each["id"], each["tags"]) for each in overview["recent_journal"]] == [(entry["id"], ["progress"])]
        assert await names(client) == ["Redis", "auth", "Billing"]
        assert await names(client, sort="name", limit=2) == ["auth", "Billing"]
        assert await names(client, tags=["go"]) == await names(client, query="tokens", type="module") == ["auth"]
        assert await names(client, name="BILLING") == await names(client, query="bill") == ["Billing"]
        assert await names(client, sort="accessed", limit=1) == ["auth"]
        found = await client.json("memory_search", query="rate limiter")
        assert (found["count"], found["journal"]) == (0, overview["recent_journal"])
        assert (await client.json("memory_search", journal=True, since="2999-01-01"))["count"] == 0

        assert "auth: Tokens last an hour" in await native.text("recall", query="tokens")
        assert "Redis" in await native.text("graph", start="auth")
        await native.text("remember", text="Invoices go out monthly", about=["Billing"])
        await native.text("remember", text="The boiler code is 4417")
        assert await names(client, query="invoices") == ["Billing"]
        (unfiled,) = (await client.json("memory_search", query="boiler"))["entities"]
        assert unfiled["observations"] == ["The boiler code is 4417"]
        await client.json("memory_forget", name=unfiled["name"])
        assert "4417" not in await native.text("recall", query="boiler")

        assert await failure(client, "memory_store") == "entities or journal is required"
        assert await failure(client, "memory_forget", name="x") == 'entity "x" not found'
        missing = await failure(client, "memory_forget", name="auth", observation="no")
        assert missing == 'observation not found in entity "auth"'
        assert "since" in await failure(client, "memory_context", since="9" * 30 + "d")
        assert "limit" in await failure(client, "memory_store", entities=[entity("new"), entity("big", "x" * 10_241)])
        assert await names(client, name="new") == []


async def test_contexts_are_apart_and_every_delete_can_be_undone(no_models, mcp_client, tars):
    tools = tars.open("tars").tools("test")
    async with mcp_client("aimemo") as client:

        async def held(context=""):
            found = await client.json("memory_search", name="api", context=context)
            return [text for each in found["entities"] for text in each.get("observations", ["(empty)"])]

        await client.json("memory_store", entities=[entity("api", "Paged by cursor", "Has a zebra logo")])
        await client.json("memory_store", entities=[entity("api", "Needs two reviewers")], context="Code Review")
        assert await held("code-review") == ["Needs two reviewers"]
        assert await names(client, query="reviewers") == await names(client, context="other") == []
        retracted = await client.json("memory_forget", name="api", observation="Has a zebra logo")
        assert retracted["remaining_observations"] == await held("default") == ["Paged by cursor"]

        assert (await client.json("memory_forget", name="api"))["action"] == "soft_delete"
        assert (await held(), await held("code-review")) == ([], ["Needs two reviewers"])
        assert not tools.search.search("paged by cursor").cited
        await client.json("memory_store", entities=[entity("api")])
        assert await held() == ["Paged by cursor"]

        (paged,) = tools.space.memories.recent(scope="")
        await client.json("memory_forget", name="api")
        assert (await client.json("memory_forget", name="api", permanent=True))["action"] == "hard_delete"
        await client.json("memory_store", entities=[entity("api")])
        assert await held() == ["(empty)"]
        tools.restore(paged.id)
        assert await held() == ["Paged by cursor"]

        for context in ("", "code-review"):
            await client.json("memory_forget", name="api", permanent=True, context=context)
        assert not tools.space.graph.visible()
        tools.restore("tars://entities/api")
        assert (await held(), await held("code-review")) == (["Paged by cursor"], ["Needs two reviewers"])


async def test_the_judge_keeps_entities_apart_and_a_repeat_keeps_its_words(mcp_client, tars):
    said = ["I live in Porto", "I live in Porto."]
    async with mcp_client("aimemo") as client:
        given = [entity("Ana", *said), entity("Ivo", "I moved to Ghent and live there now")]
        given.append(entity("auth-service", "Refresh token stored in Redis", "Uses Redis for rate limits"))
        await client.json("memory_store", entities=given)
        companion = tars.open("tars")
        companion.settle()
        (merged,) = companion.space.memories.recent(statuses=["archived", "superseded"])
        assert merged.merged_into and merged.text in said
        assert (await client.json("memory_search", name="Ana"))["entities"][0]["observations"] == said
        retracted = await client.json("memory_forget", name="Ana", observation=said[0])
        assert retracted["remaining_observations"] == said[1:]
