"""Commands that bring files in and write them out."""

from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tars.cli.common import GlobalOption, JsonOption, PersonaOption, open_home, open_tools, show, show_json, tell
from tars.errors import InputError
from tars.personas import DEFAULT_PERSONA
from tars.text import plural

if TYPE_CHECKING:
    from tars.app.importing import Imported


class Format(StrEnum):
    md = "md"
    json = "json"
    vtt = "vtt"
    srt = "srt"


def import_(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH…", help="Recordings, transcripts, notes, chat exports or folders.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be added, and add nothing.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Go on importing what is added, until Ctrl-C.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Add recordings, transcripts, notes and chat exports to memory. A repeat adds nothing."""
    from tars.app.importing import Purged, files_in, import_paths, watch_paths

    with open_home(use_global) as tars:
        if watch:
            tell("Watching for files. Ctrl-C stops.")
            with suppress(KeyboardInterrupt):
                for summary in watch_paths(tars, persona, paths, dry_run=dry_run):
                    _report(summary, as_json, dry_run)
            return
        summary = import_paths(tars, persona, paths, dry_run=dry_run)
    _report(summary, as_json, dry_run)
    if 0 < sum(not isinstance(each, Purged) for each in summary.skipped) == len(list(files_in(paths))):
        raise typer.Exit(1)
    if not summary.turns and not as_json:
        show("Nothing new to add.")


def _report(summary: "Imported", as_json: bool, dry_run: bool) -> None:
    for skipped in summary.skipped:
        tell(f"Skipped {skipped.path}: {skipped.reason}")
    if as_json:
        show_json(summary)
    elif summary.turns:
        added = f"{plural(summary.turns, 'turn')} in {plural(len(summary.episodes), 'episode')}"
        show(f"Would add {added}." if dry_run else f"Added {added}, and noted {plural(summary.memories, 'memory')}.")


def export(
    id: Annotated[str | None, typer.Argument(metavar="ID", help="An episode's id, or a unique prefix of it.")] = None,
    format: Annotated[Format | None, typer.Option(help="By default the ending of --output, else md.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="PATH", help="Write to this file.")] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Write an episode as Markdown notes, JSON or captions."""
    from tars.exporters.formats import export_episode
    from tars.memory.records import Episode

    if id is None:
        raise InputError("A whole persona cannot be exported: give an episode's id from `tars list --type episode`.")
    ending = "json" if as_json else output.suffix[1:].lower() if output else ""
    with open_tools(persona, use_global) as tools:
        space, record = tools.find(id)
        if not isinstance(record, Episode):
            raise InputError(f"{id} is not an episode: give an id from `tars list --type episode`.")
        text = export_episode(space, record, format or Format.__members__.get(ending, Format.md))
    if output:
        output.write_text(text, encoding="utf-8")
        tell(f"Wrote {output}.")
    else:
        show(text.removesuffix("\n"))
