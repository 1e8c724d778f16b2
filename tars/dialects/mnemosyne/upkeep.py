"""Sleep, hygiene, counts and sync."""

import re
from collections import Counter

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tars.app.syncing import sync_persona
from tars.dialects import mnemosyne as tools
from tars.dialects.base import Context
from tars.dialects.mnemosyne import graph, rows
from tars.dialects.mnemosyne.rows import Json
from tars.errors import InputError
from tars.importers.stores.mnemosyne_names import SESSION
from tars.memory.intake import mask_secrets
from tars.memory.records import Memory
from tars.memory.space import Space
from tars.tools.auditing import junk_among
from tars.tools.consolidating import consolidate
from tars.tools.reflecting import SOURCE, Proposal, about, reflect

FULL_SESSION, MOVED_AT_ONCE, MINOR = 100, 50, 0.3
JUNK_SCORE = 0.3  # and above
SHORT, UNIMPORTANT = 10, 0.2
SHOWN = 80  # characters

_ERROR = re.compile(r"traceback|stack ?trace|(?:error|exception) ?:|^error\b", re.IGNORECASE)
_DONE = {"delete": "deleted", "archive": "archived", "flag": "flagged"}


class Candidate(Struct):
    id: str
    score: float = 0


def sleep(context: Context, call: tools.Sleep) -> Json:
    """One run of `reflect`, so that `reflect undo` reverses all of it."""
    space = context.space
    memories = rows.current(space)
    session = [each for each in memories if each.scope == SESSION]
    minor = [each for each in reversed(session) if each.importance < MINOR]

    def propose() -> list[Proposal]:
        moves = [_moving_out(space, each) for each in minor[:MOVED_AT_ONCE]]
        return consolidate(space, context.tools.config.user) + moves

    is_due = call.force or len(session) > FULL_SESSION
    if call.dry_run or is_due:
        report = reflect(space, "consolidate", propose, confirm=not call.dry_run)
        steps = Counter(finding.step for finding in report.findings)
        told = ", ".join(f"{step} {count}" for step, count in steps.items()) or "nothing to change"
        message = f"[DRY RUN] would consolidate: {told}" if call.dry_run else f"consolidated: {told}"
    else:
        message = f"not due: it runs past {FULL_SESSION} session memories, or when forced"
    return {
        "total": len(memories),
        "by_type": Counter(map(rows.type_of, memories)),
        "older_than_30d": sum(rows.age_in_hours(each) > 30 * 24 for each in memories),
        "session_count": len(session),
        "eligible": len(minor),
        "session_consolidated": len(minor[:MOVED_AT_ONCE]) if is_due and not call.dry_run else 0,
        "dry_run": call.dry_run,
        "message": message,
    }


def audit(context: Context, call: tools.HygieneAudit) -> list[Json]:
    memories = rows.current(context.space)
    junk = {each.id for each in junk_among(memories)}
    scored = sorted(((_score(each, each.id in junk), each) for each in memories), key=lambda pair: -pair[0])
    return [
        {"id": rows.id_of(memory), "content": mask_secrets(memory.text)[:SHOWN], "score": score}
        for score, memory in scored[: call.limit]
        if score >= call.min_score
    ]


def clean(context: Context, call: tools.HygieneClean) -> Json:
    try:
        candidates = msgspec.json.decode(call.candidates_json, type=list[Candidate], strict=False)
    except msgspec.DecodeError as error:
        raise InputError(f"candidates_json is not the array that an audit gives: {error}.") from error
    if not call.confirm:
        return {"status": "dry-run ok", "would_clean": len(candidates), "action": call.action}
    if call.action == "keep":
        return {"status": "kept", "count": len(candidates)}
    space = context.space
    with space.transaction():
        found = (rows.find_memory(space, each.id) for each in candidates if each.score >= JUNK_SCORE)
        ids = {memory.id for memory in found if memory}
        for memory in map(space.truth.set_apart, ids):
            if call.action == "delete":
                space.forgetting.forget(memory)
            elif call.action == "archive":
                space.life.archive(memory.id, source=context.source)
            else:
                flagged = replace(memory, metadata=memory.metadata | {"flagged": 1})
                space.history.change(flagged, "flagged", source=context.source)
    return {"status": _DONE[call.action] if ids else "nothing to clean", "count": len(ids)}


def stats(context: Context, _call: tools.Stats) -> Json:
    memories = rows.current(context.space)
    working = sum(each.scope == SESSION for each in memories)
    return {"working_count": working, "episodic_count": len(memories) - working} | graph.counts(context.space)


def sync(context: Context, call: tools.SyncPull | tools.SyncPush) -> Json:
    is_pull = isinstance(call, tools.SyncPull)
    synced = sync_persona(context.tars, context.companion.persona.name, pull=is_pull, push=not is_pull)
    return {"status": "pulled" if is_pull else "pushed", "note": str(synced)}


def _moving_out(space: Space, memory: Memory) -> Proposal:
    def move(batch: str) -> None:
        latest = space.memories.require(memory.id)
        moved = replace(latest, scope="", tags=tuple(dict.fromkeys((rows.EPISODIC, *latest.tags))))
        space.history.change(moved, "moved out of the session", source=SOURCE, batch=batch)

    return Proposal(about("move", memory, "out of the session"), move)


def _score(memory: Memory, is_junk: bool) -> float:
    """TARS's own audit, and the signs that mnemosyne adds up."""
    if memory.pinned and not is_junk:
        return 0.0
    is_faulty = is_junk or bool(_ERROR.search(memory.text))
    return round(
        min(0.4 * is_faulty + 0.3 * (len(memory.text) < SHORT) + 0.5 * (memory.importance < UNIMPORTANT), 1), 2
    )
