"""Comments on buckets."""

from tars.dialects.base import Context
from tars.dialects.ombre import specs
from tars.dialects.ombre.buckets import Json, comment_json, find_memory, id_of, metadata, share
from tars.importers.stores import ombre_names
from tars.memory.records import Memory

TOOL = "comment_bucket"


def add(context: Context, call: specs.CommentBucket) -> Json:
    memory = find_memory(context.space, call.bucket_id)
    kind = "feel" if call.kind.strip().lower() == "feel" else "comment"
    comment = write(context, memory, call.content, kind, TOOL, share(call.valence), share(call.arousal))
    return {"status": "commented", "id": id_of(memory), "comment": comment, "metadata": metadata(context.space, memory)}


def write(
    context: Context, memory: Memory, text: str, kind: str, tool: str, valence: float | None, arousal: float | None
) -> Json:
    kept = {ombre_names.OWN: {"author": "AI", "kind": kind, "source": tool}}
    comments = context.space.comments
    return comment_json(
        comments.add(memory.id, text, source=context.source, valence=valence, arousal=arousal, metadata=kept)
    )


def delete(context: Context, call: specs.DeleteBucketComment) -> Json:
    space, wanted = context.space, call.comment_id.strip()
    memory = find_memory(space, call.bucket_id)
    ids = {"id": id_of(memory), "comment_id": wanted}
    imported = ombre_names.id_of("comment", wanted)
    for comment in space.comments.on(memory.id):
        if comment.id in (wanted, imported) or comment_json(comment)["id"] == wanted:
            if ombre_names.own(comment).get("source") != TOOL:
                return {"error": "forbidden"} | ids
            space.forgetting.mark(comment, "forgotten")
            return {"status": "deleted"} | ids | {"metadata": metadata(space, memory)}
    return {"error": "comment not found"} | ids
