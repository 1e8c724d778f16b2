"""Commands that carry things from one day to the next."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tars.app.editor import chosen_editor
from tars.cli.common import (
    SOURCE,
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
)
from tars.cli.options import (
    ScopeOption,
    WithGlobalOption,
)
from tars.errors import InputError
from tars.files import read_text
from tars.personas import DEFAULT_PERSONA
from tars.text import count_tokens
from tars.tools import paths, specs

JOURNAL_DRAFT = "journal-draft.md"


def briefing(
    about: Annotated[str | None, typer.Option(help="Prepare for this person or topic instead.")] = None,
    scope: ScopeOption = None,
    with_global: WithGlobalOption = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Where we left off: the profile, recent episodes, open actions and due reminders."""
    with open_tools(persona, use_global, with_global=with_global) as tools:
        text = tools.briefing(call_of(specs.Briefing, scope=scope, about=about))
    show_json({"text": text, "tokens": count_tokens(text)}) if as_json else show(text)


def remind(
    text: Annotated[str | None, typer.Argument(help="What to be reminded of. With no text or id, list them.")] = None,
    due: Annotated[str | None, typer.Option(help='Such as "tomorrow 9am" or 20m. With --id, snoozes it.')] = None,
    turns: Annotated[int | None, typer.Option(metavar="N", help="Due after you have said N more things.")] = None,
    repeat: Annotated[
        str | None, typer.Option(help="twice daily, daily, weekdays, weekly, monthly, yearly or turns.")
    ] = None,
    id: Annotated[str | None, typer.Option("--id", metavar="ID", help="The reminder to change.")] = None,
    status: Annotated[str | None, typer.Option(help="done, cancelled, snoozed (an hour) or active.")] = None,
    scope: ScopeOption = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Set, list, snooze or complete reminders. Due ones are in the briefing."""
    call = call_of(specs.Remind, text=text, due=due, turns=turns, repeat=repeat, id=id, status=status, scope=scope)
    with open_tools(persona, use_global) as tools:
        result = tools.remind(call)
        if isinstance(result, list):
            show_records(tools.space, result, as_json, if_none="No reminders: `tars remind TEXT --due WHEN` sets one.")
        else:
            show_record(tools.space, result, as_json)


def journal(
    text: Annotated[str | None, typer.Argument(help="With none, $EDITOR opens; - reads standard input.")] = None,
    scope: ScopeOption = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Write a journal entry, from which memories are drawn. `tars list --type episode --kind journal` lists them."""
    from tars.tools.recording import Recorded
    from tars.tools.replies import recorded_text
    from tars.tools.shapes import record_json

    with open_persona(persona, use_global) as companion:
        if text is None and companion.space.key:
            raise InputError(f"{persona} is locked, and an editor needs a plain file: run `tars journal -` and type.")
        draft = companion.space.folder / JOURNAL_DRAFT
        entry = _edit(draft) if text is None else _piped() if text == "-" else text
        if not entry.strip():
            raise InputError("The entry is empty, so nothing was stored.")
        recorded = companion.tools(SOURCE).record(call_of(specs.Record, text=entry, close=True, scope=scope))
        if text is None:  # only now, so that a refused entry is there to edit the next time
            draft.unlink()
        companion.settle()
        assert isinstance(recorded, Recorded)
        episode = companion.space.episodes.require(recorded.episode.id)
        show_json(record_json(companion.space, episode)) if as_json else show(recorded_text(recorded))


def _piped() -> str:
    from tars.memory.intake import MAX_TURN

    if len(text := sys.stdin.read(MAX_TURN + 1)) > MAX_TURN:  # the rest may have no end
        raise InputError(f"The entry is over the limit of {MAX_TURN:,} characters: split it, or use `tars import`.")
    return text


def scratchpad(
    text: Annotated[str | None, typer.Argument(help="A note to add. With none, show them all.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Empty it first.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Working notes, which are never searched or turned into memories."""
    path = str(paths.SCRATCHPAD)
    with open_tools(persona, use_global) as tools:
        with tools.space.transaction():
            if clear:
                tools.forget(specs.Forget(path))
            if text is not None:
                tools.record(call_of(specs.Record, text=text, path=path))
        show_records(tools.space, tools.space.scratchpad.read(), as_json, if_none="The scratchpad is empty.")


def notes(
    room: Annotated[str | None, typer.Argument(help="With none, list the rooms.")] = None,
    text: Annotated[str | None, typer.Argument(help="A new revision. With none, read the room.")] = None,
    unlock: Annotated[str | None, typer.Option(metavar="WHEN", help="Unreadable until then, such as 3d.")] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """The persona's private notes, which are never searched and may be locked until a time."""
    if unlock and text is None:
        raise InputError("A lock goes with a note: give a room and its text too.")
    with open_tools(persona, use_global) as tools:
        space = tools.space
        if room is None:
            show_records(space, space.rooms.recent(), as_json, if_none="There are no private notes.")
        elif text is None:
            show_page(space, space.rooms.open(room), as_json)
        else:
            tools.record(call_of(specs.Record, text=text, path=str(paths.Path("notes", room)), unlock=unlock))
            show_record(space, space.rooms.open(room), as_json)


def _edit(draft: Path) -> str:
    import click

    draft.touch(mode=0o600)
    try:
        click.edit(editor=chosen_editor() or None, filename=str(draft))
    except click.ClickException as error:
        raise InputError(f"{error.message}: check $EDITOR. Anything you saved is in {draft}.") from error
    return read_text(draft)
