"""`tars devices`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tars.cli.common import GlobalOption, JsonOption, PersonaOption, show, show_json, tell
from tars.errors import AudioError, InputError
from tars.personas import DEFAULT_PERSONA

if TYPE_CHECKING:
    from tars.audio.check import Side

LABELS = {"mic": "Microphone", "system": "System audio"}


def devices(
    check: Annotated[bool, typer.Option("--check", help="Listen for a few seconds, and say what was heard.")] = False,
    device: Annotated[str, typer.Option(metavar="D", help="The microphone to check.")] = "",
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """List the microphones, or check that both sides of a call will be heard."""
    if device and not check:
        raise InputError("--device chooses the microphone to check: add --check, or leave it out.")
    _check(device, as_json) if check else _list(as_json)


def _list(as_json: bool) -> None:
    from tars.audio.devices import inputs, output_name

    microphones, output, problem = inputs(), None, None
    try:
        output = output_name()
    except AudioError as error:
        problem = str(error)
    if as_json:
        show_json({"inputs": microphones, "system": {"device": output, "problem": problem}})
        return
    for place, each in enumerate(microphones, 1):
        show(f"{place}  {each.name}{' (default)' * each.is_default}")
    if not microphones:
        tell("No microphone was found.")
    tell(problem or f"System audio comes from {output}.")


def _check(device: str, as_json: bool) -> None:
    tell("Say a few words. A soft tone will play.")
    sides = _sides_with_meters(device)
    if as_json:
        show_json(sides)
    else:
        for side in sides:
            show(f"{LABELS[side.channel]}{f' ({side.device})' * bool(side.device)}: {side.advice or 'Sound arrives.'}")
    if any(side.state != "ok" for side in sides):
        raise typer.Exit(1)


def _sides_with_meters(device: str) -> list["Side"]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    from tars.audio.check import check_sides

    columns = ("{task.description}", BarColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as meters:
        rows = {channel: meters.add_task(label, total=1) for channel, label in LABELS.items()}
        return check_sides(device, lambda channel, level: meters.update(rows[channel], completed=level))
