"""What a dialect is made of. Listing its tools opens no store, so a dialect imports what is heavy inside `run`."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import msgspec

from tars.errors import InputError
from tars.files import explain
from tars.text import printable

if TYPE_CHECKING:
    from tars.app.companion import Companion
    from tars.app.tars import Tars
    from tars.memory.space import Space
    from tars.tools.toolbox import Toolbox


class Answer(NamedTuple):
    text: str
    is_error: bool = False

    @classmethod
    def json(cls, value: object, *, is_error: bool = False) -> Self:
        return cls(msgspec.json.encode(value).decode(), is_error)


@dataclass(frozen=True)
class Context:
    """One client's way into one persona."""

    tars: "Tars"
    companion: "Companion"
    tools: "Toolbox"
    is_owner: bool = False  # it came over stdio or with the owner's token, and so may have their files read

    @classmethod
    def open(cls, tars: "Tars", persona: str, source: str, *, read_only: bool = False, is_owner: bool = False) -> Self:
        """Opens the store if need be, which blocks."""
        companion = tars.open(persona)
        companion.start_working()
        return cls(tars, companion, companion.tools(source, read_only=read_only), is_owner)

    @property
    def space(self) -> "Space":
        return self.companion.space

    @property
    def source(self) -> str:
        """The client, to be recorded as the writer of what it stores."""
        return self.tools.source

    @property
    def read_only(self) -> bool:
        """Such a client leaves no trace, not even a use count."""
        return self.tools.read_only


class Tool(msgspec.Struct, rename=lambda field: field.removesuffix("_")):
    """A subclass is a tool: its docstring and its fields are what a client sees. The field `from_` is `from`."""

    EFFECT: ClassVar[Literal["reads", "adds", "removes"]]
    NAMES: ClassVar[tuple[str, ...]] = ()  # by default, the class's name in snake case

    def run(self, context: Context) -> Answer:
        """Called on a worker thread. A TarsError is answered as the dialect words a failure."""
        raise NotImplementedError

    @classmethod
    def description(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    @classmethod
    def schema(cls) -> dict[str, Any]:
        """With one plain type for each argument: many clients cannot read unions or references."""
        (own,), structs = msgspec.json.schema_components([cls], ref_template="{name}")
        return _flat(own, structs)

    @classmethod
    def parse(cls, arguments: Mapping[str, Any]) -> Self:
        """As lenient as those systems are: unknown arguments are ignored, null is not given, and "3" is a number."""
        try:
            return msgspec.convert(_given(arguments), cls, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"{explain(error)}.") from error


@dataclass(frozen=True)
class Dialect:
    name: str
    instructions: str
    tools: Sequence[type[Tool]]
    failure: Callable[[str, str], Answer]  # given the tool's name as it was called, and the error's message
    prefix: str = ""  # of every tool's name

    @cached_property
    def by_name(self) -> dict[str, type[Tool]]:
        return {self.prefix + name: tool for tool in self.tools for name in tool.NAMES or [_snake(tool.__name__)]}


def _snake(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def _flat(schema: dict[str, Any], structs: dict[str, Any]) -> dict[str, Any]:
    """A union is shown as its first member, though any is accepted."""
    flat = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf", "title") and value is not None}
    if "$ref" in schema:
        struct = _flat(structs[schema["$ref"]], structs)
        struct.pop("description", None)
        return struct | flat
    if "anyOf" in schema:
        return _flat(next(each for each in schema["anyOf"] if each.get("type") != "null"), structs) | flat
    if "properties" in flat:
        flat["properties"] = {name: _flat(each, structs) for name, each in flat["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(flat.get(key), dict):
            flat[key] = _flat(flat[key], structs)
    if "enum" in flat:
        flat.setdefault("type", "string" if isinstance(flat["enum"][0], str) else "integer")
    return flat


def _given(value: object) -> object:
    """Nulls are dropped from the arguments and from objects in a list. Metadata and the like keep theirs."""
    if isinstance(value, Mapping):
        return {
            key: each if isinstance(each, Mapping) else _given(each) for key, each in value.items() if each is not None
        }
    if isinstance(value, list):
        return [_given(each) for each in value]
    return printable(value) if isinstance(value, str) else value
