"""Looking a memory over: for junk that does not belong in it, and for what has been on its mind."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from tars.errors import InputError
from tars.memory.intake import MASK, mask_secrets
from tars.memory.records import INNER_KINDS, ORDINARY_KINDS, Memory
from tars.memory.space import Space
from tars.recall.terms import fold
from tars.text import plural
from tars.tools.lines import any_line
from tars.tools.reflecting import SOURCE, Finding, Proposal, about

LOOKED_AT = 5
FADING = 0.25

_TRACE = re.compile(
    r"""Traceback\ \(most\ recent\ call\ last\) | File\ "[^"\n]{1,300}",\ line\ \d+ | Exception\ in\ thread\ "
    | \bat\ [\w$.<>]{1,200}\ ?\([^()\s]{1,300}:\d+(?::\d+)?\) | \bgoroutine\ \d+\ \[ | \bpanicked\ at\ | npm\ ERR!
    | ^\[?\d{4}-\d\d-\d\d[T\ ][\d:.,Z]{5,20}\]?\ +\[?(?:ERROR|WARN|INFO|DEBUG|FATAL)""",
    re.VERBOSE | re.MULTILINE,
)
_SMALL_TALK = re.compile(
    r"(?:ok|okay|k|yes|yeah|yep|no|nope|sure|thanks|thank you|thx|hi|hello|hey|bye|lol|(?:ha)+|hm+|um+|cool|nice|great"
    r"|got it|sounds good|done|test|testing|asdf|todo|null|none|undefined"
    r"|好的|好|嗯|哈|谢谢|收到|你好|再见|测试| ){0,20}"
)


class Junk(NamedTuple):
    memory: Memory  # with any secret masked
    fault: str

    @property
    def id(self) -> str:
        return self.memory.id


def junk_among(memories: Iterable[Memory]) -> list[Junk]:
    faults = ((memory, _fault(memory)) for memory in memories if memory.status == "active")
    return [Junk(replace(memory, text=mask_secrets(memory.text)), fault) for memory, fault in faults if fault]


def put_away(space: Space, junk: Junk, *, source: str = SOURCE, batch: str = "") -> Memory:
    archived = replace(_masked(space, junk), status="archived")
    return space.history.change(archived, f"archived as {junk.fault}", source=source, batch=batch)


def vouch_for(space: Space, junk: Junk, *, source: str) -> Memory:
    """It stays, with any secret masked, and no audit lists it again."""
    return space.history.change(replace(_masked(space, junk), edited=True), "vouched for", source=source)


def audit(space: Space) -> list[Proposal]:
    """Junk is archived, never deleted. The doubtful pairs are listed, and left for the user to judge."""
    doubts = [Proposal(Finding("review", doubt.id, any_line(space, doubt))) for doubt in space.truth.doubts()]
    return [_putting_away(space, junk) for junk in junk_among(space.memories.recent())] + doubts


def introspect(space: Space) -> list[Proposal]:
    """It only looks."""
    memories = space.memories
    current = memories.recent(kinds=ORDINARY_KINDS)
    strengths = space.strength.of(current)
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in space.census.kinds().items())
    recurring = sorted((each for each in current if each.confirmations), key=lambda each: -each.confirmations)
    fading = sorted((each for each in current if strengths[each.id] < FADING), key=lambda each: -each.importance)
    groups = {
        "lately": [(each, "new") for each in current],
        "recurs": [(each, f"came up {plural(each.confirmations + 1, 'time')}") for each in recurring],
        "unresolved": [(each, "still open") for each in current if each.kind in ("question", "blocker")],
        "fading": [(each, "confirm or pin it to keep it fresh") for each in fading],
        "inner life": [
            (each, "out of ordinary recall") for each in memories.recent(kinds=INNER_KINDS, limit=LOOKED_AT)
        ],
    }
    findings = [about(step, memory, why) for step, found in groups.items() for memory, why in found[:LOOKED_AT]]
    return [Proposal(finding) for finding in (Finding("holds", None, kinds or "nothing yet"), *findings)]


def _fault(memory: Memory) -> str | None:
    if mask_secrets(memory.text) != memory.text:
        return "secret"
    if memory.pinned or memory.edited:  # the user has vouched for it
        return None
    if MASK in memory.text and memory.kind == "fact":
        return "secret"
    if _TRACE.search(memory.text) and memory.kind not in ("lesson", "blocker"):
        return "stack trace"
    words = " ".join(re.findall(r"\w+", fold(memory.text)))
    return "noise" if len(words) < 40 and _SMALL_TALK.fullmatch(words) else None


def _masked(space: Space, junk: Junk) -> Memory:
    memory = space.memories.require(junk.id)
    if memory.status != "active":
        raise InputError(f"{junk.id} is {memory.status} by now, and needs no verdict any more.")
    return replace(memory, text=mask_secrets(memory.text))


def _putting_away(space: Space, junk: Junk) -> Proposal:
    return Proposal(about(junk.fault, junk.memory, "to be archived"), lambda batch: put_away(space, junk, batch=batch))
