"""Changing values in JSON5 text that is known to parse. Its parsers do not say where a value is, so this finds out."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyjson5

_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n\u2028\u2029]*|/\*.*?\*/|\ufeff)
    | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | [^\s\ufeff{}\[\],:/]+ | \S""",
    re.VERBOSE | re.DOTALL,
)
_INDENT = re.compile(r"^[ \t]+(?=[\"'\w])", re.MULTILINE)


class _Member(NamedTuple):
    key: str
    start: int  # of its value
    end: int


def is_blank(text: str) -> bool:
    return next(_tokens(text, 0), None) is None


def rewrite(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """`old` is what the text holds. None of its top-level keys may be missing from `new`."""
    if is_blank(text):
        text = f"{text.rstrip()}\n{{}}\n".lstrip()
    step = found[0] if (found := _INDENT.search(text)) else "  "
    return _rewrite_object(text, next(_tokens(text, 0)).start(), old, new, step, 1)


def _rewrite_object(text: str, opening: int, old: dict[str, Any], new: dict[str, Any], step: str, depth: int) -> str:
    margin = "\n" + step * depth
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        members, closing = _members(text, opening)
        written = json.dumps(value, indent=step, ensure_ascii=False).replace("\n", margin)
        # Of a key that is given twice, the last counts.
        if not (member := {each.key: each for each in members}.get(key)):
            text = _append(text, members, closing, f"{margin}{json.dumps(key)}: {written}", step * (depth - 1))
        elif isinstance(value, dict) and isinstance(old[key], dict) and old[key].keys() <= value.keys():
            text = _rewrite_object(text, member.start, old[key], value, step, depth + 1)
        else:
            text = text[: member.start] + written + text[member.end :]
    return text


def _append(text: str, members: list[_Member], closing: int, addition: str, indent: str) -> str:
    head = text[:closing].rstrip()
    if members and next(_tokens(text, end := members[-1].end))[0] != ",":
        head = f"{head[:end]},{head[end:]}"
    return f"{head}{addition}\n{indent}{text[closing:]}"


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """Those of the object that opens there, and where it closes."""
    tokens, members = _tokens(text, opening + 1), []
    while (key := next(tokens))[0] != "}":
        if key[0] != ",":
            _colon, first = next(tokens), next(tokens)
            last, depth = first, int(first[0] in ("{", "["))
            while depth:
                last = next(tokens)
                depth += (last[0] in ("{", "[")) - (last[0] in ("}", "]"))
            members.append(_Member(next(iter(pyjson5.decode(f"{{{key[0]}: 0}}"))), first.start(), last.end()))
    return members, key.start()


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text, start) if not token["comment"])
