"""TARS's own tools and a dialect's, in the one shape that the protocol serves."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from mcp import types
from mcp.shared.exceptions import MCPError

from tars.dialects.base import Answer, Context, Dialect
from tars.tools import specs

INSTRUCTIONS = (
    "The user's long-term memory: their chats, meetings and notes. Start with briefing. Use recall before answering "
    "about their life, work or past decisions, and remember for what they would want kept."
)

Work = Callable[[Context], Answer]


class Toolset(NamedTuple):
    instructions: str
    effects: Mapping[str, str]  # of each tool, by its name
    describe: Callable[[str], tuple[str | None, dict[str, Any]]]  # a tool's description and schema
    parse: Callable[[str, Mapping[str, Any]], Work]
    failure: Callable[[str, str], Answer]

    def listing(self, *, read_only: bool) -> list[types.Tool]:
        return [self._tool(name) for name in self.effects if self.reads(name) or not read_only]

    def reads(self, name: str) -> bool:
        return self.effects.get(name) == "reads"

    def _tool(self, name: str) -> types.Tool:
        description, schema = self.describe(name)
        if self.reads(name):
            hints = types.ToolAnnotations(read_only_hint=True)
        else:
            hints = types.ToolAnnotations(destructive_hint=self.effects[name] == "removes")
        return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


def native() -> Toolset:
    def parse(name: str, arguments: Mapping[str, Any]) -> Work:
        _check_is_tool(name, specs.TOOLS)
        call = specs.parse_call(name, arguments)
        return lambda context: Answer(context.tools.run(call))

    return Toolset(
        INSTRUCTIONS,
        {name: tool.EFFECT for name, tool in specs.TOOLS.items()},
        lambda name: (specs.TOOLS[name].__doc__, specs.schema(specs.TOOLS[name])),
        parse,
        lambda _, message: Answer(message, is_error=True),
    )


def of_dialect(dialect: Dialect) -> Toolset:
    tools = dialect.by_name

    def parse(name: str, arguments: Mapping[str, Any]) -> Work:
        _check_is_tool(name, tools)
        return tools[name].parse(arguments).run

    return Toolset(
        dialect.instructions,
        {name: tool.EFFECT for name, tool in tools.items()},
        lambda name: (tools[name].description(), tools[name].schema()),
        parse,
        dialect.failure,
    )


def _check_is_tool(name: str, tools: Collection[str]) -> None:
    """The specification makes this an error of the protocol, and a bad argument one of the tool."""
    if name not in tools:
        raise MCPError(types.INVALID_PARAMS, f"There is no tool {name[:100]!r}: choose from {', '.join(tools)}.")
