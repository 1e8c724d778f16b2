"""`tars voice`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tars.cli.common import GlobalOption, JsonOption, PersonaOption, open_persona, show, show_json, tell
from tars.errors import InputError
from tars.personas import DEFAULT_PERSONA
from tars.text import plural

if TYPE_CHECKING:
    from tars.memory.space import Space

app = typer.Typer(help="Name the voices in a meeting, and delete voice prints.", no_args_is_help=True)

EpisodeOption = Annotated[str | None, typer.Option(metavar="ID", help="Only in this meeting.")]


@app.command("list")
def list_(
    episode: EpisodeOption = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """List the voice prints, and the meetings that they are from."""
    with open_persona(persona, use_global) as companion:
        space = companion.space
        voices = space.voices.all(_episode_id(space, episode) if episode is not None else None)
        if as_json:
            show_json([voice._asdict() for voice in voices])
            return
        if not voices:
            tell("There are no voice prints. They are taken as TARS listens, or imports a recording.")
        width = max((len(voice.name) for voice in voices), default=0)
        for voice in voices:
            meeting = space.episodes.get(voice.episode)
            title = meeting.title if meeting and meeting.status == "active" else ""
            state = "known" if voice.is_known else ""
            show(f"{voice.name:{width}}  {state:5}  {voice.seconds:5.0f} s  {voice.episode[:8]}  {title}".rstrip())


@app.command("name")
def name_(
    episode: Annotated[str, typer.Argument(metavar="EPISODE", help="An id, or a unique prefix of one.")],
    label: Annotated[str, typer.Argument(help='What the speaker is called now, such as "Speaker 2".')],
    name: str,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Say who a speaker is. It corrects the meeting's turns and notes, and the voice is known from then on."""
    with open_persona(persona, use_global) as companion:
        naming = companion.space.voices.name(_episode_id(companion.space, episode), label, name)
        companion.settle()
    if as_json:
        show_json(naming._asdict())
        return
    show(f"Gave {plural(naming.turns, 'turn')} to {naming.name}, and corrected {plural(naming.memories, 'note')}.")
    tell("This voice will be known next time." if naming.is_known else "There is no print to know this voice by.")


@app.command()
def forget(
    name: Annotated[str | None, typer.Argument(help="Whose prints to delete.")] = None,
    episode: EpisodeOption = None,
    everyone: Annotated[bool, typer.Option("--all", help="Everyone's, named or not.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Delete voice prints for good. Turns and notes keep their names."""
    if everyone == (name is not None):
        raise InputError("Say whose prints to delete: give either a name or --all.")
    with open_persona(persona, use_global) as companion:
        space = companion.space
        voices = space.voices.forget(name, _episode_id(space, episode) if episode is not None else None)
    show_json([voice._asdict() for voice in voices]) if as_json else show(f"Deleted {plural(len(voices), 'print')}.")


def _episode_id(space: "Space", prefix: str) -> str:
    from tars.memory.records import Episode

    return space.find_among([Episode], prefix).id
