"""Commands for entities, relations and tags."""

from typing import Annotated

import typer
from msgspec.structs import asdict

from tars.cli.common import (
    GlobalOption,
    JsonOption,
    PersonaOption,
    call_of,
    open_tools,
    show,
    show_json,
    show_page,
    show_record,
    show_records,
    tell,
)
from tars.cli.options import (
    AsOfOption,
    TagsOption,
)
from tars.errors import InputError
from tars.personas import DEFAULT_PERSONA
from tars.tools import specs

EndArgument = Annotated[str, typer.Argument(help="An entity's name or a record's id.")]


def entity(
    name: Annotated[str | None, typer.Argument(help="With no name, list them all.")] = None,
    type: Annotated[str | None, typer.Option(help="Such as person, place or project.")] = None,
    alias: Annotated[list[str] | None, typer.Option(help="Another name for it. Repeat it for several.")] = None,
    tag: TagsOption = None,
    observe: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="A memory to store about it.")] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """List entities, show one, or with any option add one or add to it."""
    adds = bool(type or alias or tag or observe)
    if adds and not name:
        raise InputError("Name the entity, as in `tars entity Ana --type person`.")
    with open_tools(persona, use_global, writes=bool(observe)) as tools:
        space = tools.space
        if not name:
            show_records(space, space.graph.visible(), as_json, if_none="No entities yet: `tars relate` adds some.")
            return
        if adds:
            tools.describe(name, type=type or "", aliases=alias or (), tags=tag or (), observations=observe or ())
        show_page(space, space.graph.entity(tools.named(name)), as_json)


def relate(
    subject: EndArgument,
    predicate: Annotated[str, typer.Argument(help="Such as works_at.")],
    object: EndArgument,
    since: Annotated[str | None, typer.Option("--since", "--from", help="The day it began.")] = None,
    end: Annotated[bool, typer.Option("--end", help="It ended today.")] = False,
    until: Annotated[str | None, typer.Option(help="It ended, or will end, on this day.")] = None,
    weight: Annotated[float, typer.Option(help="How strong it is, from 0 to 1.")] = 1.0,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Add a relation, or end one."""
    call = call_of(
        specs.Relate, subject=subject, predicate=predicate, object=object, since=since, end=until or end, weight=weight
    )
    with open_tools(persona, use_global) as tools:
        show_record(tools.space, tools.relate(call), as_json)


def graph(
    start: EndArgument,
    hops: Annotated[int, typer.Option(help="How far to walk.")] = 2,
    as_of: AsOfOption = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Walk the relations around an entity or a record, in both directions."""
    from tars.tools.replies import walk_text

    with open_tools(persona, use_global) as tools:
        steps = tools.graph(call_of(specs.Graph, start=start, hops=hops, as_of=as_of))
        if as_json:
            show_json([asdict(relation) | {"hop": hop} for hop, step in enumerate(steps, 1) for relation in step])
        else:
            show(walk_text(tools.space, steps))


def tags(
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """List the tags in use, the commonest first. `tars list --tag TAG` lists the memories with one."""
    with open_tools(persona, use_global) as tools:
        counts = tools.space.census.tags()
    if as_json:
        show_json([{"tag": tag, "count": count} for tag, count in counts.items()])
    elif counts:
        show("\n".join(f"{count:5}  {tag}" for tag, count in counts.items()))
    else:
        tell("No tags yet: `tars remember TEXT --tag TAG` adds one.")
