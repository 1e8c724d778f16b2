"""A whole persona as one JSON document. A record is a line, so that two exports can be compared with diff."""

import re
from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import asdict

from tars.importers.persona import FORMAT, SCHEMA, VERSION, Export

# JSON allows these bare, but they are taken out of whatever is printed.
_CONTROLS = re.compile(r"[\x7f-\x9f\ufeff]")


def export_persona(export: Export) -> str:
    head = {"format": FORMAT, "version": VERSION, "schema": SCHEMA, "name": export.name, "settings": export.settings}
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", _laid_out(head | asdict(export.snapshot))) + "\n"


def _laid_out(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + _lines(f'"{key}": {_laid_out(each)}' for key, each in value.items()) + "}"
    if isinstance(value, list) and value:
        return "[" + _lines(map(_encoded, value)) + "]"
    return _encoded(value)


def _lines(rows: Iterable[str]) -> str:
    return "\n" + ",\n".join(rows) + "\n"


def _encoded(value: object) -> str:
    return msgspec.json.encode(value).decode()
