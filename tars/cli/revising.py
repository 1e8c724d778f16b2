"""Commands that keep memories right."""

from typing import Annotated

import typer

from tars.cli.common import (
    GlobalOption,
    JsonOption,
    PersonaOption,
    call_of,
    open_tools,
    show,
    show_json,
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
    ValenceOption,
)
from tars.errors import InputError
from tars.personas import DEFAULT_PERSONA
from tars.tools import specs


def revise(
    id: IdArgument,
    text: Annotated[str | None, typer.Option(help="The corrected words.")] = None,
    status: Annotated[str | None, typer.Option(help="done, confirmed, invalid, archived, or active again.")] = None,
    comment: Annotated[str | None, typer.Option(help="A later thought, kept beside it.")] = None,
    pin: Annotated[bool | None, typer.Option("--pin/--unpin", help="A pinned memory never fades.")] = None,
    kind: KindOption = None,
    date: Annotated[str | None, typer.Option(help="When it happened.")] = None,
    due: Annotated[str | None, typer.Option(help="When an action is due.")] = None,
    expires: Annotated[str | None, typer.Option(help="The day from which it no longer holds.")] = None,
    replaced_by: Annotated[str | None, typer.Option(metavar="ID", help="The memory that is true now.")] = None,
    owner: OwnerOption = None,
    tag: Annotated[list[str] | None, typer.Option(help="Replaces its tags. Repeat it for several.")] = None,
    scope: ScopeOption = None,
    importance: ImportanceOption = None,
    valence: ValenceOption = None,
    arousal: ArousalOption = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Change a memory, and keep its history. The word "none" clears --due, --expires, --owner, --tag and --scope."""
    call = call_of(
        specs.Revise,
        id=id,
        text=text,
        status=status,
        comment=comment,
        pinned=pin,
        kind=kind,
        date=date,
        due=due,
        expires=expires,
        replaced_by=replaced_by,
        owner=owner,
        tags=tag,
        scope=scope,
        importance=importance,
        valence=valence,
        arousal=arousal,
    )
    with open_tools(persona, use_global, writes=True) as tools:
        show_record(tools.space, tools.revise(call), as_json)


def review(
    id: Annotated[str | None, typer.Argument(metavar="[ID]", help="The entry to settle.")] = None,
    verdict: Annotated[
        str | None,
        typer.Argument(help="For a pair: replace (the newer is true), both or same. For an action: accept or dismiss."),
    ] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """List the memories that may conflict and the actions said to be done, or settle one."""
    from tars.tools.reviewing import to_review

    if id and not verdict:
        raise InputError(f"Say what holds: `tars review {id}` and then replace, both or same; or accept or dismiss.")
    with open_tools(persona, use_global, writes=bool(id)) as tools:
        if id:
            show_record(tools.space, tools.revise(call_of(specs.Revise, id=id, verdict=verdict)), as_json)
            return
        entries = to_review(tools.space)
        show_records(tools.space, entries, as_json, if_none="There is nothing to review.")
        if entries and not as_json:
            tell("Settle a pair with `tars review ID replace`, `both` or `same`; an action with `accept` or `dismiss`.")


def reflect(
    action: Annotated[str, typer.Argument(help="consolidate, audit, introspect or undo.")] = "consolidate",
    confirm: Annotated[bool, typer.Option("--confirm", "--yes", help="Make the changes, not only show them.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Tidy memory, audit it for junk, or look it over. It previews unless confirmed; undo reverses the last run."""
    from tars.tools.reflecting import report_text

    call = call_of(specs.Reflect, action=action, confirm=confirm or action == "undo")
    with open_tools(persona, use_global, writes=call.confirm) as tools:
        report = tools.reflect(call)
        show_json(report) if as_json else show(report_text(report, "add --confirm to make them"))
