"""Commands that store, list and forget records."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from tars.cli.common import (
    GlobalOption,
    JsonOption,
    PersonaOption,
    call_of,
    open_persona,
    open_tools,
    show,
    show_json,
    show_page,
    show_record,
    show_records,
    tell,
)
from tars.cli.options import (
    ArousalOption,
    IdArgument,
    ImportanceOption,
    KindOption,
    OwnerOption,
    ScopeOption,
    TagsOption,
    ValenceOption,
    WithGlobalOption,
)
from tars.errors import InputError
from tars.personas import DEFAULT_PERSONA
from tars.tools import specs

if TYPE_CHECKING:
    from tars.tools.lines import Shown


class Listed(StrEnum):
    memory = "memory"
    episode = "episode"
    reminder = "reminder"


def remember(
    text: str,
    kind: KindOption = None,
    tag: TagsOption = None,
    date: Annotated[str | None, typer.Option(help="When it happened; for an action, when it is due.")] = None,
    pin: Annotated[bool, typer.Option("--pin", help="Never let it fade, and put it in every prompt.")] = False,
    scope: ScopeOption = None,
    about: Annotated[list[str] | None, typer.Option(metavar="ENTITY", help="Whom or what it describes.")] = None,
    owner: OwnerOption = None,
    importance: ImportanceOption = None,
    valence: ValenceOption = None,
    arousal: ArousalOption = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Store one memory."""
    call = call_of(
        specs.Remember,
        text=text,
        kind=kind,
        tags=tag,
        date=date,
        pinned=pin,
        scope=scope,
        about=about,
        owner=owner,
        importance=importance,
        valence=valence,
        arousal=arousal,
    )
    with open_tools(persona, use_global, writes=True) as tools:
        show_record(tools.space, tools.remember(call), as_json)


def list_(
    type: Annotated[Listed, typer.Option(help="What to list.")] = Listed.memory,
    kind: KindOption = None,
    scope: ScopeOption = None,
    tag: Annotated[str | None, typer.Option(help="Only memories with this tag.")] = None,
    all: Annotated[bool, typer.Option("--all", help="Also what is done, superseded, archived or forgotten.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """List memories, episodes or reminders. The persona's inner life shows only with --kind or --all."""
    from tars.memory.memories import CURRENT
    from tars.memory.records import KINDS, ORDINARY_KINDS

    with open_tools(persona, use_global) as tools:
        space = tools.space
        records: Sequence[Shown]
        if type is Listed.episode:
            records = space.episodes.recent(kind=kind, scope=scope, forgotten=all)
        elif type is Listed.reminder:
            records = space.reminders.recent(scope=scope, finished=all)
        else:
            kinds = [kind] if kind else KINDS if all else ORDINARY_KINDS
            records = space.memories.recent(kinds=kinds, statuses=None if all else CURRENT, scope=scope, tag=tag)
        adders = (
            "`tars remind` sets one"
            if type is Listed.reminder
            else "`tars remember`, `tars listen` and `tars import` add to memory"
        )
        show_records(space, records, as_json, if_none=f"Nothing here yet: {adders}.")


def show_(
    id: Annotated[str, typer.Argument(metavar="ID", help="An id, a unique prefix of one, or a record's tars:// path.")],
    layer: Annotated[int, typer.Option(min=0, max=2, help="0 the abstract, 1 the overview, 2 every turn.")] = 2,
    with_global: WithGlobalOption = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Show any record: a memory with its evidence, comments and history, an episode, a turn…"""
    with open_tools(persona, use_global, with_global=with_global) as tools:
        show_page(*tools.find(id), as_json, layer)


def forget(
    id: IdArgument,
    purge: Annotated[bool, typer.Option("--purge", help="Erase it from every file, for good.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Purge without asking.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Hide a record, and all that repeats it. `restore` undoes this, but not a purge."""
    if purge:
        _purge(id, yes, persona, as_json, use_global)
        return
    from tars.tools.replies import forgotten_text
    from tars.tools.shapes import record_json

    with open_tools(persona, use_global, writes=True) as tools:
        forgotten = tools.forget(call_of(specs.Forget, id=id))
        shapes = [record_json(tools.space, record) for record in forgotten]
        show_json(shapes[0] if len(shapes) == 1 else shapes) if as_json else show(
            forgotten_text(tools.space, forgotten)
        )


def _purge(id: str, yes: bool, persona: str, as_json: bool, use_global: bool) -> None:
    with open_persona(persona, use_global) as companion:
        if not yes:
            planned = companion.purge(id, dry_run=True)
            if not sys.stdin.isatty():
                raise InputError(f"That would erase {planned} for good: add --yes to do it.")
            tell("\n  ".join([f"This erases {planned} for good.", *planned.preview]))
            typer.confirm("Purge?", abort=True, err=True)
        purged = companion.purge(id)
        companion.settle()
    shape = {"id": id, "status": "purged", "erased": purged.erased, "shortened": purged.shortened}
    show_json(shape) if as_json else show(f"Purged {purged}.")


def restore(
    id: IdArgument,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Bring back what was forgotten."""
    with open_tools(persona, use_global, writes=True) as tools:
        show_record(tools.space, tools.restore(id), as_json, "Restored ")
