import re

import httpx2
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from tars.app import tokens
from tars.server.http import HttpServer


class Rest:
    """A client that has the token in its base URL."""

    def __init__(self, http, base):
        self.http, self.base = http, base

    def send(self, path, body=None, /, headers=None, **query):
        method = "GET" if body is None else "POST"
        return self.http.request(method, self.base + path, json=body, params=query, headers=headers)

    def __call__(self, *request, **query):
        reply = self.send(*request, **query).json()
        assert set(reply) == {"success", "data", "error", "timestamp"}, reply
        return reply["data"]

    def refusal(self, *request, **query):
        response = self.send(*request, **query)
        assert response.json() == {"error": response.json()["error"], "status": response.status_code}
        return response.status_code


@pytest.fixture
def server(tars, no_models):
    server = HttpServer(tars, port=0)
    yield server
    server.stop()


@pytest.fixture
def rest(server, home):
    with httpx2.Client(timeout=120) as http:
        yield lambda token=None: Rest(http, f"{server.address}/t/{token or home.token.read_text()}/api/v2")


def said(text, role="user"):
    return {"role": role, "content": text}


def test_a_session_from_start_to_search(rest):
    api = rest()
    created = api("/sessions", {"thread_id": "trip", "title": "Trieste", "user_id": "ada"})
    assert (created["status"], created["message_count"], created["created_at"][-1]) == ("Active", 0, "Z")
    uri = api("/sessions/trip/messages", said("I am allergic to peanuts.", "USER")).removeprefix("Message saved to ")
    closed = api("/sessions/trip/close-and-wait", {})
    assert closed["session_summary_memory_count"] == 1 and closed["timeline_abstract_exists"]
    assert not closed["vector_sync_confirmed"]  # there is no embedder
    assert api("/automation/index/trip", {}) == {"thread_id": "trip", "indexed": 0, "skipped": 0, "errors": 1}
    assert api("/filesystem/stats", uri="cortex://user/ada")["file_count"] == 1
    (hit,) = api("/search", {"query": "peanuts", "thread": "trip", "return_layers": ["L0", "L2"]})
    assert (hit["uri"], set(hit)) == (uri, {"uri", "score", "snippet", "source", "layers", "content"})
    assert hit["content"] == api(f"/filesystem/read/{uri}") == api(f"/filesystem/read/{uri.removeprefix('cortex://')}")
    api("/sessions/trip/messages", said("Be brief.", "system"))
    assert [(each["status"], each["message_count"]) for each in api("/sessions")] == [("Active", 2)]

    for path in ("cortex://resources/plans/garden.md", "cortex://user/ada/preferences/garden.md"):
        for content in ("# Garden\n\nPlant tulips.\n", "# Garden\n\nPlant quinces.\n\n\n    By the wall."):
            assert api("/filesystem/write", {"path": path, "content": content}) == path
            assert api("/filesystem/content", uri=path)["content"] == content
        assert [hit["uri"] for hit in api("/search", {"query": "quinces", "scope": path})] == [path]
    assert api("/search", {"query": "tulips"}) == api("/filesystem/list", uri="cortex://session/none")["entries"] == []

    assert api.refusal("/filesystem/read/resources/none.md") == api.refusal("/sessions/none/close", {}) == 404
    assert api.refusal("/nowhere") == 404 and api.refusal("/search") == 405
    assert api.refusal("/sessions/trip/messages", said("Hello", "robot")) == 400
    assert api.refusal("/sessions/trip/close-and-wait", {"timeout_secs": 0}) == 400
    for path in ("resources/../../x", "/tmp/x", uri, "resources/plans"):
        assert api.refusal("/filesystem/write", {"path": path, "content": "Hello"}) == 400
    assert api.refusal("/sessions/trip/messages", said("x" * 2_000_000)) == 413
    for body in (b"{", b"[]", b'{"query": "\xff"}', b'{"a":' + b"[" * 100_000):
        assert api.http.post(f"{api.base}/search", content=body).status_code == 400


def test_a_token_keeps_to_its_own_tenant(rest, home, tars):
    owner, bot = rest(), "0B9C5F1E-7A52-4C0D-9E3B-6F1D2A8C4E77"
    claw, reader = (rest(tokens.issue(home, "coach", "MemClaw", read_only=only)[0]) for only in (False, True))
    assert owner("/tenants/tenants/switch", {"tenant_id": bot}) == bot
    assert claw("/tenants/switch", {"tenant_id": "tenant_claw"}) == reader(
        "/tenants/switch", {"tenant_id": "tenant_claw"}
    )
    owner("/sessions/default/messages", said("The gift is a telescope"))
    claw("/sessions/default/messages", said("The gift is a kettle"))
    assert [each.source for each in tars.open("coach").space.episodes.recent()] == ["rest:MemClaw"]

    def gifts(api, **options):
        return {hit["snippet"] for hit in api("/search", {"query": "gift", "thread": "default"}, **options)}

    assert gifts(owner) == {"The gift is a telescope"}
    assert gifts(claw) == gifts(reader) == gifts(owner, headers={"X-Tenant-ID": "Coach"}) == {"The gift is a kettle"}
    assert gifts(claw, headers={"X-Tenant-ID": "default"}) == {"The gift is a kettle"}
    assert gifts(rest()) == gifts(owner) and owner(f"/tenants/{bot}/stats")["message_count"] == 1
    assert claw("/tenants") == ["coach"] and bot.lower() in owner("/tenants") and "tenant_claw" not in owner("/tenants")
    assert claw.refusal("/tenants/switch", {"tenant_id": bot}) == claw.refusal(f"/tenants/{bot}/stats") == 403
    assert claw.refusal("/sessions", headers={"X-Tenant-ID": "tars"}) == 403
    assert reader.refusal("/sessions/default/messages", said("Hello")) == reader.refusal("/automation/sync", {}) == 403
    assert owner.refusal("/tenants/switch", {"tenant_id": "../x"}) == 400
    assert rest("wrong").refusal("/sessions") == 401


def test_the_reference_stands_alone_and_no_request_by_it_fails_the_server(server, rest, home):
    api = rest()
    page = api.send("/docs").text
    assert "POST /api/v2/search" in page and re.findall(r'(?:href|src)="(.*?)"', page) == ["openapi.json"]
    api("/sessions/default/messages", said("I live in Ghent."))
    schema = schemathesis.openapi.from_dict(api.send("/openapi.json").json())
    operations = [each.ok() for each in schema.get_all_operations()]
    assert len(operations) == 24
    # In one persona, or each made-up tenant would open a memory of its own.
    headers = {"Authorization": f"Bearer {home.token.read_text()}", "X-Tenant-ID": "default"}
    for operation in operations:

        @seed(6)
        @settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy())
        def check(case):
            response = case.call(base_url=server.address, headers=headers, timeout=120)
            case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])

        check()
