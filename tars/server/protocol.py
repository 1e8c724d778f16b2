"""One persona's tools as an MCP server, with its briefing also as a resource and a prompt."""

from typing import Any

import anyio.to_thread
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from tars import __version__, dialects
from tars.app.clients import Guestbook
from tars.app.tars import Tars
from tars.dialects.base import Context, Dialect
from tars.errors import TarsError
from tars.server.visits import Visits
from tars.tools.specs import TOOLS, Call, parse_call, schema

INSTRUCTIONS = (
    "The user's long-term memory: their chats, meetings and notes. Start with briefing. Use recall before answering "
    "about their life, work or past decisions, and remember for what they would want kept."
)
_ABOUT_BRIEFING = "Where we left off: the user's profile, recent episodes, open actions and due reminders."
BRIEFING_RESOURCE = types.Resource(
    name="briefing", uri="tars://briefing", description=_ABOUT_BRIEFING, mime_type="text/plain"
)
BRIEFING_PROMPT = types.Prompt(
    name="briefing",
    description=_ABOUT_BRIEFING,
    arguments=[types.PromptArgument(name="scope", description="A named part of the memory, such as a project")],
)


def mcp_server(tars: Tars, persona: str, dialect: str | None = None) -> Server[Any]:
    return _dialect_server(tars, persona, dialects.load(dialect)) if dialect else _native_server(tars, persona)


def _dialect_server(tars: Tars, persona: str, dialect: Dialect) -> Server[Any]:
    async def list_tools(_context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=tool.description(),
                    input_schema=tool.schema(),
                    annotations=_hints(tool.EFFECT),
                )
                for name, tool in dialect.by_name.items()
            ]
        )

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in dialect.by_name:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name!r}.")
        try:
            call = dialect.by_name[params.name].parse(params.arguments or {})
            answer = await anyio.to_thread.run_sync(lambda: call.run(Context.open(tars, persona, _client(context))))
        except TarsError as error:
            answer = dialect.failure(params.name, error)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=answer.text)], is_error=answer.is_error
        )

    return Server(
        "tars", version=__version__, instructions=dialect.instructions, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _native_server(tars: Tars, persona: str) -> Server[Any]:
    """The low-level server, since the high-level one ignores unknown arguments and writes unions into schemas."""

    async def list_tools(_context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(name, tool) for name, tool in TOOLS.items()])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            call = parse_call(params.name, params.arguments or {})
            text, failed = await anyio.to_thread.run_sync(run, call, _client(context)), False
        except TarsError as error:
            text, failed = str(error), True
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    def run(call: Call, client: str) -> str:
        # Opened at the first call, so that the handshake waits for no store and no model.
        companion = tars.open(persona)
        companion.start_working()
        return companion.tools(client).run(call)

    async def briefing(context: ServerRequestContext[Any], scope: str | None = None) -> str:
        try:
            return await anyio.to_thread.run_sync(run, parse_call("briefing", {"scope": scope}), _client(context))
        except TarsError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from error

    async def list_resources(_context: ServerRequestContext[Any], _params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[BRIEFING_RESOURCE])

    async def list_templates(_context: ServerRequestContext[Any], _params: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(
        context: ServerRequestContext[Any], params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if params.uri != BRIEFING_RESOURCE.uri:
            raise MCPError(
                types.INVALID_PARAMS, f"The only resource is {BRIEFING_RESOURCE.uri}: the read tool has the rest."
            )
        content = types.TextResourceContents(uri=params.uri, mime_type="text/plain", text=await briefing(context))
        return types.ReadResourceResult(contents=[content])

    async def list_prompts(_context: ServerRequestContext[Any], _params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[BRIEFING_PROMPT])

    async def get_prompt(
        context: ServerRequestContext[Any], params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        if params.name != BRIEFING_PROMPT.name:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {BRIEFING_PROMPT.name}.")
        content = types.TextContent(type="text", text=await briefing(context, (params.arguments or {}).get("scope")))
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    server: Server[Any] = Server(
        "tars",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=list_templates,
        on_read_resource=read_resource,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )
    server.middleware.append(Visits(Guestbook(tars.home, persona)))
    return server


async def serve_stdio(tars: Tars, persona: str, dialect: str | None = None) -> None:
    server = mcp_server(tars, persona, dialect)
    # While this is open, the SDK points descriptor 1 at standard error, so no library can print into the protocol.
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _describe(name: str, tool: type[Call]) -> types.Tool:
    return types.Tool(name=name, description=tool.__doc__, input_schema=schema(tool), annotations=_hints(tool.EFFECT))


def _hints(effect: str) -> types.ToolAnnotations:
    if effect == "reads":
        return types.ToolAnnotations(read_only_hint=True)
    return types.ToolAnnotations(destructive_hint=effect == "removes")


def _client(context: ServerRequestContext[Any]) -> str:
    introduced = context.session.client_params
    return f"mcp:{introduced.client_info.name[:60]}" if introduced else "mcp"
