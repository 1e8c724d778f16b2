"""docs/reference.md."""

import inspect

from scripts.interface import COMMAND, parts
from tars.config import USER_ONLY
from tars.server import toolsets
from tars.server.rest.reference import openapi
from tars.tui.actions import ACTIONS

OPENING = f"""\
# Reference

[Commands](#commands) · [Settings](#settings) · [TUI actions](#tui-actions) · [MCP tools](#mcp-tools) ·
[Routes](#routes)

`{COMMAND}` writes this page from the code. Later releases only add to what it lists.
"""
COMMANDS = """\
## Commands

Data goes to standard output and messages to standard error. An id may be shortened to a unique prefix. A date is
ISO 8601 or words such as "last Tuesday". `tars --install-completion` sets up completion in bash, zsh or fish.
These options go after a command's name, and are listed only here:
"""
COMMON = ("--persona", "--json", "--global")
_OTHER_ROUTES = {
    "/health": "Whether the server is up. It needs no token.",
    "/health/ready": "Whether the token's persona can be read.",
    "openapi.json": "The REST API's OpenAPI document.",
    "docs": "The same, as a page.",
    "sse": "MCP over SSE.",
    "messages": "Where an SSE client posts.",
}


def reference():
    return "\n".join([OPENING, *_commands(), *_settings(), *_actions(), *_tools(), *_routes()])


def _table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def _commands():
    every = dict(parts.commands())
    yield COMMANDS
    yield _table(("Option", "Does"), [_row(each) for each in every["tars stats"].params])
    for name, command in every.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        common = [f"[{each.opts[-1]}]" for each in command.params if each.opts[0] in COMMON]
        usage = [_name(each) if each.required else f"[{_name(each)}]" for each in arguments]
        yield f"### {name}\n"
        if command.params:
            yield f"    {' '.join([name, *usage, *common]).replace('[-p]', '[-p NAME]')}\n"
        yield f"{' '.join((command.help or '').split())}\n"
        if rows := [_row(each) for each in command.params if each.help and each.opts[0] not in COMMON]:
            yield _table(("Takes", "Meaning"), rows)


def _name(parameter):
    return (parameter.metavar or parameter.name.upper()).strip("[]")


def _row(parameter):
    if parameter.param_type_name == "argument":
        return f"`{_name(parameter)}`", parameter.help
    flags = ", ".join([*parameter.opts, *parameter.secondary_opts])
    if parameter.is_flag:
        return f"`{flags}`", parameter.help
    choices = "|".join(kind.strip('"') for kind in parts.values_of(parameter) if kind.startswith('"'))
    usual = f" Default: `{parameter.default}`." if parameter.default else " Required." * parameter.required
    return f"`{flags} {choices or _name(parameter)}`", parameter.help + usual


def _settings():
    yield "## Settings\n\nIn [`config.toml`](settings.md#settings). A project's file may not set those marked †.\n"
    rows = []
    for each in parts.settings():
        usual = repr(each.default).replace("'", '"').replace("True", "true").replace("False", "false")
        rows.append((f"`{each.id}`{' †' * (each.key in USER_ONLY.get(each.section, ()))}", f"`{usual}`", each.help))
    yield _table(("Setting", "Default", "Meaning"), rows)


def _actions():
    yield "## TUI actions\n\nEach is in the palette too. [Keys can be changed](settings.md#keys).\n"
    rows = [(each.topic, f"`{each.usage}`", each.key_name, each.help) for each in ACTIONS.values()]
    yield _table(("Topic", "Command", "Key", "Does"), rows)


def _tools():
    yield "## MCP tools\n\nRequired arguments are in bold. [MCP](mcp.md) has the rules that they share.\n"
    toolset = toolsets.native()
    for tool in toolset.listing(read_only=False):
        yield f"### {tool.name}\n\n{inspect.cleandoc(tool.description)}{' Read-only.' * toolset.reads(tool.name)}\n"
        rows = []
        for name, field in tool.input_schema["properties"].items():
            shown = f"**`{name}`**" if name in tool.input_schema.get("required", ()) else f"`{name}`"
            choices = ", ".join(map(str, field.get("enum", ())))
            rows.append((shown, field["type"], ": ".join(filter(None, (field.get("description"), choices)))))
        yield _table(("Argument", "Type", "Meaning"), rows)


def _routes():
    yield "## Routes\n\n[The HTTP server](http.md) covers tokens. `/api/v2` is [Cortex's API](switching/cortex.md).\n"
    described, rows = openapi()["paths"], []
    for path, methods in parts.routes():
        for method in methods or [""]:
            other = _OTHER_ROUTES.get(path) or _OTHER_ROUTES.get(path.rpartition("/")[2], "MCP over Streamable HTTP.")
            about = described[path][method.lower()]["summary"] if path in described else other
            rows.append((f"`{f'{method} {path}'.strip()}`", about))
    yield _table(("Route", "Does"), rows)
