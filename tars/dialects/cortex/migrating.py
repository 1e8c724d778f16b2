"""Importing OpenClaw's own memory, which is the one thing that a client of this dialect can have read from disk."""

from pathlib import Path

from msgspec import Struct

from tars.app.importing import import_paths
from tars.dialects.base import Context
from tars.dialects.cortex.files import document_place, thread_of
from tars.errors import InputError, NotFoundError
from tars.importers.stores.cortex_names import uri


class Migrated(Struct, rename="camel"):
    daily_logs_migrated: int
    memory_md_migrated: bool
    sessions_created: list[str]
    errors: list[str]


def migrate(context: Context) -> Migrated:
    raise NotImplementedError
