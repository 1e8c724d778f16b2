"""Commands that set up, count, check and repair."""

import os
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import asdict

from tars.cli.backups import agrees_to_restore
from tars.cli.common import (
    GlobalOption,
    JsonOption,
    PersonaOption,
    open_home,
    open_tools,
    show,
    show_json,
    tell,
)
from tars.personas import DEFAULT_PERSONA
from tars.text import plural

_MARKS = {"ok": "ok  ", "note": "note", "problem": "FAIL", "fixed": "done"}


def init(_persona: PersonaOption = DEFAULT_PERSONA, as_json: JsonOption = False) -> None:
    """Give this folder a memory of its own in .tars/, which every command run below it then uses."""
    from tars.app.project import init_project

    root = init_project(Path.cwd())
    show_json({"home": str(root)}) if as_json else show(str(root))
    if os.environ.get("TARS_HOME"):
        tell("TARS_HOME is set and comes first: unset it to use this project's memory.")
    else:
        tell("Git ignores its memories and tokens. --with-global also reads your own memory; --global uses only that.")


def stats(
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Count what a persona remembers."""
    from tars.tools import stats

    with open_tools(persona, use_global) as tools:
        counted = stats.stats(tools.space)
    if as_json:
        show_json(counted)
        return
    for name, value in asdict(counted).items():
        text = ", ".join(f"{count:,} {each}" for each, count in value.items()) if isinstance(value, dict) else value
        show(f"{name.replace('_', ' '):13} {text if text != '' else 'none'}")


def reindex(
    persona: PersonaOption = DEFAULT_PERSONA, as_json: JsonOption = False, use_global: GlobalOption = False
) -> None:
    """Build the search index again from the ledger."""
    with open_home(use_global) as tars:
        companion = tars.open(persona)
        companion.index.drop()
        companion.settle()
        count, embedded = companion.index.keywords.size(), not companion.index.vectors.behind()
    if as_json:
        show_json({"records": count, "embedded": embedded})
    else:
        show(f"Indexed {plural(count, 'record')}{'' if embedded else ', by keyword only'}.")


def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="First repair what can be repaired.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="With --fix, restore a damaged ledger unasked.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Check the settings, memories, models, microphone and MCP clients, and say what to do about any problem."""
    from tars.app.health import examine
    from tars.app.repairs import repair
    from tars.connect.checking import check_registrations

    with open_home(use_global) as tars:
        tars.persona(persona)
        repairs = repair(tars, lambda name, backup: yes or agrees_to_restore(name, backup)) if fix else []
        findings = [*repairs, *examine(tars), *check_registrations()]
    if as_json:
        show_json(findings)
    else:
        width = max(len(each.name) for each in findings)
        show("\n".join(f"{_MARKS[each.state]}  {each.name:{width}}  {each.detail}" for each in findings))
    if any(each.state == "problem" for each in findings):
        raise typer.Exit(1)
