"""The routes that extract and index on request, and those about tenants."""

from msgspec import Struct

from tars.server.rest.base import Get, Name, Post, Query
from tars.server.rest.sessions import CloseSession
from tars.server.rest.tenants import Caller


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


class Extract(Post):
    """Close a thread, so that its notes are finished in the background."""

    PATHS = ("/automation/extract/{thread_id}",)
    thread_id: Name

    def data(self, caller: Caller) -> Triggered:
        CloseSession(self.thread_id).data(caller)
        return Triggered("extraction_triggered", "The thread is closed, and its notes are queued.", self.thread_id)


class Reindex(Post):
    """Bring the search index up to date."""

    PATHS = ("/automation/reindex", "/automation/sync")

    def data(self, caller: Caller) -> Triggered:
        from tars.dialects.cortex.upkeep import update_index

        return Triggered("reindex_triggered", update_index(caller.context).message)


class IndexThread(Post):
    """Bring the search index up to date, and count what it has of one thread."""

    PATHS = ("/automation/index/{thread_id}",)
    thread_id: Name

    def data(self, caller: Caller) -> ThreadIndexed:
        from tars.dialects.cortex.upkeep import update_index

        done = update_index(caller.context, self.thread_id)
        return ThreadIndexed(self.thread_id, done.indexed_files, done.skipped_files, done.error_files)


class IndexAll(Post):
    """Bring the search index up to date, and count what it has."""

    PATHS = ("/automation/index-all",)

    def data(self, caller: Caller) -> AllIndexed:
        from tars.dialects.cortex.threads import all_threads
        from tars.dialects.cortex.upkeep import update_index

        done = update_index(caller.context)
        return AllIndexed(
            len(all_threads(caller.context.space)), done.indexed_files, done.skipped_files, done.error_files
        )


class ListTenants(Get):
    """The personas that this token reaches."""

    PATHS = ("/tenants", "/tenants/tenants")

    def data(self, caller: Caller) -> list[str]:
        return caller.tenants()


class SwitchTenant(Query):
    """Send the owner's later requests to this persona, which is created if need be. Other tokens stay with theirs."""

    PATHS = ("/tenants/switch", "/tenants/tenants/switch")
    tenant_id: Name

    def data(self, caller: Caller) -> str:
        caller.switch(self.tenant_id)
        return self.tenant_id


class CountTenant(Get):
    """How much a persona holds."""

    PATHS = ("/tenants/{tenant_id}/stats",)
    tenant_id: Name

    def data(self, caller: Caller) -> TenantStats:
        from tars.dialects.cortex import threads

        space = caller.open(self.tenant_id).space
        sessions = [threads.describe(space, thread) for thread in threads.all_threads(space)]
        messages = sum(session.message_count for session in sessions)
        return TenantStats(self.tenant_id, len(sessions), messages, space.memories.count())
