"""Importing OpenClaw's own memory, which is the one thing that a client of this dialect can have read from disk."""

from msgspec import Struct

from tars.dialects.base import Context


class Migrated(Struct, rename="camel"):
    daily_logs_migrated: int
    memory_md_migrated: bool
    sessions_created: list[str]
    errors: list[str]


def migrate(context: Context) -> Migrated:
    raise NotImplementedError
