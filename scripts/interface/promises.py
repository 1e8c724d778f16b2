"""Everything that a caller may rely on, a line each."""

import inspect
from typing import get_args, get_type_hints

from msgspec.structs import fields

import tars
from scripts.interface import parts
from scripts.interface.outputs import outputs
from tars import dialects
from tars.config import Config
from tars.personas import Persona
from tars.recall.hits import Hit
from tars.server import protocol, toolsets
from tars.server.rest.reference import openapi
from tars.tui.actions import ACTIONS

# The attributes that docs/python.md makes public, by the method that returns them.
_MEMORY = "id kind text status date owner due tags scope pinned importance superseded_by"
_HIT = "id type text speaker ref date kind status score episode evidence"
_RELATION = "id subject predicate object weight valid_from valid_to"
RETURNED = {
    "remember": _MEMORY,
    "revise": _MEMORY,
    "memories": _MEMORY,
    "record": "episode turns",
    "recall": "hits context",
    "browse": "entries next_offset",
    "purge": "erased shortened",
    "entity": "name type aliases tags",
    "relate": _RELATION,
    "graph": _RELATION,
    "remind": "id text status due repeat",
    "reflect": "findings changes applied",
}


def promises(folder):
    """Commands are run on a home in `folder`."""
    found = (*commands(), *tools(), *http(), *files(), *slash_commands(), *python(), *outputs(folder))
    return {f"{owner} | {what}" for owner, what in found}


def commands():
    for name, command in parts.commands():
        yield name, "exists"
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for parameter in command.params:
            is_argument = parameter in arguments
            flags = [*parameter.opts, *parameter.secondary_opts]
            for called in [f"argument {arguments.index(parameter) + 1}"] if is_argument else flags:
                yield from ((name, f"{called}: {kind}") for kind in parts.values_of(parameter))
                if parameter.required:
                    yield name, f"requires {called}"


def tools():
    served = {"native": toolsets.native()} | {name: toolsets.of_dialect(dialects.load(name)) for name in dialects.NAMES}
    for name, toolset in served.items():
        for tool in toolset.listing(read_only=False):
            yield from schema(f"tool {name} {tool.name}", tool.input_schema)
            if toolset.reads(tool.name):
                yield f"tool {name} {tool.name}", "serves a read-only client"
    yield "mcp", f"resource {protocol.BRIEFING_RESOURCE.uri}: {protocol.BRIEFING_RESOURCE.mime_type}"
    for argument in protocol.BRIEFING_PROMPT.arguments:
        yield f"prompt {protocol.BRIEFING_PROMPT.name}", f"{'requires ' * bool(argument.required)}{argument.name}"


def schema(owner, shape):
    """Of an input. An object inside it is an owner of its own, so a new optional one may have required fields."""
    yield owner, "exists"
    yield from ((owner, f"requires {name}") for name in shape.get("required", ()))
    for name, field in shape.get("properties", {}).items():
        while "items" in field:
            name, field = f"{name}[]", field["items"]
        for kind in [f'"{each}"' for each in field.get("enum", ())] or [field.get("type", "any")]:
            yield owner, f"{name}: {kind}"
        if "properties" in field:
            yield from schema(f"{owner} {name}", field)


def http():
    for path, methods in parts.routes():
        yield from ((f"route {path}", method) for method in methods or ["exists"])
    document = openapi()
    for path, by_method in document["paths"].items():
        for method, operation in by_method.items():
            owner, given = f"rest {method.upper()} {path}", operation["parameters"]
            properties = {f"{each['in']} {each['name']}": each["schema"] for each in given}
            required = [f"{each['in']} {each['name']}" for each in given if each.get("required")]
            yield from schema(owner, {"properties": properties, "required": required})
            if body := operation.get("requestBody"):
                yield from schema(owner, body["content"]["application/json"]["schema"])
            reply = operation["responses"]["200"]["content"]["application/json"]["schema"]
            yield from ((owner, what) for what in _reply("reply", reply, document["components"]["schemas"]))


def _reply(path, shape, named):
    if "$ref" in shape:
        shape = named[shape["$ref"].rpartition("/")[2]]
    if "type" in shape:
        yield f"{path}: {shape['type']}"
    for each in shape.get("anyOf", ()):
        yield from _reply(path, each, named)
    if "items" in shape:
        yield from _reply(f"{path}[]", shape["items"], named)
    for name, field in shape.get("properties", {}).items():
        yield from _reply(f"{path}.{name}", field, named)


def files():
    for section in fields(Config):
        yield "config.toml", f"[{section.name}]"
    for setting in parts.settings():
        yield from (("config.toml", f"{setting.id}: {kind}") for kind in parts.accepted(setting.type))
    for field in fields(Persona):
        yield from (("persona file", f"{field.name}: {kind}") for kind in parts.accepted(field.type))
        if field.required:
            yield "persona file", f"requires {field.name}"


def slash_commands():
    for action in ACTIONS.values():
        yield f"slash /{action.name}", "exists"
        if action.argument:
            yield f"slash /{action.name}", "takes an argument"


def python():
    for name in tars.__all__:
        yield f"python tars.{name}", "exists"
        if isinstance(error := getattr(tars, name), type) and issubclass(error, Exception):
            yield from ((f"python tars.{name}", f"is a {base.__name__}") for base in error.__mro__[1:-2])
    yield from (("python hit", f"has .{each}") for each in _HIT.split() if each in Hit.__struct_fields__)
    yield from _signature("python tars.open", tars.open)
    for name, method in vars(tars.Session).items():
        if inspect.isfunction(method) and (name in ("__enter__", "__exit__") or not name.startswith("_")):
            owner, hint = f"python Session.{name}", get_type_hints(method).get("return")
            yield from _signature(owner, method)
            for shape in get_args(hint) or [hint]:
                held = {each for base in getattr(shape, "__mro__", ()) for each in inspect.get_annotations(base)}
                yield from ((owner, f"returns .{each}") for each in held & set(RETURNED.get(name, "").split()))


def _signature(owner, function):
    yield owner, "exists"
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(parameters if "__" not in owner else (), 1):
        if each.kind is each.VAR_KEYWORD:
            yield owner, "takes its tool's arguments"
            continue
        yield from ((owner, f"{each.name}: {kind}") for kind in parts.accepted(each.annotation))
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield owner, f"argument {place} is {each.name}"
        yield owner, f"requires {each.name}" if each.default is each.empty else f"{each.name} = {each.default!r}"
