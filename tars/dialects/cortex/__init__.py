"""Cortex Memory's tools, under their old and current names, and those of its OpenClaw plugin MemClaw."""

from tars.dialects.base import Answer, Dialect
from tars.dialects.cortex import memclaw, tools


def _failure(name: str, message: str) -> Answer:
    if name.startswith(memclaw.PREFIX):
        return Answer.json({"error": message}, is_error=True)
    return Answer(f"Failed to {tools.TOOLS[DIALECT.by_name[name]]}: {message}", is_error=True)


DIALECT = Dialect(
    "cortex",
    "The user's long-term memory. Search it before answering about their life, work or past decisions. Store the "
    "messages that are worth keeping, and commit the thread when a topic ends. URIs in a reply can be listed and read.",
    [*tools.TOOLS, *memclaw.TOOLS],
    _failure,
)
