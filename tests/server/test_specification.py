"""What the MCP specification asks of a server, on the wire."""

import shutil

import httpx

from tars.app.clients import Guestbook, clients
from tars.app.tokens import owner_token

INVALID_PARAMS, METHOD_NOT_FOUND = -32602, -32601


def test_versions_errors_and_notifications(server, home):
    headers = {"Authorization": f"Bearer {owner_token(home)}", "Accept": "application/json, text/event-stream"}
    with httpx.Client(headers=headers, trust_env=False, timeout=60) as http:

        def post(method, params, headers=None, **id):
            message = {"jsonrpc": "2.0", "method": method, "params": params, **id}
            return http.post(server.url("tars"), json=message, headers=headers)

        def agreed(version):
            hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
            return post("initialize", hello, id=1).json()["result"]["protocolVersion"]

        versions = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
        assert [*map(agreed, [*versions, "1999-01-01"])] == [*versions, versions[-1]]
        assert post("ping", {}, {"MCP-Protocol-Version": "1999-01-01"}, id=1).status_code == 400

        late = post("notifications/cancelled", {"requestId": 1})
        assert (late.status_code, late.content) == (202, b"")

        lists = ("tools/list", "resources/list", "resources/templates/list", "prompts/list")
        for method, params, code in [
            ("explode", {}, METHOD_NOT_FOUND),
            ("tools/call", {"name": "explode"}, INVALID_PARAMS),
            *((method, {"cursor": "made up"}, INVALID_PARAMS) for method in lists),
        ]:
            assert post(method, params, id=1).json()["error"]["code"] == code
        assert post("tools/call", {"name": "recall"}, id=1).json()["result"]["isError"]

        about = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
        meta = {f"io.modelcontextprotocol/{key}": value for key, value in about.items()}
        routing = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/list"}
        listed = post("tools/list", {"_meta": meta}, routing, id=1).json()["result"]
        assert listed["cacheScope"] == "private"  # it depends on the token


async def test_no_visit_is_written_once_the_home_is_closed(tars, home, mcp_client, monkeypatch):
    timers = []
    monkeypatch.setattr(Guestbook, "_flush_later", lambda guestbook: timers.append(guestbook._flush))
    async with mcp_client() as client:
        await client.list_tools()
        tars.close()
        assert [each.is_connected for each in clients(home, "tars")] == [False]
        shutil.rmtree(home.root)
        await client.session.list_tools()
    for fire in timers:
        fire()
    assert timers and not home.root.exists()
