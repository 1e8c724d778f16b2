import json
import logging
import socket
import stat
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from tars.app import tokens
from tars.app.personas import delete_persona
from tars.errors import TarsError
from tars.server.framing import LARGEST_BODY, MOST_VALUES
from tars.server.http import HttpServer
from tests.clients import Assistant

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.fixture
def web(server, home):
    """The owner, without an MCP client."""
    headers = {"Authorization": f"Bearer {home.token.read_text()}", "Accept": "application/json, text/event-stream"}
    with httpx2.Client(base_url=server.address, headers=headers, timeout=60) as client:
        yield client


@asynccontextmanager
async def connected(url, token="", **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"} if token else {}, timeout=60) as http,
        Assistant(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


def test_every_route_but_health_needs_the_token(web, home):
    assert stat.S_IMODE(home.token.stat().st_mode) == 0o600
    health = web.get("/health", headers={"Authorization": ""}).json()
    assert (health["status"], set(health)) == (
        "healthy",
        {"status", "service", "version", "llm_available", "timestamp"},
    )
    for header in (b"", b"Bearer", b"Bearer wrong", f"Basic {home.token.read_text()}".encode(), "Bearer é".encode()):
        for path in ("/mcp/tars", "/mcp/tars/sse", "/mcp/nobody", "/elsewhere", "/health/ready", "/t/no/mcp/tars"):
            assert web.post(path, headers={"Authorization": header}).status_code == 401
    for name in ("nobody", "..%2Fx", "%2E%2E", "tars/klingon"):
        assert web.post(f"/mcp/{name}").status_code == 404
    assert not home.spaces.exists()
    assert web.get("/health/ready").json()["status"] == "ready"


async def test_a_token_reaches_one_persona_names_its_client_and_can_be_revoked(tars, server, web, home, caplog):
    caplog.set_level(logging.INFO)
    caplog.set_level(logging.WARNING, "httpx2")  # the client's own log
    token, entry = tokens.issue(home, "coach", "Phone")
    assert token not in home.tokens.read_text() and stat.S_IMODE(home.tokens.stat().st_mode) == 0o600
    async with connected(f"{server.address}/t/{token}/mcp/coach") as client:
        await client.text("remember", text="The gift is a telescope")
        assert "telescope" in await client.text("recall", query="gift")
    older = {"mode": "legacy", "client_info": types.Implementation(name="Éditeur 2.0", version="1")}
    async with connected(server.url("writer"), home.token.read_text(), **older) as client:
        assert await client.text("recall", query="gift") == "Nothing relevant is remembered."
        id = (await client.text("record", text="I keep bees", speaker="user")).split("[")[1][:8]
        assert "Recorded by mcp:Éditeur 2.0." in await client.text("read", id=id)
    assert [memory.source for memory in tars.open("coach").space.memories.recent()] == ["mcp:Phone"]
    for path in ("writer", "writer/sse", "writer/messages", "writer/ombre", "nobody", "coach%2F..%2Fwriter"):
        assert web.post(f"/t/{token}/mcp/{path}", json=PING).status_code in (
            403,
            404,
        )  # though the header is the owner's
    moved = web.post(f"/t/{token}/mcp/coach/", json=PING)
    assert moved.headers["location"] == f"{server.address}/t/{token}/mcp/coach"
    assert token not in caplog.text
    tokens.revoke(home, entry.id[:4])
    assert web.post(f"/t/{token}/mcp/coach", json=PING).status_code == 401
    tokens.issue(home, "coach", "Tablet")
    delete_persona(tars, "coach", export=False)
    assert tokens.issued(home) == []


async def test_a_read_only_token_over_sse_reads_and_leaves_no_trace(tars, server, home, caplog):
    space = tars.open("tars").space
    space.memories.remember("Ines keeps bees")
    base = f"{server.address}/t/{tokens.issue(home, 'tars', 'Viewer', read_only=True)[0]}/mcp/tars"
    for url in (base, f"{base}/sse"):
        async with Assistant(sse_client(url), mode="legacy") as client:
            assert [
                tool.name for tool in (await client.list_tools()).tools
            ] == "briefing recall read browse graph".split()
            assert "Ines keeps bees" in await client.text("recall", query="Ines bees")
            refused = await client.call_tool("remember", {"text": "Ines sold them"})
            assert refused.is_error and "read-only" in refused.content[0].text
    assert (len(space.memories.recent()), space.ledger.rows("SELECT * FROM uses")) == (1, [])
    async with connected(server.url("tars"), home.token.read_text()) as client:
        await client.text("recall", query="Ines bees")
    assert space.ledger.rows("SELECT * FROM uses")


def test_what_is_no_message_gets_an_error_and_the_server_carries_on(server, web, caplog):
    with web.stream("GET", "/mcp/tars/sse") as stream:
        events = (line.removeprefix("data: ") for line in stream.iter_lines() if line.startswith("data: "))
        for path in ("/mcp/tars", next(events)):
            for body, status, id, code in [
                (b"{oops", 400, None, -32700),
                (b"\xff\xfe\xfd", 400, None, -32700),
                (b"[" * MOST_VALUES, 400, None, -32700),
                (json.dumps(PING | {"params": {"x": [[]] * MOST_VALUES}}), 400, 1, -32600),
                (json.dumps([PING]), 400, None, -32600),
                (json.dumps(PING | {"params": 3}), 400, 1, -32600),
                (json.dumps(PING | {"id": {}}), 400, None, -32600),
                (json.dumps(PING | {"params": {"x": "x" * LARGEST_BODY}}), 413, 1, -32600),
            ]:
                refused = web.post(path, content=body, headers={"Content-Type": "application/json"})
                assert (refused.status_code, refused.json()["id"], refused.json()["error"]["code"]) == (
                    status,
                    id,
                    code,
                )
            assert web.post(path, json=PING | {"params": {"x": '[1, "a"] ' * MOST_VALUES}}).is_success
        assert json.loads(next(events))["result"] == {}
        server.stop()
        assert list(events) == []
    assert caplog.text == ""


def test_only_known_pages_may_call_it(open_tars, home):
    server = HttpServer(open_tars('[server]\norigins = ["https://chat.example/"]'), port=0)
    with httpx2.Client(base_url=f"{server.address}/t/{home.token.read_text()}") as web:
        for origin in ("https://chat.example", "http://localhost:6274", "vscode-file://vscode-app"):
            asked = web.options("/mcp/tars", headers={"Origin": origin, "Access-Control-Request-Method": "POST"})
            answered = web.post("/mcp/tars", json=PING, headers={"Origin": origin})
            assert [each.headers["access-control-allow-origin"] for each in (asked, answered)] == [origin] * 2
        for origin in ("http://other.example", "null", "http://localhost.other.example", "http://[", ""):
            refused = web.post("/mcp/tars", json=PING, headers={"Origin": origin, "Host": "other.example"})
            assert refused.status_code == 403
    server.stop()


def test_where_it_cannot_or_may_not_listen_is_one_sentence(tars, cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(TarsError, match=r"Port \d+ is taken"):
        HttpServer(tars, port=taken.getsockname()[1])
    monkeypatch.setattr("tars.server.http._listen", lambda *_: pytest.fail("It was going to listen"))
    for host in ("0.0.0.0", "::", "", "box.example"):
        with pytest.raises(TarsError, match="--allow-remote"):
            cli("serve", "--host", host)


async def test_a_dialect_is_served_within_its_tokens_rights(server, home):
    writing, reading = (tokens.issue(home, "coach", "Phone", read_only=only)[0] for only in (False, True))
    async with connected(f"{server.url('coach')}/ombre", writing) as client:
        await client.text("hold", content="The kiln is fired on Sundays.")
    async with connected(f"{server.url('coach')}/ombre", reading) as client:
        assert "Sundays" in await client.text("breath", query="kiln")
        assert "hold" not in [tool.name for tool in (await client.list_tools()).tools]
        assert "read-only" in (await client.call_tool("hold", {"content": "Not kept."})).content[0].text
