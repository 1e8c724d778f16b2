"""Reading one bucket, and listing them."""

from collections import Counter
from contextlib import suppress
from datetime import date

from tars.dialects.base import Context
from tars.dialects.ombre import specs
from tars.dialects.ombre.buckets import (
    USUAL_AROUSAL,
    USUAL_VALENCE,
    Bucket,
    Json,
    NoBucketError,
    domains_of,
    every,
    find,
    id_of,
    light,
    metadata,
    name_of,
    period_of,
    type_of,
    weights,
    within,
)
from tars.importers.stores.ombre_names import NO_DOMAIN
from tars.memory.records import ORDINARY_KINDS, Episode, Memory
from tars.memory.space import Space
from tars.tools.pages import page

MOST_LISTED = 2000
MOST_IN_FULL = 30
_TYPES = {"permanent": "固化记忆桶", "dynamic": "动态记忆桶", "feel": "感受记忆桶", "archived": "归档记忆桶"}


def read_bucket(context: Context, call: specs.ReadBucket) -> Json:
    """Also from a persona whose memory this one may read, since a search finds those."""
    own, *others = context.tools.search.spaces()
    with suppress(NoBucketError):
        return _in_full(own, find(own, call.bucket_id))
    for space in others:
        with suppress(NoBucketError):
            return _in_full(space, find(space, call.bucket_id)) | {"persona": space.name}
    raise NoBucketError(call.bucket_id)


def list_light(context: Context, call: specs.ListBucketsLight) -> Json:
    memories = every(context.space, archived=call.include_archive)
    limit, offset = within(call.limit, MOST_LISTED), min(max(call.offset, 0), 10**9)
    return {
        "count": len(memories),
        "limit": limit,
        "offset": offset,
        "include_archive": call.include_archive,
        "buckets": light(context.space, memories[offset : offset + limit]),
    }


def pulse(context: Context, call: specs.Pulse) -> str:
    memories = every(context.space, archived=True)
    counts = Counter(map(type_of, memories))
    listed = [each for each in memories if call.include_archive or type_of(each) != "archived"]
    weight = weights(context.space, shown := listed[:MOST_LISTED])
    lines = [f"{label} ({type}): {counts[type]} 个" for type, label in _TYPES.items()]
    for memory, fields in zip(shown, light(context.space, shown), strict=True):
        marks = [fields["type"], *(name for name in ("pinned", "anchor", "resolved") if fields[name])]
        lines.append(
            f"[{fields['name']}] bucket_id:{fields['id']} {' '.join(marks)} 主题:{','.join(fields['domain'])} "
            f"重要:{fields['importance']} 权重:{weight[memory.id]} 标签:{','.join(fields['tags'])}"
        )
    rest = [f"还有 {len(listed) - len(shown)} 个：用 list_buckets_light 的 offset 查看。"] * (len(listed) > len(shown))
    return "\n".join(["=== Pulse ===", *lines, *rest])


def introspection(context: Context, call: specs.Introspection) -> str:
    since, until = call.created_date or call.created_from, call.created_date or call.created_to
    first, last = period_of(since).first if since else date.min, period_of(until).last if until else date.max
    memories = [
        each
        for each in every(context.space, kinds=ORDINARY_KINDS)
        if type_of(each) == "dynamic" and first <= each.time.date() <= last
    ]
    entries = [
        f"[{name_of(each)}] {each.time.isoformat()} 主题:{','.join(domains_of(each))}\nID: {id_of(each)}\n{each.text}"
        for each in memories[max(call.offset, 0) :][: within(call.limit, MOST_IN_FULL)]
    ]
    return "=== Introspection ===\n" + ("\n---\n".join(entries) or "这个范围内没有记忆。")


def _in_full(space: Space, record: Bucket) -> Json:
    id = id_of(record)
    if isinstance(record, Memory):
        score = weights(space, [record])[record.id]
        return {"id": id, "content": record.text, "score": score, "metadata": metadata(space, record)}
    if isinstance(record, Episode):
        name, domain, content = record.title, record.scope, page(space, record, 1)
    else:
        name, domain, content = record.speaker, "", record.visible
    fields = {
        "id": id,
        "name": name or id,
        "type": "dynamic",
        "domain": [domain or NO_DOMAIN],
        "tags": [],
        "valence": USUAL_VALENCE,
        "arousal": USUAL_AROUSAL,
        "created": record.time,
        "deprecated": record.status == "superseded",
    }
    return {"id": id, "content": content, "score": 0.0, "metadata": fields}
