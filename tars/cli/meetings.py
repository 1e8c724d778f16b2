"""`tars meeting`."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tars.cli.common import (
    GlobalOption,
    JsonOption,
    PersonaOption,
    open_home,
    open_persona,
    show,
    show_json,
    show_record,
    show_records,
    tell,
)
from tars.cli.parsing import TextCommand
from tars.personas import DEFAULT_PERSONA
from tars.text import plural

if TYPE_CHECKING:
    from tars.app.companion import Companion
    from tars.memory.records import Episode, Turn

app = typer.Typer(help="Split, merge, trim, correct and play meetings.", no_args_is_help=True)

MeetingArgument = Annotated[str, typer.Argument(metavar="MEETING", help="A meeting's id, or a unique prefix of it.")]
POINT = "A turn's id, or a time into the meeting such as 12:30."


@app.command()
def split(
    meeting: MeetingArgument,
    at: Annotated[str, typer.Argument(metavar="AT", help=f"Where the second starts. {POINT}")],
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Make two meetings of one."""
    from tars.app import meetings

    with open_persona(persona, use_global) as companion:
        show_records(companion.space, _settled(companion, *meetings.split(companion, meeting, at)), as_json, if_none="")


@app.command()
def merge(
    meeting: MeetingArgument,
    other: MeetingArgument,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Make one meeting of two, in the order they were held."""
    from tars.app import meetings

    with open_persona(persona, use_global) as companion:
        show_record(companion.space, _settled(companion, meetings.merge(companion, meeting, other))[0], as_json)


@app.command()
def trim(
    meeting: MeetingArgument,
    start: Annotated[str | None, typer.Option(metavar="AT", help=f"The first to keep. {POINT}")] = None,
    end: Annotated[str | None, typer.Option(metavar="AT", help=f"The last to keep. {POINT}")] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Forget a meeting's start or end, with the notes from it."""
    from tars.app import meetings

    with _editing(persona, use_global) as companion:
        turns = meetings.trim(companion, meeting, start=start, end=end)
        _show_turns("Trimmed", turns, as_json)
        if turns:
            tell(f"`tars meeting untrim {meeting}` undoes it.")


@app.command()
def untrim(
    meeting: MeetingArgument,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Bring back all that was trimmed off a meeting."""
    from tars.app import meetings

    with _editing(persona, use_global) as companion:
        _show_turns("Brought back", meetings.untrim(companion, meeting), as_json)


@app.command(cls=TextCommand)
def title(
    meeting: MeetingArgument,
    text: Annotated[str, typer.Argument(metavar="TITLE", help='With "", TARS makes one up.')],
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Give a meeting a title."""
    from tars.app import meetings

    with open_persona(persona, use_global) as companion:
        show_record(companion.space, _settled(companion, meetings.retitle(companion, meeting, text))[0], as_json)


@app.command(cls=TextCommand)
def correct(
    turn: Annotated[str, typer.Argument(metavar="TURN", help="A turn's id, as `tars show MEETING` lists them.")],
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="All that the turn should say.")] = None,
    speaker: Annotated[str | None, typer.Option(metavar="NAME", help="Who said it.")] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Correct a turn's text or speaker. Its notes follow, unless you have changed them."""
    from tars.app import meetings

    with _editing(persona, use_global) as companion:
        show_record(companion.space, meetings.correct(companion, turn, text=text, speaker=speaker), as_json)


@app.command()
def play(
    id: Annotated[str, typer.Argument(metavar="ID", help="The id of a note, a turn or a meeting.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="PATH", help="Write a WAV file.")] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    use_global: GlobalOption = False,
) -> None:
    """Play the seconds behind a note or a turn, if the sound was kept."""
    from tars.app import meetings

    with open_persona(persona, use_global) as companion:
        if output:
            meetings.save_clip(companion, id, output)
            tell(f"Wrote {output}.")
            return
        with suppress(KeyboardInterrupt):
            meetings.play(companion, id, threading.Event())


@app.command()
def transcribe(
    meeting: MeetingArgument,
    model: Annotated[str, typer.Option(metavar="NAME", help="A size, a hub name or a folder.")] = "small",
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Transcribe the kept sound again. Your edits stay, and after Ctrl-C it goes on where it stopped."""
    from tars.app import meetings

    with open_home(use_global) as tars:
        companion = tars.open(persona)
        done = meetings.transcribe(tars, companion, meeting, model)
        companion.settle()
    if as_json:
        show_json(done._asdict())
    else:
        show(f"Changed {plural(done.changed, 'turn')}, heard {done.same} the same, and left {done.left} alone.")


@app.command()
def delete_audio(
    meeting: MeetingArgument, persona: PersonaOption = DEFAULT_PERSONA, use_global: GlobalOption = False
) -> None:
    """Erase a meeting's kept sound for good. Its text stays."""
    from tars.app import meetings

    with _editing(persona, use_global) as companion:
        meetings.delete_audio(companion, meeting)
    tell("Deleted its sound.")


@contextmanager
def _editing(persona: str, use_global: bool) -> Iterator["Companion"]:
    """Afterwards it sees out the jobs that the edit calls for."""
    with open_persona(persona, use_global) as companion:
        yield companion
        companion.settle()


def _settled(companion: "Companion", *episodes: "Episode") -> list["Episode"]:
    """With the titles and layers that they have once the jobs are done."""
    companion.settle()
    return [companion.space.episodes.require(episode.id) for episode in episodes]


def _show_turns(verb: str, turns: Sequence["Turn"], as_json: bool) -> None:
    show_json({"turns": [turn.id for turn in turns]}) if as_json else show(f"{verb} {plural(len(turns), 'turn')}.")
