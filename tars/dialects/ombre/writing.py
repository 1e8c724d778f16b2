"""Making, changing and forgetting buckets."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from msgspec.structs import replace

from tars.dates import find_dates, now
from tars.dialects.base import Context
from tars.dialects.ombre import comments, specs
from tars.dialects.ombre.buckets import (
    CURRENT,
    NoBucketError,
    day_of,
    domains_of,
    every,
    find,
    find_memory,
    id_of,
    name_of,
    share,
    type_of,
)
from tars.errors import InputError
from tars.importers.stores.ombre_names import EVIDENCE, OWN, PROFILE_TAG, is_self, kind_of, labels, own, share_of
from tars.memory.intake import MAX_LABEL, MAX_MEMORY, MAX_TURN, accept
from tars.memory.life import Edits
from tars.memory.memories import accept_tags
from tars.memory.records import Memory
from tars.text import passages, sentences

SHORT = 30  # characters, below which a text is not split
MOST_PIECES = 200
COMPARED = 1000  # of the newest buckets, when looking for a repeat

_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(\S.*)$", re.MULTILINE)
_FIRST_PERSON = re.compile(r"我|\b(?:I|me|my)\b", re.IGNORECASE | re.ASCII)
_NOT_FOR_MEMORIES = re.compile(r"(?:follow[-_ ]?ups?|to[-_ ]?dos?|affect[-_ ]anchor)\b", re.IGNORECASE)


def hold(context: Context, call: specs.Hold) -> str:
    _check_form(call.content, is_feel=call.feel)
    valence, arousal = share(call.valence), share(call.arousal)
    if call.feel and call.source_bucket.strip() and not call.whisper:
        source = find_memory(context.space, call.source_bucket)
        comment = comments.write(context, source, call.content, "feel", "hold", valence, arousal)
        return f"年轮→{id_of(source)}#{comment['id']}"
    is_whisper = call.whisper or call.feel
    memory = _remember(
        context,
        call.content,
        [*labels(call.tags), *["whisper"] * is_whisper],
        labels(call.domain),
        is_feel=is_whisper,
        day=day_of(call.date),
        title=call.title,
        pinned=call.pinned and not is_whisper,
        importance=1.0 if call.pinned else share_of(call.importance),
        valence=valence,
        arousal=arousal,
    )
    if is_whisper:
        return f"🫧whisper→{id_of(memory)}"
    made = f"📌钉选→{id_of(memory)}" if memory.pinned else f"新建→{name_of(memory)}"
    return f"{made} {','.join(domains_of(memory))}"


def grow(context: Context, call: specs.Grow) -> str:
    space, text = context.space, accept(call.content, "The content", MAX_TURN)
    kept = {"source": call.source} if call.source else {}
    if len(text) < SHORT:
        return f"新建 → {name_of(_remember(context, text, title=call.title, kept=kept))}"
    if len(pieces := list(_pieces(text))) > MOST_PIECES:
        raise InputError(f"The content has {len(pieces):,} paragraphs and the limit is {MOST_PIECES}: split it.")
    with space.transaction():
        known = {each.text: each for each in every(space, kinds=["fact", "event"], limit=COMPARED)}
        names, repeats = [], 0
        for heading, piece in pieces:
            if piece in known:
                space.life.confirm(known[piece].id, source=context.source)
                repeats += 1
            else:
                known[piece] = _remember(context, piece, title=heading[:MAX_LABEL] or call.title, kept=kept)
            names.append(f"📝{name_of(known[piece])}")
    return "\n".join([f"{len(names)}条|新{len(names) - repeats}合{repeats}", *names])


def trace(context: Context, call: specs.Trace) -> str:
    space, source = context.space, context.source
    with space.transaction():
        if call.delete:
            space.forgetting.forget(record := find(space, call.bucket_id))
            return f"已遗忘记忆桶: {id_of(record)}"
        memory = find_memory(space, call.bucket_id)
        if not (given := _given(call)):
            return "没有给出要修改的字段。"
        if memory.merged_into:  # once it is changed, it no longer says the same
            memory = space.life.reinstate(memory.id, source=source)
        space.life.revise(memory.id, source=source, **_edits(memory, given))
        if "pinned" in given:
            space.life.pin(memory.id, given["pinned"], source=source)
        if "resolved" in given and memory.status in CURRENT:
            (space.life.complete if given["resolved"] else space.life.reinstate)(memory.id, source=source)
    shown = given | ({"content": "已替换"} if "content" in given else {})
    return f"已修改记忆桶 {id_of(memory)}: {', '.join(f'{name}={value}' for name, value in shown.items())}"


def profile_fact(context: Context, call: specs.ProfileFact) -> str:
    space, graph = context.space, context.space.graph
    confidence, profile_kind = min(1.0, max(0.0, call.confidence)), call.profile_kind.strip() or "preference"
    described = ("subject", "predicate", "evidence_moment_id", "evidence_context", "reflection")
    kept = {name: getattr(call, name) for name in described} | {"object": call.object_value}
    with space.transaction():
        try:
            evidence = find(space, call.evidence_bucket_id)
        except NoBucketError as error:
            return f"证据记忆桶不存在: {error.id}"
        fact = _remember(
            context,
            call.fact,
            [PROFILE_TAG, f"profile_{profile_kind}"],
            ["profile", profile_kind],
            kept={name: value for name, value in kept.items() if value}
            | {"permanent": True, "profile_kind": profile_kind, "source": PROFILE_TAG},
            importance=0.8,
        )
        space.memories.put(replace(fact, confidence=confidence))
        graph.relate(fact.id, EVIDENCE, evidence.id, weight=confidence)
        if call.predicate.strip() and call.object_value.strip():
            subject = context.tools.named(call.subject.strip() or "user")
            graph.relate(subject, call.predicate, call.object_value, weight=confidence, memory=fact.id)
    return f"profile_fact→{id_of(fact)} evidence→{id_of(evidence)}"


def sections(text: str) -> list[tuple[str, str]]:
    """Each heading with the text under it. What comes before the first has an empty one."""
    parts = ["", *_HEADING.split(text)]
    return [(heading.strip(), body.strip()) for heading, body in zip(parts[::2], parts[1::2], strict=True)]


def paragraphs(text: str) -> list[str]:
    """Parted by an empty line, or by the end of a line that also ends a sentence."""
    return [each.strip() for each in re.split(r"\n[ \t]*\n|(?<=[.!?。！？])\n", text) if each.strip()]


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    for heading, body in sections(text):
        # A heading says that its paragraphs belong together. One with nothing under it is all there is to keep.
        for part in [body or heading] if heading else paragraphs(body):
            yield from ((heading, passage) for passage in passages(part))


def _remember(
    context: Context,
    text: str,
    tags: Sequence[str] = (),
    domains: Sequence[str] = (),
    *,
    is_feel: bool = False,
    day: date | None = None,
    kept: dict[str, Any] | None = None,
    **fields: Any,
) -> Memory:
    kept = (kept or {}) | ({"domain": accept_tags(domains)} if domains else {})
    return context.space.memories.remember(
        text,
        kind=kind_of(tags, domains, is_feel=is_feel, is_event=bool(day) or _is_a_story(text)),
        date=day,
        tags=tags,
        source=context.source,
        metadata={OWN: kept} if kept else {},
        **fields,
    )


def _is_a_story(text: str) -> bool:
    """Kept as an event, which stays true. As a fact, it could be replaced by the next story on the same subject."""
    return len(sentences(text[:MAX_MEMORY])) > 1 or bool(find_dates(text[:MAX_MEMORY], now().date()))


def _check_form(text: str, *, is_feel: bool) -> None:
    for heading, body in sections(text)[1:]:
        if is_feel:
            raise InputError("A feel has no headings: write it as plain sentences.")
        if _NOT_FOR_MEMORIES.match(heading):
            raise InputError("A bucket has no followup, todo or affect_anchor section: use reminder_create.")
        if heading.lower() == "reflection" and not _FIRST_PERSON.search(body):
            raise InputError("A reflection is in the first person: write it with 我, I, me or my.")
    if is_feel and not _FIRST_PERSON.search(text):
        raise InputError("A feel is in the first person: write it with 我, I, me or my.")


def _given(call: specs.Trace) -> dict[str, Any]:
    """By their names in the reply."""
    given: dict[str, Any] = {name: getattr(call, name).strip() or None for name in ("name", "content")}
    given |= {name: labels(getattr(call, name)) or None for name in ("domain", "tags")}
    given |= {name: share(getattr(call, name)) for name in ("valence", "arousal")}
    given["date"] = day_of(call.date)
    given["importance"] = 10 if call.pinned == 1 else call.importance if 1 <= call.importance <= 10 else None
    for name in ("resolved", "pinned", "anchor", "digested"):
        given[name] = {0: False, 1: True}.get(getattr(call, name))
    return {name: value for name, value in given.items() if value is not None}


def _edits(memory: Memory, given: dict[str, Any]) -> Edits:
    tags, domains = given.get("tags", memory.tags), given.get("domain", domains_of(memory))
    edits = Edits(
        text=given.get("content", memory.text),
        title=given.get("name", memory.title),
        date=given.get("date", memory.date),
        tags=tuple(tags),
    )
    if "valence" in given:
        edits["valence"] = given["valence"]
    if "arousal" in given:
        edits["arousal"] = given["arousal"]
    if "importance" in given:
        edits["importance"] = share_of(given["importance"])
    if kept := {name: given[name] for name in ("domain", "anchor", "digested", "resolved") if name in given}:
        edits["metadata"] = memory.metadata | {OWN: own(memory) | kept}
    if is_self([*tags, *domains]) != is_self([*memory.tags, *domains_of(memory)]):
        edits["kind"] = kind_of(tags, domains, is_feel=type_of(memory) == "feel", is_event=False)
    return edits
