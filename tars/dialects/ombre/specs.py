"""Each tool's name, description and arguments. A number that is -1 was not given."""

from typing import Literal

from tars.dialects.base import Answer, Context, Tool

UNSET = -1


class Call(Tool):
    def run(self, context: Context) -> Answer:
        from tars.dialects.ombre.answers import answer

        return answer(context, self)


class Breath(Call):
    """Recall. A query searches; with none, what is pinned or weighs most comes up; a date lists that day.
    mode="handoff" opens a session. domain may be feel, whisper, daily_impression or self_anchor."""

    EFFECT = "reads"
    query: str = ""
    domain: str = ""
    date: str = ""
    mode: str = ""
    session_id: str = ""
    valence: float = -1.0
    arousal: float = -1.0
    max_tokens: int = 10_000
    max_results: int = 20
    include_related: bool = True
    related_per_memory: int = 1
    edge_min_confidence: float = 0.55
    include_core: bool = True
    core_limit: int = 3
    is_session_start: bool = False
    debug: bool = False
    surface: str = "manual"
    direct_render_mode: str = "auto"
    retrieval_mode: str = "graph"


class Hold(Call):
    """Keep one memory. tags and domain are comma-separated, importance is 1-10, valence and arousal are 0-1.
    A feel is in the first person, and with source_bucket becomes a comment there. Search leaves out whispers."""

    EFFECT = "adds"
    content: str
    tags: str = ""
    importance: int = 5
    pinned: bool = False
    feel: bool = False
    whisper: bool = False
    source_bucket: str = ""
    valence: float = -1.0
    arousal: float = -1.0
    title: str = ""
    date: str = ""
    domain: str = ""


class Grow(Call):
    """Keep a diary entry or another long text, as a bucket for each paragraph or section."""

    EFFECT = "adds"
    content: str
    auto: bool = False
    source: str = ""
    title: str = ""


class Trace(Call):
    """Replace the given fields of a bucket; set resolved, pinned, anchor and digested with 0 or 1.
    delete forgets it, which the user can undo."""

    EFFECT = "removes"
    bucket_id: str
    name: str = ""
    domain: str = ""
    tags: str = ""
    content: str = ""
    date: str = ""
    valence: float = -1.0
    arousal: float = -1.0
    importance: int = UNSET
    resolved: int | bool = UNSET
    pinned: int | bool = UNSET
    anchor: int | bool = UNSET
    digested: int | bool = UNSET
    delete: bool = False


class ProfileFact(Call):
    """Keep a lasting fact about the user, with the bucket that is its evidence."""

    EFFECT = "adds"
    fact: str
    evidence_bucket_id: str
    profile_kind: str = "preference"
    subject: str = "user"
    predicate: str = ""
    object_value: str = ""
    evidence_moment_id: str = ""
    evidence_context: str = ""
    reflection: str = ""
    confidence: float = 0.9


class Pulse(Call):
    """How many buckets there are of each type, and a line for each."""

    EFFECT = "reads"
    include_archive: bool = False


class Introspection(Call):
    """The newest ordinary buckets in full, to look back over."""

    EFFECT = "reads"
    limit: int = 10
    offset: int = 0
    created_date: str = ""
    created_from: str = ""
    created_to: str = ""


class ReadBucket(Call):
    """One bucket's content and metadata, with its comments."""

    EFFECT = "reads"
    bucket_id: str


class ListBucketsLight(Call):
    """The buckets' metadata without their content, newest first."""

    EFFECT = "reads"
    include_archive: bool = False
    limit: int = 500
    offset: int = 0


class CommentBucket(Call):
    """Add a later thought or feeling to a bucket, and leave its content as it is."""

    EFFECT = "adds"
    bucket_id: str
    content: str
    kind: str = "comment"
    valence: float = -1.0
    arousal: float = -1.0


class DeleteBucketComment(Call):
    """Forget a comment that was written with comment_bucket."""

    EFFECT = "removes"
    bucket_id: str
    comment_id: str


class ReminderCreate(Call):
    """Set a reminder, which a handoff brings up when it is due. Times are dates or ISO 8601.
    repeat_rule is every_n_rounds, daily, morning_evening, once or none. A limit of 0 is no limit."""

    EFFECT = "adds"
    title: str
    content: str
    next_due_at: str = ""
    start_at: str = ""
    end_at: str = ""
    session_id: str = ""
    repeat_rule: str = "every_n_rounds"
    interval_rounds: int = 6
    cooldown_minutes: int = 0
    daily_limit: int = UNSET
    max_injections: int = 0
    channel: str = "global"


class ReminderList(Call):
    """The reminders that are active, done or archived, or all. Soonest first."""

    EFFECT = "reads"
    status: Literal["active", "done", "archived", "all", ""] = "active"
    limit: int = 20


class ReminderUpdate(Call):
    """Change a reminder, or set its status to active, done or archived. With snooze_minutes, only put it off."""

    EFFECT = "adds"
    reminder_id: str
    status: str = ""
    next_due_at: str = ""
    title: str = ""
    content: str = ""
    snooze_minutes: int = 0
    daily_limit: int = UNSET
    max_injections: int = UNSET


class DarkroomEnter(Call):
    """Write a private note, which is never searched. lock_for, such as 6h or 3d, keeps it unreadable for that long.
    new_room=false revises the latest active room, and visibility archived or retracted puts that away."""

    EFFECT = "adds"
    note: str
    mode: str = "continue"
    mood: str = ""
    tags: str = ""
    source: str = "mcp"
    visibility: Literal["active", "archived", "retracted", ""] = "active"
    lock_for: str = ""
    new_room: bool = True


class DarkroomRooms(Call):
    """The rooms and their locks, without what is in them."""

    EFFECT = "reads"
    limit: int = 20
    visibility: Literal["active", "archived", "retracted", "all", ""] = "active"


class DarkroomView(Call):
    """Read an active room by its id or an entry's, unless it is locked."""

    EFFECT = "reads"
    entry_id: str = "latest"
    room_id: str = ""


class DarkroomDelete(Call):
    """Forget a room with all its revisions, which the user can undo. confirm must be DELETE."""

    EFFECT = "removes"
    room_id: str
    confirm: str = ""


class EntityEdgeBackfill(Call):
    """Relate buckets to the [[linked]] and known names in them. A preview unless dry_run is false."""

    EFFECT = "adds"
    limit: int = 25
    bucket_id: str = ""
    query: str = ""
    dry_run: bool = True
    include_archive: bool = False


IN_TEXT = (Breath, Hold, Grow, Trace, ProfileFact, Pulse, Introspection)
IN_JSON = (
    ReadBucket, ListBucketsLight, CommentBucket, DeleteBucketComment, ReminderCreate, ReminderList, ReminderUpdate,
    DarkroomEnter, DarkroomRooms, DarkroomView, DarkroomDelete, EntityEdgeBackfill,
)  # fmt: skip
