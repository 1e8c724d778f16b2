"""The routes for threads and their messages."""

import uuid
from typing import Annotated, Any

from msgspec import Meta

from tars.dialects.cortex import shapes
from tars.errors import InputError
from tars.server.rest.base import Get, Name, Post
from tars.server.rest.tenants import Caller

LONGEST_WAIT = 600  # seconds

Positive = Annotated[int, Meta(ge=1)]


class ListSessions(Get):
    """Every chat, meeting and journal, oldest first."""

    PATHS = ("/sessions",)

    def data(self, caller: Caller) -> list[shapes.Session]:
        from tars.dialects.cortex import threads

        space = caller.context.space
        return [threads.describe(space, thread) for thread in threads.all_threads(space)]


class CreateSession(Post):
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


class AddMessage(Post):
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


class CloseSession(Post):
    """Close a thread. Its notes are finished in the background, and it can be written to again."""

    PATHS = ("/sessions/{thread_id}/close",)
    thread_id: Name

    def data(self, caller: Caller) -> shapes.Session:
        from tars.dialects.cortex import threads

        return threads.describe(caller.context.space, threads.close(caller.context.space, self.thread_id))


class CloseAndWait(Post):
    """Close a thread, and wait for its notes: 408 if they take longer than the timeout."""

    PATHS = ("/sessions/{thread_id}/close-and-wait",)
    thread_id: Name
    timeout_secs: Positive = 120
    poll_interval_ms: Positive = 500

    def data(self, caller: Caller) -> shapes.Closed:
        from tars.dialects.cortex import threads

        return threads.close_and_wait(caller.context, self.thread_id, min(self.timeout_secs, LONGEST_WAIT))
