"""What a search returns, and how it is written out for a model."""

from collections.abc import Sequence
from datetime import date as Date

from msgspec import UNSET, Struct, UnsetType

from tars.memory.records import Episode, Memory, Status
from tars.recall.entries import RecordType, Searchable
from tars.text import clip, count_tokens, one_line

# Below this score a hit is marked weak, and is left out of context and citations.
RELEVANT = 0.2
SHORT_ID = 8
SMALLEST_USEFUL_QUOTE = 24  # tokens


class Hit(Struct, frozen=True, kw_only=True):
    id: str
    type: RecordType
    text: str
    speaker: str | None = None
    ref: str | None = None
    date: Date
    kind: str | None = None
    status: Status
    score: float
    episode: str | None
    evidence: list[str]
    owner: str | None = None
    due: Date | None = None
    persona: str  # whose memory it is
    why: dict[str, float] | UnsetType = UNSET  # what each signal added to its rank, when that was asked for

    @property
    def is_weak(self) -> bool:
        return self.score < RELEVANT


class Recalled(Struct, frozen=True):
    hits: list[Hit]  # the plain ranking
    context: str
    cited: list[Hit]  # the hits that are in the context, as they stand there
    note: str = ""


def hit_of(record: Searchable, persona: str, score: float = 1.0) -> Hit:
    if isinstance(record, Memory):
        return Hit(
            id=record.id,
            type="memory",
            text=record.titled,
            speaker=record.speaker or None,
            date=record.date,
            kind=record.kind,
            status=record.status,
            score=score,
            episode=record.episode,
            evidence=record.evidence_turns,
            owner=record.owner,
            due=record.due,
            persona=persona,
        )
    if isinstance(record, Episode):
        return Hit(
            id=record.id,
            type="episode",
            text=_gist(record),
            date=record.time.date(),
            kind=record.kind,
            status=record.status,
            score=score,
            episode=record.id,
            evidence=[],
            persona=persona,
        )
    return Hit(
        id=record.id,
        type="turn",
        text=record.visible,
        speaker=record.speaker or None,
        ref=record.ref,
        date=record.time.date(),
        status=record.status,
        score=score,
        episode=record.episode,
        evidence=[record.id],
        persona=persona,
    )


def _gist(episode: Episode) -> str:
    is_titled = episode.title.lower() != episode.kind
    return (
        f"{episode.title}: {episode.abstract}" if is_titled and episode.abstract else episode.abstract or episode.title
    )


def describe(hit: Hit, reader: str) -> str:
    """One line, such as `2026-03-10 action (owner Ivo, due 2026-03-13): Ivo will ring the supplier.`"""
    label = (hit.speaker or "someone") if hit.type == "turn" else hit.kind
    details = [
        f"said by {hit.speaker}" if hit.type == "memory" and hit.speaker and hit.speaker not in hit.text else "",
        f"owner {hit.owner}" if hit.owner and hit.owner not in hit.text else "",
        f"due {hit.due}" if hit.due else "",
        {"superseded": "no longer true", "active": ""}.get(hit.status, hit.status),
        f"from {hit.persona}'s memory" if hit.persona != reader else "",
    ]
    aside = ", ".join(filter(None, details))
    return f"{hit.date} {label}{f' ({aside})' if aside else ''}: {one_line(hit.text)}"


def write_context(hits: Sequence[Hit], reader: str, budget: int) -> tuple[str, list[Hit]]:
    """As many hits as fit, a line each. No one long hit may crowd out all the others."""
    lines: list[str] = []
    cited, left = [], budget
    longest = budget if len(hits) == 1 else max(budget // 3, 100)
    for hit in hits:
        line = f"- {describe(hit, reader)}"
        if count_tokens(line) >= left and left < SMALLEST_USEFUL_QUOTE and lines:
            break
        if line := clip(line, min(left - 1, longest)):
            lines.append(line)
            cited.append(hit)
            left -= count_tokens(line + "\n")
    return "\n".join(lines), cited
