"""`tars backup`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tars.cli.common import GlobalOption, JsonOption, PersonaOption, open_home, open_persona, show, show_json, tell
from tars.errors import InputError
from tars.personas import DEFAULT_PERSONA

if TYPE_CHECKING:
    from tars.memory.backups import Backup

app = typer.Typer(help="Make, list and restore copies of a persona's ledger.", no_args_is_help=True)


@app.command()
def now(
    persona: PersonaOption = DEFAULT_PERSONA, as_json: JsonOption = False, use_global: GlobalOption = False
) -> None:
    """Make a backup, besides the daily ones."""
    with open_persona(persona, use_global) as companion:
        backup = companion.space.backups.make("manual")
    show_json(backup) if as_json else show(backup.path)


@app.command("list")
def list_(
    persona: PersonaOption = DEFAULT_PERSONA, as_json: JsonOption = False, use_global: GlobalOption = False
) -> None:
    """List the backups, newest first."""
    from tars.memory.backups import backups_in

    with open_home(use_global) as tars:
        backups = backups_in(tars.home.space(tars.persona(persona).name))
    if as_json:
        show_json(backups)
    elif backups:
        show("\n".join(map(_line, backups)))
    else:
        tell("There are no backups yet. One is made each day that TARS writes, or now with `tars backup now`.")


@app.command()
def restore(
    which: Annotated[
        str | None, typer.Argument(metavar="[BACKUP]", help="Its number or file name; by default the newest.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Go back to a backup. The ledger that it replaces is kept, and what was purged stays purged."""
    from tars.app import backups

    with open_home(use_global) as tars:
        backup = backups.choose(tars, persona, which)
        if not (yes or agrees_to_restore(persona, backup)):
            raise InputError(f"That would take {persona} back to {backup.time:%Y-%m-%d %H:%M}: add --yes to do it.")
        restored = backups.restore(tars, persona, backup)
        tars.open(persona).settle()
    show_json(restored) if as_json else show(str(restored))


def agrees_to_restore(persona: str, backup: "Backup") -> bool:
    """With no terminal, nobody can."""
    question = f"Take {persona} back to {backup.time:%Y-%m-%d %H:%M}, and set aside what was stored since?"
    return sys.stdin.isatty() and typer.confirm(question, err=True)


def _line(backup: "Backup") -> str:
    size = f"{backup.bytes / 1e6:.1f} MB"
    return f"{backup.number or '':>4}  {backup.time:%Y-%m-%d %H:%M}  {backup.reason:8}  {size:>9}  {backup.path}"
