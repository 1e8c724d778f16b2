"""The intake that all text goes through, for a whole record from a store."""

import textwrap
from collections.abc import Iterator
from datetime import datetime
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from tars.dates import with_zone
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_LABEL, MAX_MEMORY, MAX_TURN, accept, accept_label, mask_secrets
from tars.memory.records import Record
from tars.text import one_line, passages, printable

R = TypeVar("R", bound=Record)

_SHARES = ("importance", "confidence", "valence", "arousal", "weight")
_LABELS = ("title", "name", "type", "scope", "speaker", "owner", "mood", "room", "subject", "predicate", "object")


def pieces(text: str, limit: int = MAX_MEMORY) -> list[str]:
    """The text as it is stored: whole, or in several parts if it is over the limit."""
    text = mask_secrets(printable(text))  # first, so that no cut falls within a secret
    parts = [""]
    for passage in passages(text, limit):
        for line in textwrap.wrap(passage, limit) if len(passage) > limit else [passage]:
            if len(parts[-1]) + len(line) + 2 > limit and parts[-1]:
                parts.append("")
            parts[-1] += f"\n\n{line}" if parts[-1] else line
    return [accept(part, "It", limit) for part in parts]


def turn_pieces(turn: NewTurn) -> Iterator[NewTurn]:
    for number, text in enumerate(pieces(turn.text, MAX_TURN), 1):
        ref = turn.ref if number == 1 else f"{turn.ref}#{number}"
        yield replace(turn, text=text, speaker=label(turn.speaker), ref=ref and printable(ref))


def cleaned(record: R, source: str) -> R:
    """In every field but its text."""
    fields = {name: _field(name, value) for name, value in asdict(record).items() if value and name != "text"}
    if getattr(record, "source", None) == "":
        fields["source"] = source
    return replace(record, **fields)


def label(text: str) -> str:
    return accept_label(one_line(mask_secrets(printable(text)))[:MAX_LABEL], "A name")


def _field(name: str, value: Any) -> Any:
    if name in _SHARES:
        return min(value, 1.0) if value > 0 else 0.0
    if name in _LABELS:
        return label(value)
    if name in ("tags", "aliases"):
        return tuple(dict.fromkeys(filter(None, map(label, value))))
    if name == "ref":
        return printable(value)
    return with_zone(value) if isinstance(value, datetime) else _masked(value)


def _masked(value: Any, key: str = "") -> Any:
    match value:
        case str():
            # With its key, which may be what says that it is a secret.
            said = f"{key}: "
            return mask_secrets(said + printable(value)).removeprefix(said)
        case dict():
            return {(name := mask_secrets(printable(str(each)))): _masked(value[each], name) for each in value}
        case list():
            return [_masked(each, key) for each in value]
    return value
