"""`tars persona`."""

from typing import Annotated

import msgspec
import typer

from tars.cli import locking
from tars.cli.common import GlobalOption, JsonOption, PersonaOption, show, show_json, tell
from tars.errors import TarsError
from tars.home import Home
from tars.personas import DEFAULT_PERSONA, create_persona, load_persona, persona_names

app = typer.Typer(help="List and add personas.", no_args_is_help=True)
app.command()(locking.lock)
app.command()(locking.unlock)


@app.command("list")
def list_(
    persona: PersonaOption = DEFAULT_PERSONA, as_json: JsonOption = False, use_global: GlobalOption = False
) -> None:
    """List the personas, with the one in use marked."""
    home = Home.find(ignore_project=use_global)
    personas, problems = [], []
    for name in persona_names(home):
        try:
            personas.append(load_persona(home, name))
        except TarsError as error:
            problems.append(str(error))
    if as_json:
        show_json([msgspec.to_builtins(each) for each in personas])
    else:
        width = max((len(each.name) for each in personas), default=0)
        show(
            "\n".join(
                f"{'*' if each.name == persona else ' '} {each.name:{width}}  {each.description}" for each in personas
            )
        )
    if problems:
        raise TarsError("\n".join(problems))


@app.command()
def new(
    name: str,
    prompt: Annotated[str, typer.Option(help="Who it is and how it talks.")] = "",
    description: Annotated[str, typer.Option(help="A few words for the persona list.")] = "",
    _persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Add a persona with a memory of its own."""
    home = Home.find(ignore_project=use_global)
    path = create_persona(home, name, prompt=prompt, description=description)
    show_json(load_persona(home, name)) if as_json else show(str(path))
    tell(f"Edit that file to shape its character, and talk to it with `tars -p {name}`.")
