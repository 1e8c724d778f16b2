import json
import subprocess
import sys
from typing import Any, Literal

import msgspec

from tars.dialects.base import Answer, Dialect, Tool
from tars.tools.specs import Record


class Part(msgspec.Struct):
    name: str
    tags: list[str] = []


class LinkUp(Tool):
    """Joins two things."""

    EFFECT = "adds"
    from_: str
    parts: list[Part] | None = None
    limit: int = 5
    mode: Literal["one", "all"] = "one"
    metadata: dict[str, Any] | None = None

    def run(self, context):
        return Answer.json([self, context.source])


async def test_a_struct_is_a_tool_with_a_flat_schema_and_lenient_arguments(mcp_client, no_models, monkeypatch, home):
    dialect = Dialect("ombre", "", [LinkUp], lambda tool, error: Answer(f"{tool} failed: {error}"), prefix="x_")
    monkeypatch.setattr("tars.dialects.load", lambda _: dialect)
    async with mcp_client("ombre") as client:
        (tool,) = (await client.list_tools()).tools
        assert (tool.name, tool.description, tool.input_schema["required"]) == ("x_link_up", LinkUp.__doc__, ["from"])
        assert not any(word in json.dumps(tool.input_schema) for word in ("anyOf", "$ref", "null"))
        assert all(isinstance(each["type"], str) for each in tool.input_schema["properties"].values())
        assert not home.spaces.exists()
        given = {"from": "a", "parts": [{"name": "p", "tags": None}], "limit": "3", "metadata": {"k": None}}
        call, source = await client.json("x_link_up", **given, mode=None, unknown=1)
        assert call == given | {"parts": [{"name": "p", "tags": []}], "limit": 3, "mode": "one"}
        assert source == "mcp:mcp"
        assert await client.text("x_link_up") == "x_link_up failed: missing key `from`."


LISTING = """
import sys
from tars import dialects
assert all(tool.schema() and tool.description() for name in dialects.NAMES for tool in dialects.load(name).tools)
print(*sorted({"lancedb", "litellm", "numpy", "tars.memory.space"}.intersection(sys.modules)), end="")
"""


def test_listing_any_dialect_imports_no_store_and_no_model():
    listed = subprocess.run([sys.executable, "-c", LISTING], capture_output=True, text=True)
    assert (listed.stdout, listed.stderr) == ("", "")


async def test_a_row_from_another_personas_memory_says_whose_it_is(mcp_client, no_models, tars):
    tars.open("tars").space.memories.remember("The telescope is in the attic")
    tars.open("scribe").tools("test").record(Record("Olek has the telescope", speaker="Bea", scope="session"))
    async with mcp_client("mnemosyne") as mnemosyne, mcp_client("aimemo") as aimemo:
        rows = await mnemosyne.json("mnemosyne_recall", query="telescope")
        assert {(row.get("persona"), row["scope"]) for row in rows} == {(None, "global"), ("scribe", "session")}
        for context, persona in (("", None), ("session", "scribe")):
            found = await aimemo.json("memory_search", query="telescope", context=context)
            assert {each.get("persona") for each in found["entities"]} == {persona}
