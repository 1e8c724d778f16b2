"""The parts of the interface, read from the running code for both the promises and the reference."""

import tempfile
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import typer

from tars.app.schema import read_settings
from tars.app.tars import Tars
from tars.cli.commands import app
from tars.home import Home
from tars.server.routes import application


def commands(command=None, name="tars"):
    command = command or typer.main.get_command(app)
    yield name, command
    for each, below in getattr(command, "commands", {}).items():
        yield from commands(below, f"{name} {each}")


def settings():
    with tempfile.TemporaryDirectory() as folder, Tars(Home(Path(folder))) as tars:
        return read_settings(tars)


def routes():
    """Each address with its methods. MCP's take whichever their transport does."""

    def below(routes, prefix=""):
        for route in routes:
            if hasattr(route, "routes"):
                yield from below(route.routes, prefix + route.path)
            else:
                yield prefix + route.path_format, sorted((route.methods or set()) - {"HEAD"})

    with tempfile.TemporaryDirectory() as folder, Tars(Home(Path(folder))) as tars:
        return list(below(application(tars, "token").routes))


def accepted(annotation):
    """Each kind of value that a type allows, apart, so that a wider type only adds to them."""
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return accepted(inner[0])
    if origin in (Union, UnionType):
        return [kind for each in inner for kind in accepted(each)]
    if origin is Literal:
        return [f'"{value}"' for value in inner]
    if origin:
        return [f"{origin.__name__} of {kind}" for kind in accepted(inner[0])]
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return [f'"{member.value}"' for member in annotation]
    if annotation in (None, type(None)):
        return ["None"]
    return [getattr(annotation, "__name__", None) or annotation.__forward_arg__]


def values_of(parameter):
    return [kind for kind in accepted(parameter.type_descriptor.annotation) if kind != "None"]
