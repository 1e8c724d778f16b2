"""The MCP SDK's client, with shorter ways to call a tool."""

import json

from mcp import Client

from tars.server.protocol import mcp_server


class Assistant(Client):
    @classmethod
    def of(cls, tars, dialect=None, persona="tars"):
        return cls(mcp_server(tars, persona, dialect))

    async def text(self, tool, /, **arguments):
        """The text of a call that must succeed."""
        result = await self.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    async def json(self, tool, /, **arguments):
        return json.loads(await self.text(tool, **arguments))
