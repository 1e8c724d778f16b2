"""One persona's tools as an MCP server. With TARS's own tools, its briefing is also a resource and a prompt."""

from contextlib import closing
from functools import cache
from typing import Any

import anyio.to_thread
from mcp import types
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from tars import __version__, dialects, hurry
from tars.app.clients import Guestbook
from tars.app.tars import Tars
from tars.dialects.base import Answer, Context
from tars.errors import InputError, TarsError
from tars.server import toolsets
from tars.server.complaints import abridged
from tars.server.toolsets import Toolset
from tars.server.visits import Request, Visits, client_name, is_owner, is_read_only

Page = types.PaginatedRequestParams | None

_ABOUT_BRIEFING = "Where we left off: the user's profile, recent episodes, open actions and due reminders."
BRIEFING_RESOURCE = types.Resource(
    name="briefing", uri="tars://briefing", description=_ABOUT_BRIEFING, mime_type="text/plain"
)
BRIEFING_PROMPT = types.Prompt(
    name="briefing",
    description=_ABOUT_BRIEFING,
    arguments=[types.PromptArgument(name="scope", description="A named part of the memory, such as a project")],
)


def mcp_server(tars: Tars, persona: str, dialect: str | None = None, *, read_only: bool = False) -> Server[Any]:
    """The low-level server, since the high-level one ignores unknown arguments and writes unions into schemas."""
    toolset = toolsets.of_dialect(dialects.load(dialect)) if dialect else toolsets.native()
    tools = _Tools(tars, persona, toolset, read_only)
    server: Server[Any] = Server(
        "tars",
        version=__version__,
        instructions=toolset.instructions,
        on_list_tools=tools.list,
        on_call_tool=tools.call,
        **({} if dialect else _briefing_handlers(tools)),
    )
    guestbook = tars.on_close.enter_context(closing(Guestbook(tars.home, persona)))
    server.middleware.append(Visits(guestbook, toolset.effects))
    return server


class _Tools:
    def __init__(self, tars: Tars, persona: str, toolset: Toolset, read_only: bool) -> None:
        self._tars = tars
        self._persona = persona
        self._toolset = toolset
        self._read_only = read_only
        self._listing = cache(toolset.listing)  # over HTTP the SDK asks for it again with every call

    async def list(self, request: Request, page: Page) -> types.ListToolsResult:
        _check_is_first(page)
        return types.ListToolsResult(tools=self._listing(read_only=self._read_only or is_read_only(request)))

    async def call(self, request: Request, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text, is_error = await self.answer(request, params.name, params.arguments or {})
        except TarsError as error:
            text, is_error = self._toolset.failure(params.name, abridged(error))
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=is_error)

    async def answer(self, request: Request, name: str, arguments: dict[str, Any]) -> Answer:
        work, reads = self._toolset.parse(name, arguments), self._toolset.reads(name)
        read_only = self._read_only or is_read_only(request)
        if read_only and not reads:
            raise InputError(f"This client is read-only, so it cannot run {name}: `tars connect` can change that.")
        source = f"mcp:{client_name(request)}".removesuffix(":")
        with hurry.within(self._tars.patience if reads else None):
            # Opened at the first call, so that the handshake waits for no store and no model.
            return await anyio.to_thread.run_sync(
                lambda: work(
                    Context.open(self._tars, self._persona, source, read_only=read_only, is_owner=is_owner(request))
                )
            )


def _check_is_first(page: Page) -> None:
    if page and page.cursor:
        raise MCPError(types.INVALID_PARAMS, "Every list has one page: ask with no cursor.")


def _briefing_handlers(tools: _Tools) -> dict[str, Any]:
    async def briefing(request: Request, scope: str | None = None) -> str:
        try:
            return (await tools.answer(request, "briefing", {"scope": scope})).text
        except TarsError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from error

    async def list_resources(_request: Request, page: Page) -> types.ListResourcesResult:
        _check_is_first(page)
        return types.ListResourcesResult(resources=[BRIEFING_RESOURCE])

    async def list_templates(_request: Request, page: Page) -> types.ListResourceTemplatesResult:
        _check_is_first(page)
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(request: Request, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        if params.uri != BRIEFING_RESOURCE.uri:
            raise MCPError(
                types.INVALID_PARAMS, f"The only resource is {BRIEFING_RESOURCE.uri}: the read tool has the rest."
            )
        content = types.TextResourceContents(uri=params.uri, mime_type="text/plain", text=await briefing(request))
        return types.ReadResourceResult(contents=[content])

    async def list_prompts(_request: Request, page: Page) -> types.ListPromptsResult:
        _check_is_first(page)
        return types.ListPromptsResult(prompts=[BRIEFING_PROMPT])

    async def get_prompt(request: Request, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != BRIEFING_PROMPT.name:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {BRIEFING_PROMPT.name}.")
        content = types.TextContent(type="text", text=await briefing(request, (params.arguments or {}).get("scope")))
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    return {
        "on_list_resources": list_resources,
        "on_list_resource_templates": list_templates,
        "on_read_resource": read_resource,
        "on_list_prompts": list_prompts,
        "on_get_prompt": get_prompt,
    }
