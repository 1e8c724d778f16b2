"""`tars persona`."""

import sys
from typing import Annotated, Any

import typer

from tars import personas
from tars.app.locking import is_locked
from tars.cli import locking
from tars.cli.common import GlobalOption, JsonOption, PersonaArgument, PersonaOption, open_home, show, show_json, tell
from tars.errors import InputError, TarsError
from tars.home import Home
from tars.memory.folder import recover_all, refuse_newer
from tars.personas import DEFAULT_PERSONA, DIALS
from tars.text import one_line

app = typer.Typer(help="List, add, edit, copy, lock and delete personas.", no_args_is_help=True)

Title = Annotated[str | None, typer.Option(help="The name that is shown.")]
Prompt = Annotated[str | None, typer.Option(help="Who it is and how it talks.")]
Description = Annotated[str | None, typer.Option(help="A few words for the persona list.")]
Greeting = Annotated[str | None, typer.Option(help="What an empty chat opens with.")]
Colour = Annotated[str | None, typer.Option("--colour", "--color", help="Such as '#8fb8de'.")]
Model = Annotated[str | None, typer.Option(help="A litellm name, in place of llm.model.")]
Voice = Annotated[str | None, typer.Option(help="The voice that speaks its replies, in place of voice.name.")]
Humour = Annotated[str | None, typer.Option("--humour", "--humor", metavar="0-100", help="How much it jokes.")]
Honesty = Annotated[str | None, typer.Option(metavar="0-100", help="How blunt it is.")]
Brevity = Annotated[str | None, typer.Option(metavar="0-100", help="How short its replies are.")]
Reads = Annotated[list[str] | None, typer.Option(metavar="NAMES", help="Whose memory it may recall: scribe,coach.")]


@app.command("list")
def list_(
    persona: PersonaOption = DEFAULT_PERSONA, as_json: JsonOption = False, use_global: GlobalOption = False
) -> None:
    """List the personas, with the one in use marked."""

    home = _home(use_global)
    recover_all(home.spaces)
    found, problems = personas.read_personas(home)
    if as_json:
        show_json(found)
    else:
        width = max((len(each.name) for each in found), default=0)
        for each in found:
            about = one_line(each.description + " (locked)" * is_locked(home, each.name))
            show(f"{'*' if each.name == persona else ' '} {each.name:{width}}  {about}")
    if problems:
        raise TarsError("\n".join(problems.values()))


@app.command()
def new(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    title: Title = None,
    prompt: Prompt = None,
    description: Description = None,
    greeting: Greeting = None,
    colour: Colour = None,
    model: Model = None,
    voice: Voice = None,
    humour: Humour = None,
    honesty: Honesty = None,
    brevity: Brevity = None,
    reads: Reads = None,
    _persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Add a persona with a memory of its own."""
    home = _home(use_global)
    personas.create_persona(home, name, **_settings(context))
    _show(home, name, as_json)
    tell(f"Shape it with `tars persona edit {name}`, and talk to it with `tars -p {name}`.")


@app.command()
def edit(
    context: typer.Context,
    name: PersonaArgument,
    title: Title = None,
    prompt: Prompt = None,
    description: Description = None,
    greeting: Greeting = None,
    colour: Colour = None,
    model: Model = None,
    voice: Voice = None,
    humour: Humour = None,
    honesty: Honesty = None,
    brevity: Brevity = None,
    reads: Reads = None,
    _persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Change a persona; '' takes a setting out. With no option, opens its file in $EDITOR."""
    home = _home(use_global)
    if settings := _settings(context):
        personas.update_persona(home, name, **settings)
    elif not _edit_file(home, name):
        tell("Nothing was changed.")
    _show(home, name, as_json)


@app.command()
def copy(
    name: PersonaArgument,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")],
    with_memory: Annotated[bool, typer.Option("--with-memory", "--memory", help="Copy its memory too.")] = False,
    _persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Add a persona with the same character, and an empty memory unless asked."""
    from tars.app.personas import copy_persona

    with open_home(use_global) as tars:
        copy_persona(tars, name, new_name, with_memory=with_memory)
        if with_memory:
            if is_locked(tars.home, name):
                tell(f"{name} is locked, but its copy is not: `tars persona lock {new_name}` encrypts it.")
            tars.open(new_name).settle()
        _show(tars.home, new_name, as_json)


@app.command()
def delete(
    name: PersonaArgument,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    export: Annotated[
        bool | None, typer.Option(help="Write a JSON export first. On by default; for a locked persona, say which.")
    ] = None,
    _persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Export a persona, then delete it and its memory. A built-in one is reset."""
    from tars.app.personas import PLAIN_EXPORT, delete_persona, what_deleting_does

    with open_home(use_global) as tars:
        about = what_deleting_does(tars.home, name)
        if not yes:
            if not sys.stdin.isatty():
                raise InputError(f"Deleting {name} needs a yes: add --yes. {about}")
            typer.confirm(f"{about} Delete {name}?", abort=True, err=True)
            if export is None and is_locked(tars.home, name):
                export = typer.confirm(f"{PLAIN_EXPORT} Write it? Without it, nothing is kept.", default=None, err=True)
        path = delete_persona(tars, name, export=export)
    if as_json:
        show_json({"name": name, "export": path and str(path)})
    elif path:
        show(str(path))
    done = "Reset" if personas.is_built_in(name) else "Deleted"
    tell(f"{done} {name}. " + (f"`tars import {path}` brings it back." if path else "Nothing of it was kept."))


app.command()(locking.lock)
app.command()(locking.unlock)


def _settings(context: typer.Context) -> dict[str, Any]:
    """Those that were given as options, with None for an empty one."""
    given = {key: value for key, value in context.params.items() if value not in (None, ())}
    keys = [key for key in personas.Persona.__struct_fields__ if key in given and key != "name"]
    settings: dict[str, Any] = {key: given[key] or None for key in keys}
    for dial in DIALS:
        if settings.get(dial):
            settings[dial] = personas.read_dial(dial, settings[dial])
    if "reads" in settings:
        settings["reads"] = list(dict.fromkeys(" ".join(settings["reads"]).replace(",", " ").split()))
    return settings


def _edit_file(home: Home, name: str) -> bool:
    """The editor works on a copy, so that a mistake cannot break the persona."""
    import click

    text = before = personas.persona_text(home, name)
    while True:
        try:
            text = click.edit(text, extension=".toml", require_save=False) or before
            if text != before:
                personas.save_persona(home, name, text)
            return text != before
        except click.ClickException as error:
            raise InputError(f"{error.message}: check $EDITOR.") from error
        except InputError as error:
            if not (sys.stdin.isatty() and typer.confirm(f"{error} Edit it again?", default=True, err=True)):
                raise


def _show(home: Home, name: str, as_json: bool) -> None:
    show_json(personas.load_persona(home, name)) if as_json else show(str(personas.own_file(home, name)))


def _home(use_global: bool) -> Home:
    """Without reading its settings, which a persona's file does not need."""
    home = Home.find(ignore_project=use_global)
    refuse_newer(home.spaces)
    return home
