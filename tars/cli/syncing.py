"""`tars sync`."""

from typing import Annotated

import typer

from tars.cli.common import GlobalOption, JsonOption, PersonaOption, open_home, show, show_json, tell
from tars.errors import LockedError
from tars.personas import DEFAULT_PERSONA


def sync(
    target: Annotated[
        str | None, typer.Argument(help="A folder or s3://BUCKET/PREFIX. By default, target in config.toml.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every persona that is here or there.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Exchange changes with your other machines."""
    from tars.app.syncing import open_target, prepare, sync_settled, syncable

    outcomes = {}
    with open_home(use_global) as tars:
        place = open_target(tars, target)
        names = syncable(tars, place) if everyone else [persona]
        for name in names:
            try:
                prepare(tars, name, place)
                outcomes[name] = sync_settled(tars, name, target)
            except LockedError as error:
                if not everyone:
                    raise
                tell(str(error))
                continue
            if not as_json:
                show(f"{name}: {outcomes[name]}.")
        if not everyone and not as_json and (others := [name for name in syncable(tars, place) if name != persona]):
            tell(f"With --all, these are synced too: {', '.join(others)}.")
    if as_json:
        show_json(outcomes if everyone else outcomes[persona])
    if len(outcomes) < len(names):
        raise typer.Exit(1)
