import json
import os
import re
import signal
import subprocess
import sys

from mcp import Client, StdioServerParameters

from tars.server.framing import LARGEST_LINE
from tars.tools.specs import TOOLS


def server(*arguments):
    return StdioServerParameters(command=sys.executable, args=["-m", "tars", "mcp", *arguments], env=dict(os.environ))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


def first_id(reply):
    return re.search(r"\[([0-9a-f]{8})\]", reply)[1]


async def test_a_real_client_runs_the_usual_round(open_tars):
    async with Client(server("-p", "coder")) as client:
        assert "Nothing is remembered yet" in await call(client, "briefing")
        id = first_id(await call(client, "remember", text="The build needs Node 22", tags=["ci"], scope="web"))
        assert first_id(await call(client, "recall", query="Node", limit=3)) == id
        assert "tags: ci" in await call(client, "read", id=id)
        episode = first_id(await call(client, "record", text="I prefer tabs", speaker="user", episode="pairing"))
        assert (
            first_id(await call(client, "record", text="Noted", speaker="assistant", episode="pairing", close=True))
            == episode
        )
        await call(client, "forget", id=id)
        assert "Node 22" not in await call(client, "recall", query="Node")
    companion = open_tars().open("coder")
    companion.settle()
    (memory,) = companion.space.memories.recent()
    assert (memory.text, companion.space.find(id).source.startswith("mcp")) == ("The user prefers tabs.", True)


async def test_schemas_are_flat_and_small_and_bad_calls_say_why(no_models):
    async with Client(server()) as client:
        listed = await client.list_tools()
        assert len(listed.model_dump_json(by_alias=True, exclude_none=True)) < 8000
        names = "briefing recall read browse remember record revise forget relate graph remind reflect"
        assert [tool.name for tool in listed.tools] == names.split()
        for tool in listed.tools:
            assert not re.search(r"anyOf|oneOf|\$ref|null", json.dumps(tool.input_schema))
            assert all(isinstance(each["type"], str) for each in tool.input_schema["properties"].values())
        hints = {tool.name: tool.annotations for tool in listed.tools}
        assert (
            hints["recall"].read_only_hint,
            hints["forget"].destructive_hint,
            hints["remember"].destructive_hint,
        ) == (True, True, False)
        for tool, arguments, cause in [
            ("recall", {"query": "x", "limt": 3}, "unknown key `limt`"),
            ("recall", {}, "missing key `query`"),
            ("recall", {"query": "x", "limit": 0}, "limit"),
            ("remember", {"text": " "}, "empty"),
            ("read", {"id": "ffff"}, "has the id 'ffff'"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert (result.is_error, cause in result.content[0].text) == (True, True), result
        await call(client, "remember", text="Ines keeps bees", date=None)
        reply = await call(client, "recall", query="bees")
        assert "Ines keeps bees" in reply
        assert "Note: Searched by keyword only" in reply
        await call(client, "remind", text="Water the ferns")
        briefing = await call(client, "briefing")
        assert "Water the ferns" in briefing
        (resource,) = (await client.list_resources()).resources
        assert (await client.read_resource(resource.uri)).contents[0].text == briefing
        (prompt,) = (await client.list_prompts()).prompts
        assert (await client.get_prompt(prompt.name)).messages[0].content.text == briefing


NOISY = """
import os
from tars.cli import main
from tars.tools.toolbox import Toolbox
run = Toolbox.run
Toolbox.run = lambda *arguments: os.write(1, b"a native warning\\n") and (os.read(0, 1) or run(*arguments))
main()
"""


def test_only_json_rpc_reaches_standard_output(no_models):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", NOISY, "mcp"], text=True, **pipes) as process:

        def send(method, params, **id):
            print(
                json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **id}), file=process.stdin, flush=True
            )
            return json.loads(process.stdout.readline()) if id else None

        assert send("initialize", hello, id=0)["result"]["serverInfo"]["name"] == "tars"
        send("notifications/initialized", {})
        for name, tool in TOOLS.items():
            required = tool.__struct_fields__[: len(tool.__struct_fields__) - len(tool.__struct_defaults__)]
            assert send("tools/call", {"name": name, "arguments": dict.fromkeys(required, "x")}, id=name)["id"] == name
        longest = '{"method": "ping", "params": {"x": "%s"}, "jsonrpc": "2.0", "id": 7}'
        longest %= "x" * (LARGEST_LINE - len(longest % ""))
        print(longest, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["result"] == {}
        for line, id, code in [
            ("{oops", None, -32700),
            ("\n[]", None, -32600),
            ('{"jsonrpc": "2.0", "id": 5, "method": 3}', 5, -32600),
            (f" {longest}", 7, -32600),
        ]:
            print(line, file=process.stdin, flush=True)
            refused = json.loads(process.stdout.readline())
            assert (refused["id"], refused["error"]["code"]) == (id, code)
        assert send("ping", {}, id=8)["result"] == {}
        rest, errors = process.communicate()
    assert (rest, process.returncode, errors.count("a native warning")) == ("", 0, len(TOOLS))


def test_ctrl_c_ends_it_while_its_input_is_open(no_models):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "tars", "mcp"], text=True, **pipes) as process:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=process.stdin, flush=True)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (-signal.SIGINT, "")
