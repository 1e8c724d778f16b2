"""The seven things that `breath` can be asked for."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tars.dates import Period, now
from tars.dialects.base import Context
from tars.dialects.ombre import reminders
from tars.dialects.ombre.buckets import ID_LENGTH, Bucket, domains_of, every, id_of, period_of, weights, within
from tars.dialects.ombre.specs import Breath
from tars.dialects.ombre.writing import paragraphs, sections
from tars.importers.stores.ombre_names import PROFILE_TAG, day_in, labels, own
from tars.memory.records import INNER_KINDS, ORDINARY_KINDS, Kind, Memory
from tars.recall.entries import Filter
from tars.recall.hits import SMALLEST_USEFUL_QUOTE, Hit, describe, hit_of
from tars.recall.profile import profile
from tars.recall.terms import content_terms
from tars.text import clip, count_tokens, one_line

NOTHING = "未找到相关记忆。"
MOST_RESULTS = 50
SIFTED = 200  # hits, when only some domains are wanted
RECENT = 5
RENEWED = 3
RELATED_TOKENS = 60
BETWEEN = "\n---\n"

_SELF_DOMAINS = {"self_anchor", "自我", "self_identity"}
_SELF_QUERIES = ("tag:self_anchor", "tag:自我")
_KINDS_OF_DOMAIN: dict[str, tuple[Kind, ...]] = {
    "feel": ("feeling", "whisper"),
    "whisper": ("whisper",),
    "daily_impression": ("impression",),
}


def breath(context: Context, call: Breath) -> str:
    space, query, domains = context.space, call.query.strip(), labels(call.domain.lower())
    call = replace(call, query=query, max_results=within(call.max_results, MOST_RESULTS))
    if not context.read_only:
        space.reminders.count_turn()
    if call.mode.strip().lower() == "handoff" or (call.is_session_start and not (query or domains or call.date)):
        return _handoff(context, call)
    asks_for_selves = query.lower() in _SELF_QUERIES
    if _SELF_DOMAINS.intersection(domains):
        return _reply(_selves(context, "" if asks_for_selves else query), call)
    period = period_of(call.date) if call.date.strip() else day_in(query, now().date())
    if kinds := [kind for domain in domains for kind in _KINDS_OF_DOMAIN.get(domain, ())]:
        return _reply(_feels(context, kinds, query, period), call)
    if asks_for_selves:
        return _reply(_selves(context, ""), call)
    if period:
        return _reply(_on_day(context, period, domains), call)
    if not query:
        return _reply(_surfacing(context, call, domains), call)
    return _search(context, call, domains)


def _handoff(context: Context, call: Breath) -> str:
    space = context.space
    facts = [*profile(space, context.tools.config.user), *every(space, kinds=ORDINARY_KINDS, tag=PROFILE_TAG)]
    about_user = {each.id: each for each in facts}
    latest = every(space, kinds=ORDINARY_KINDS, limit=RECENT + len(about_user))
    recent: list[Bucket] = [
        *(each for each in latest if each.id not in about_user),
        *space.episodes.recent(limit=RECENT),
    ]
    parts = {
        "Self": _selves(context, ""),
        "User": [_entry(each) for each in about_user.values()],
        "Recent events": [_entry(each) for each in sorted(recent, key=lambda each: each.time, reverse=True)[:RECENT]],
        "Open actions": [_entry(each) for each in space.memories.recent(kinds=["action"], limit=RECENT)],
    }
    room = call.max_tokens // (len(parts) + 1)
    fitted = {title: _fit(entries, room) for title, entries in parts.items()}
    due = [(each, f"[reminder_id:{each.id}] {each.titled}") for each in reminders.due(space, call.session_id)]
    fitted["Reminders"] = _fit([line for _, line in due], room)
    for reminder, _ in [] if context.read_only else due[: len(fitted["Reminders"])]:
        space.reminders.give(reminder)
    shown = ["\n".join([f"## {title}", *entries]) for title, entries in fitted.items() if entries]
    return "\n\n".join(["=== Handoff Context ===", *(shown or ["还没有任何记忆。"])])


def _selves(context: Context, query: str) -> list[str]:
    selves = sorted(every(context.space, kinds=["self"]), key=lambda each: -each.importance)
    if not query:
        return [_entry(each) for each in selves]
    entries = []
    for memory in selves:
        parts = [f"{heading}\n{part}".strip() for heading, body in sections(memory.text) for part in paragraphs(body)]
        matching = [part for part in parts if _shared(query, part)] or parts * bool(_shared(query, memory.title))
        entries += [_entry(replace(memory, text="\n\n".join(matching)))] * bool(matching)
    return entries


def _feels(context: Context, kinds: Sequence[Kind], query: str, period: Period | None) -> list[str]:
    feels = every(context.space, kinds=kinds, period=period)
    return [_entry(each) for each in sorted(feels, key=lambda each: -_shared(query, each.text) if query else 0)]


def _on_day(context: Context, period: Period, domains: Sequence[str]) -> list[str]:
    memories = _in(domains, every(context.space, kinds=ORDINARY_KINDS, period=period))
    episodes = [] if domains else context.space.episodes.recent(period=period, limit=MOST_RESULTS)
    found: list[Bucket] = [*sorted(memories, key=lambda each: -each.importance), *episodes]
    return [_entry(each) for each in found[:MOST_RESULTS]]


def _surfacing(context: Context, call: Breath, domains: Sequence[str]) -> list[str]:
    memories = _in(domains, every(context.space, kinds=ORDINARY_KINDS))
    weight = weights(context.space, memories)
    memories.sort(key=lambda each: -weight[each.id])
    pinned = [each for each in memories if each.pinned]
    anchors = [each for each in memories if own(each).get("anchor") and not each.pinned]
    unsettled = [each for each in memories if each.status == "active" and not own(each).get("digested")]
    rest = [each for each in unsettled if call.include_core or not each.pinned]
    core = pinned[: max(call.core_limit, 0)] if call.include_core else []
    ordered = {each.id: each for each in (*core, *anchors, *rest)}
    return [_entry(each) for each in list(ordered.values())[: call.max_results]]


def _search(context: Context, call: Breath, domains: Sequence[str]) -> str:
    space, tools = context.space, context.tools
    only, limit = (Filter(type="memory"), SIFTED) if domains else (Filter(), call.max_results)
    recalled = tools.search.search(call.query, only, limit=limit, budget=1, patience=tools.patience)
    hits = [hit for hit in recalled.hits if not hit.is_weak and hit.status != "archived"]
    memories = {each.id: each for each in _in(domains, space.memories.by_id(hit.id for hit in hits))}
    hits = [hit for hit in hits if hit.id in memories or not domains][: call.max_results]
    related = _related(context, call, [hit.id for hit in hits])
    entries = [
        "\n".join(
            [_entry(memories[hit.id]) if hit.id in memories else _said(hit, space.name), *related.get(hit.id, ())]
        )
        for hit in hits
    ]
    context.tools.count_use(hit.id for hit in hits[:RENEWED])
    return _reply(entries, call) + (f"\nNote: {recalled.note}" if recalled.note else "")


def _related(context: Context, call: Breath, ids: Sequence[str]) -> dict[str, list[str]]:
    """For each hit, a line about the current memories that it is most strongly related to."""
    edges = context.space.graph.around(ids) if ids and call.include_related else []
    edges = [each for each in edges if each.weight >= call.edge_min_confidence]
    lines: dict[str, list[str]] = {id: [] for id in ids}
    for edge in edges:
        near, far = (edge.subject, edge.object) if edge.subject in lines else (edge.object, edge.subject)
        if far in lines or len(lines[near]) >= call.related_per_memory:
            continue
        other = context.space.memories.get(far)
        if other and other.status in ("active", "done") and other.kind not in INNER_KINDS:
            lines[near].append(f"↳ {edge.predicate} {clip(one_line(_entry(other)), RELATED_TOKENS)}")
    return lines


def _entry(record: Bucket) -> str:
    if not isinstance(record, Memory):
        return _said(hit_of(record, ""), "")
    marks = {
        "📌": record.pinned,
        "⚓": own(record).get("anchor"),
        "(resolved)": record.status == "done",
        "(no longer true)": record.status == "superseded" or record.has_expired(now().date()),
        f"(due {record.due})": record.due,
        f"(owner {record.owner})": record.owner,
        f"(said by {record.speaker})": record.speaker,
    }
    head = [f"[bucket_id:{id_of(record)}]", str(record.date), record.title, *(mark for mark in marks if marks[mark])]
    return f"{' '.join(filter(None, head))}\n{record.text}"


def _said(hit: Hit, reader: str) -> str:
    """A turn, an episode, or what another persona remembers."""
    return f"[bucket_id:{hit.id[:ID_LENGTH]}] {describe(hit, reader)}"


def _in(domains: Sequence[str], memories: Iterable[Memory]) -> list[Memory]:
    return [each for each in memories if not domains or any(name.lower() in domains for name in domains_of(each))]


def _shared(query: str, text: str) -> int:
    return len(set(content_terms(query)) & set(content_terms(text)))


def _reply(entries: Sequence[str], call: Breath) -> str:
    return BETWEEN.join(_fit(entries[: call.max_results], call.max_tokens)) or NOTHING


def _fit(entries: Sequence[str], tokens: int) -> list[str]:
    """As many as there is room for, the last cut short. The first always shows at least its id."""
    kept: list[str] = []
    for entry in entries:
        if kept and tokens < min(count_tokens(entry), SMALLEST_USEFUL_QUOTE):
            break
        kept.append(clip(entry, max(tokens, SMALLEST_USEFUL_QUOTE)))
        tokens -= count_tokens(kept[-1] + BETWEEN)
    return kept
