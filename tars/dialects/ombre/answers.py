"""Which function carries out each tool. It returns the text of the reply, or the object to send as JSON."""

from collections.abc import Callable
from typing import Any

from tars.dialects.base import Answer, Context
from tars.dialects.ombre import breath, comments, darkroom, edges, listing, reminders, specs, writing
from tars.dialects.ombre.buckets import Json, NoBucketError

_HANDLERS: dict[type[specs.Call], Callable[[Context, Any], str | Json]] = {
    specs.Breath: breath.breath,
    specs.Hold: writing.hold,
    specs.Grow: writing.grow,
    specs.Trace: writing.trace,
    specs.ProfileFact: writing.profile_fact,
    specs.Pulse: listing.pulse,
    specs.Introspection: listing.introspection,
    specs.ReadBucket: listing.read_bucket,
    specs.ListBucketsLight: listing.list_light,
    specs.CommentBucket: comments.add,
    specs.DeleteBucketComment: comments.delete,
    specs.ReminderCreate: reminders.create,
    specs.ReminderList: reminders.listed,
    specs.ReminderUpdate: reminders.update,
    specs.DarkroomEnter: darkroom.enter,
    specs.DarkroomRooms: darkroom.rooms,
    specs.DarkroomView: darkroom.view,
    specs.DarkroomDelete: darkroom.delete,
    specs.EntityEdgeBackfill: edges.backfill,
}


def answer(context: Context, call: specs.Call) -> Answer:
    try:
        reply = _HANDLERS[type(call)](context, call)
    except NoBucketError as error:
        reply = (
            f"未找到记忆桶: {error.id}" if isinstance(call, specs.IN_TEXT) else {"error": "not found", "id": error.id}
        )
    return Answer(reply) if isinstance(reply, str) else Answer.json(reply)
