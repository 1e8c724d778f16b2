"""Each route: its fields are its input, its docstring its description, and what `data` returns is its reply."""

import uuid
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from tars.dialects.base import Tool
from tars.dialects.cortex import shapes
from tars.dialects.cortex.shapes import USUAL_MIN_SCORE, Layer, Layers, Limit, Scope, Uri
from tars.errors import InputError
from tars.server.rest.tenants import Caller

BASE = "/api/v2"
LONGEST_WAIT = 600  # seconds

Name = Annotated[str, Meta(examples=["default"])]
Positive = Annotated[int, Meta(ge=1)]


class Size(Struct):
    file_count: int
    total_size: int


class Triggered(Struct, omit_defaults=True):
    status: str
    message: str
    thread_id: str = ""


class ThreadIndexed(Struct):
    thread_id: str
    indexed: int
    skipped: int
    errors: int


class AllIndexed(Struct):
    threads_processed: int
    total_indexed: int
    total_skipped: int
    total_errors: int


class TenantStats(Struct):
    tenant_id: str
    session_count: int
    message_count: int
    memory_count: int


class Operation(Tool):
    METHOD: ClassVar[Literal["GET", "POST"]]
    PATHS: ClassVar[tuple[str, ...]]

    def data(self, caller: Caller) -> Any:
        """Called on a worker thread."""
        raise NotImplementedError


class _Get(Operation):
    METHOD = "GET"
    EFFECT = "reads"


class _Post(Operation):
    METHOD = "POST"
    EFFECT = "adds"


class _Query(Operation):
    METHOD = "POST"
    EFFECT = "reads"


class ListSessions(_Get):
    """Every chat, meeting and journal, oldest first."""

    PATHS = ("/sessions",)

    def data(self, caller: Caller) -> list[shapes.Session]:
        from tars.dialects.cortex import threads

        space = caller.context.space
        return [threads.describe(space, thread) for thread in threads.all_threads(space)]


class CreateSession(_Post):
    """Start a thread, by default under a new UUID. One that exists keeps its messages."""

    PATHS = ("/sessions",)
    thread_id: Name = ""
    title: str = ""
    user_id: str = ""
    agent_id: str = ""

    def data(self, caller: Caller) -> shapes.Session:
        from tars.dialects.cortex import threads

        thread = threads.start(
            caller.context, self.thread_id or str(uuid.uuid4()), self.title, self.user_id, self.agent_id
        )
        return threads.describe(caller.context.space, thread)


class AddMessage(_Post):
    """Add a message to a thread, which is created if need be. The role is user, assistant or system."""

    PATHS = ("/sessions/{thread_id}/messages",)
    thread_id: Name
    role: Annotated[str, Meta(examples=["user"])]
    content: str
    metadata: dict[str, Any] | None = None

    def data(self, caller: Caller) -> str:
        from tars.dialects.cortex import threads

        if self.role.lower() not in ("user", "assistant", "system"):
            raise InputError("The role must be user, assistant or system.")
        return threads.saved(threads.add_message(caller.context, self.thread_id, self.role, self.content))


class CloseSession(_Post):
    """Close a thread. Its notes are finished in the background, and it can be written to again."""

    PATHS = ("/sessions/{thread_id}/close",)
    thread_id: Name

    def data(self, caller: Caller) -> shapes.Session:
        from tars.dialects.cortex import threads

        return threads.describe(caller.context.space, threads.close(caller.context.space, self.thread_id))


class CloseAndWait(_Post):
    """Close a thread, and wait for its notes: 408 if they take longer than the timeout."""

    PATHS = ("/sessions/{thread_id}/close-and-wait",)
    thread_id: Name
    timeout_secs: Positive = 120
    poll_interval_ms: Positive = 500

    def data(self, caller: Caller) -> shapes.Closed:
        from tars.dialects.cortex import threads

        return threads.close_and_wait(caller.context, self.thread_id, min(self.timeout_secs, LONGEST_WAIT))


class Search(_Query):
    """Search by meaning and by keyword. A score under 0.6 is a weak match."""

    PATHS = ("/search",)
    query: str
    thread: Scope = ""
    scope: Scope = ""
    limit: Limit = 10
    min_score: float = USUAL_MIN_SCORE
    return_layers: Layers = ("L0",)

    def data(self, caller: Caller) -> list[shapes.Hit]:
        from tars.dialects.cortex.searching import search

        return search(
            caller.context, self.query, self.thread or self.scope, self.limit, self.min_score, self.return_layers
        )


class Explore(_Query):
    """Search, and also show the directories that hold the matches."""

    PATHS = ("/filesystem/explore",)
    query: str
    start_uri: Scope = ""
    return_layers: Layers = ("L0",)

    def data(self, caller: Caller) -> shapes.Explored:
        from tars.dialects.cortex.searching import explore

        return explore(caller.context, self.query, self.start_uri, self.return_layers)


class ListDirectory(_Get):
    """List a directory. One that is not there is empty."""

    PATHS = ("/filesystem/list",)
    uri: Uri = "cortex://session"
    recursive: bool = False
    include_abstracts: bool = False
    include_layers: bool = False

    def data(self, caller: Caller) -> shapes.Listing:
        from tars.dialects.cortex.tree import Tree

        return Tree(caller.context.space).listing(self.uri, recursive=self.recursive, abstracts=self.include_abstracts)


