"""Every table of the ledger, for whatever must leave none out."""

from tars.memory.closings import Closing
from tars.memory.comments import Comment
from tars.memory.entities import Entity, Observation
from tars.memory.erasure import Tombstone
from tars.memory.graph import Relation
from tars.memory.records import Doubt, Episode, Memory, Record, Revision, Turn
from tars.memory.reflections import Reflection
from tars.memory.reminders import Reminder
from tars.memory.rooms import PrivateNote
from tars.memory.scratchpad import Jotting

# The records that go through the change log, by table. Each comes after those that it refers to.
RECORDS: dict[str, type[Record]] = {
    shape.TABLE: shape
    for shape in (
        Tombstone,
        Episode,
        Turn,
        Memory,
        Revision,
        Doubt,
        Comment,
        Closing,
        Entity,
        Observation,
        Relation,
        Reminder,
        PrivateNote,
        Jotting,
        Reflection,
    )
}

# Outside the change log.
LOCAL_TABLES = (
    "meta", "changes", "links", "jobs", "model_answers", "uses", "voice_prints", "announced", "chat_runs", "unswept",
    "sync_versions", "sync_files", "sync_settings", "sightings",
)  # fmt: skip
