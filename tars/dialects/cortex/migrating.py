"""Importing OpenClaw's own memory. A client names no path: this is the one place that it can have read from disk."""

from pathlib import Path

from msgspec import Struct

from tars.app.importing import import_paths
from tars.dialects.base import Context
from tars.dialects.cortex.files import thread_of
from tars.errors import InputError, NotFoundError

WORKSPACE = "~/.openclaw/workspace"


class Migrated(Struct, rename="camel"):
    daily_logs_migrated: int
    memory_md_migrated: bool
    sessions_created: list[str]
    errors: list[str]


def migrate(context: Context) -> Migrated:
    if not context.is_owner:
        raise InputError(f"A client's token cannot have files read: the user can run `tars import {WORKSPACE}`.")
    workspace = Path(WORKSPACE).expanduser()
    notes, logs = [*workspace.glob("MEMORY.md")], sorted(workspace.glob("memory/????-??-??.md"))
    if not notes and not logs:
        raise NotFoundError(f"There is no MEMORY.md or daily log in {WORKSPACE}: give `tars import` the right folder.")
    imported = import_paths(context.tars, context.companion.persona.name, [*notes, *logs])
    failed = {Path(each.path) for each in imported.skipped}
    return Migrated(
        len(set(logs) - failed),
        bool(set(notes) - failed),
        [thread_of(context.space.episodes.require(id)) for id in imported.episodes],
        [f"{each.path}: {each.reason}" for each in imported.skipped],
    )
