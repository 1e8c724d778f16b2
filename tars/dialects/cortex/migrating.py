"""Importing OpenClaw's own memory. A client names no path: this is the one place that it can have read from disk."""

from pathlib import Path

from msgspec import Struct

from tars.app.importing import import_paths
from tars.dialects.base import Context
from tars.dialects.cortex.files import thread_of
from tars.errors import InputError, NotFoundError
from tars.importers.stores import openclaw

WORKSPACE = "~/.openclaw/workspace"


class Migrated(Struct, rename="camel"):
    daily_logs_migrated: int
    memory_md_migrated: bool
    sessions_created: list[str]
    errors: list[str]


def migrate(context: Context) -> Migrated:
    if not context.is_owner:
        raise InputError(f"A client's token cannot have files read: the user can run `tars import {WORKSPACE}`.")
    # File by file, since importing the folder would take in whatever else the agent keeps there.
    files = [file for store in openclaw.find(Path(WORKSPACE).expanduser()) for file in store.claims]
    if not files:
        raise NotFoundError(f"There is no MEMORY.md or daily log in {WORKSPACE}: give `tars import` the right folder.")
    imported = import_paths(context.tars, context.companion.persona.name, files)
    errors = [f"{each.path}: {each.reason}" for each in imported.skipped]
    read = {file.name for file in files if not any(error.startswith(str(file)) for error in errors)}
    episodes = map(context.space.episodes.require, imported.episodes)
    sessions = [thread_of(episode) for episode in episodes if episode.kind != "document"]
    return Migrated(len(read - {openclaw.NOTES}), openclaw.NOTES in read, sessions, errors)