class ReadFile(_Get):
    """A file's text. The path may leave out cortex://."""

    PATHS = ("/filesystem/read/{path:path}",)
    path: Uri

    def data(self, caller: Caller) -> str:
        from tars.dialects.cortex.tree import Tree

        return Tree(caller.context.space).read(self.path, "L2").content


class WriteFile(_Post):
    """Store a memory, under user/ or agent/, or else a document. The reply is its URI."""

    PATHS = ("/filesystem/write",)
    path: Annotated[str, Meta(examples=["cortex://resources/notes.md"])]
    content: str

    def data(self, caller: Caller) -> str:
        from tars.dialects.cortex.editing import write

        return write(caller.context, self.path, self.content)


class Measure(_Get):
    """How many files and bytes are at a URI."""

    PATHS = ("/filesystem/stats",)
    uri: Uri

    def data(self, caller: Caller) -> Size:
        from tars.dialects.cortex.tree import Tree
        from tars.dialects.cortex.uris import place_of

        tree, place = Tree(caller.context.space), place_of(self.uri)
        files = [file] if (file := tree.file(place)) else tree.files(place)
        return Size(len(files), sum(len(each.content.encode()) for each in files))


class _Read(_Get):
    LAYER: ClassVar[Layer]
    uri: Uri

    def data(self, caller: Caller) -> shapes.Text:
        from tars.dialects.cortex.tree import Tree

        return Tree(caller.context.space).read(self.uri, self.LAYER)


class GetAbstract(_Read):
    """About 100 tokens on a directory, or on a file's directory."""

    PATHS = ("/filesystem/abstract",)
    LAYER = "L0"


class GetOverview(_Read):
    """Up to 2,000 tokens on a directory, or on a file's directory."""

    PATHS = ("/filesystem/overview",)
    LAYER = "L1"


class GetContent(_Read):
    """A whole file."""

    PATHS = ("/filesystem/content",)
    LAYER = "L2"


class Extract(_Post):
    """Close a thread, so that its notes are finished in the background."""

    PATHS = ("/automation/extract/{thread_id}",)
    thread_id: Name

    def data(self, caller: Caller) -> Triggered:
        CloseSession(self.thread_id).data(caller)
        return Triggered("extraction_triggered", "The thread is closed, and its notes are queued.", self.thread_id)


class Reindex(_Post):
    """Bring the search index up to date."""

    PATHS = ("/automation/reindex", "/automation/sync")

    def data(self, caller: Caller) -> Triggered:
        from tars.dialects.cortex.upkeep import update_index

        return Triggered("reindex_triggered", update_index(caller.context).message)


class IndexThread(_Post):
    """Bring the search index up to date, and count what it has of one thread."""

    PATHS = ("/automation/index/{thread_id}",)
    thread_id: Name

    def data(self, caller: Caller) -> ThreadIndexed:
        from tars.dialects.cortex.upkeep import update_index

        done = update_index(caller.context, self.thread_id)
        return ThreadIndexed(self.thread_id, done.indexed_files, done.skipped_files, done.error_files)


class IndexAll(_Post):
    """Bring the search index up to date, and count what it has."""

    PATHS = ("/automation/index-all",)

    def data(self, caller: Caller) -> AllIndexed:
        from tars.dialects.cortex.threads import all_threads
        from tars.dialects.cortex.upkeep import update_index

        done = update_index(caller.context)
        return AllIndexed(
            len(all_threads(caller.context.space)), done.indexed_files, done.skipped_files, done.error_files
        )


class ListTenants(_Get):
    """The personas that this token reaches."""

    PATHS = ("/tenants", "/tenants/tenants")

    def data(self, caller: Caller) -> list[str]:
        return caller.tenants()


class SwitchTenant(_Query):
    """Send the owner's later requests to this persona, which is created if need be. Other tokens stay with theirs."""

    PATHS = ("/tenants/switch", "/tenants/tenants/switch")
    tenant_id: Name

    def data(self, caller: Caller) -> str:
        caller.switch(self.tenant_id)
        return self.tenant_id


class CountTenant(_Get):
    """How much a persona holds."""

    PATHS = ("/tenants/{tenant_id}/stats",)
    tenant_id: Name

    def data(self, caller: Caller) -> TenantStats:
        from tars.dialects.cortex import threads

        space = caller.open(self.tenant_id).space
        sessions = [threads.describe(space, thread) for thread in threads.all_threads(space)]
        messages = sum(session.message_count for session in sessions)
        return TenantStats(self.tenant_id, len(sessions), messages, space.memories.count())


_OPERATIONS: tuple[type[Operation], ...] = (
    ListSessions, CreateSession, AddMessage, CloseSession, CloseAndWait, Search,
    ListDirectory, ReadFile, WriteFile, Measure, GetAbstract, GetOverview, GetContent, Explore,
    Extract, Reindex, IndexThread, IndexAll, ListTenants, SwitchTenant, CountTenant,
)  # fmt: skip

BY_PATH: dict[str, dict[str, type[Operation]]] = {
    path: {each.METHOD: each for each in _OPERATIONS if path in each.PATHS}
    for operation in _OPERATIONS
    for path in operation.PATHS
}
