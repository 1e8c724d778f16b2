"""The languages that clients' settings are in. Each can change some values and leave the rest of the text alone."""

import io
import json
import tomllib
from collections.abc import Callable
from typing import Any, NamedTuple

import pyjson5
import ruamel.yaml
import ruamel.yaml.error
import ruamel.yaml.util
import tomlkit

from tars.connect import splicing
from tars.files import check_shape, parse_toml

Data = dict[str, Any]


class Syntax(NamedTuple):
    name: str
    parse: Callable[[str], Any]  # raises a ValueError that says what is wrong
    rewrite: Callable[[str, Data], str]  # the text, changed as little as it takes to hold the data


def _parse_json(text: str) -> Any:
    return json.loads(text) if text.strip() else {}


def _parse_json5(text: str) -> Any:
    try:
        return {} if splicing.is_blank(text) else pyjson5.decode(text)
    except pyjson5.Json5Exception as error:
        raise ValueError(error.message) from error


def _rewrite_json(text: str, data: Data) -> str:
    return splicing.rewrite(text, _parse_json(text), data)


def _rewrite_json5(text: str, data: Data) -> str:
    return splicing.rewrite(text, _parse_json5(text), data)


def _rewrite_toml(text: str, data: Data) -> str:
    document = tomlkit.parse(text)
    _update(document, tomllib.loads(text), data)
    return tomlkit.dumps(document)


def _parse_yaml(text: str) -> Any:
    try:
        data = ruamel.yaml.YAML(typ="safe", pure=True).load(text)
    except ruamel.yaml.error.YAMLError as error:
        # Its own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"near line {mark.line + 1}" if mark else "it has a character that YAML forbids") from error
    return {} if data is None else check_shape(data)


def _rewrite_yaml(text: str, data: Data) -> str:
    yaml, written = ruamel.yaml.YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 10_000
    _, indent, offset = ruamel.yaml.util.load_yaml_guess_indent(text)
    yaml.indent(sequence=indent or 4, offset=offset if indent else 2)
    if (document := yaml.load(text)) is None:  # it has comments at most
        written.write(text and f"{text.rstrip()}\n")
        document = {}
    _update(document, _parse_yaml(text), data)
    yaml.dump(document, written)
    return written.getvalue()


def _update(node: Any, old: Any, new: Any) -> None:
    """Only what differs is assigned, since a value's comments and spelling go with it."""
    is_list = isinstance(new, list)
    before, after = (dict(enumerate(each)) if is_list else each for each in (old, new))
    for key in reversed([key for key in before if key not in after]):
        del node[key]
    for key, value in after.items():
        if key not in before and is_list:
            node.append(value)
        elif isinstance(value, dict | list) and type(before.get(key)) is type(value):
            _update(node[key], before[key], value)
        elif key not in before or before[key] != value:
            node[key] = value


JSON = Syntax("JSON", _parse_json, _rewrite_json)
JSON5 = Syntax("JSON", _parse_json5, _rewrite_json5)  # which takes in JSON with comments
TOML = Syntax("TOML", parse_toml, _rewrite_toml)
YAML = Syntax("YAML", _parse_yaml, _rewrite_yaml)
