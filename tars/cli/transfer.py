"""Commands that bring files in and write them out."""

from collections import Counter
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tars.app.locking import is_locked
from tars.cli.common import (
    GlobalOption,
    JsonOption,
    PersonaOption,
    complete_persona,
    open_home,
    open_tools,
    show,
    show_json,
    show_record,
    tell,
)
from tars.errors import InputError
from tars.files import write_text
from tars.personas import DEFAULT_PERSONA
from tars.text import plural

if TYPE_CHECKING:
    from tars.app.importing import Imported
    from tars.importers.stores.writing import Account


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
    persona: Annotated[
        str,
        typer.Option(
            "--persona",
            "-p",
            metavar="NAME",
            help="Whose memory to use. A persona's export names its own.",
            autocompletion=complete_persona,
        ),
    ] = "",
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Add recordings, transcripts, notes, chat exports or a whole persona to memory. A repeat adds nothing."""
    from tars.app.importing import has_failed, import_paths, watch_paths
    from tars.importers.persona import is_export

    if not watch and len(paths) == 1 and is_export(paths[0]):
        _import_persona(paths[0], persona, dry_run, as_json, use_global)
        return
    with open_home(use_global) as tars:
        if watch:
            tell("Watching for files. Ctrl-C stops.")
            with suppress(KeyboardInterrupt):
                for summary in watch_paths(tars, persona, paths, dry_run=dry_run):
                    _report(summary, as_json, dry_run)
            return
        summary = import_paths(tars, persona, paths, dry_run=dry_run)
    _report(summary, as_json, dry_run)
    if has_failed(summary, paths):
        raise typer.Exit(1)
    if not (summary.turns or summary.pages or summary.stores or as_json):
        show("Nothing new to add.")


def _import_persona(path: Path, name: str, dry_run: bool, as_json: bool, use_global: bool) -> None:
    from tars.app.exports import import_persona
    from tars.app.importing import Imported, Skipped

    with open_home(use_global) as tars:
        try:
            restored = import_persona(tars, path, name, dry_run=dry_run)
        except InputError as error:
            _report(Imported(skipped=[Skipped(str(path), str(error))]), as_json, dry_run)
            raise typer.Exit(1) from error
        if not dry_run:
            tars.open(restored.name).settle()
    for skipped in restored.summary.skipped:
        tell(f"Skipped in {skipped.path}: {skipped.reason}")
    show_json(restored.summary) if as_json else show(f"{restored}.")


def _report(summary: "Imported", as_json: bool, dry_run: bool) -> None:
    for skipped in summary.skipped:
        tell(f"Skipped {skipped.path}: {skipped.reason}")
    if as_json:
        show_json(summary)
        return
    for account in summary.stores:
        _report_store(account, dry_run)
    if pages := summary.pages:
        counts = {"new record": pages.added, "edit": pages.revised}
        news = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
        verb = "Would take up" if dry_run else "Took up"
        show(f"{verb} {news} from the exported pages." if news else "Nothing new in the exported pages.")
    if summary.turns:
        added = f"{plural(summary.turns, 'turn')} in {plural(len(summary.episodes), 'episode')}"
        show(f"Would add {added}." if dry_run else f"Added {added}, and noted {plural(summary.memories, 'memory')}.")


def _report_store(account: "Account", dry_run: bool) -> None:
    counts = {
        "to add" if dry_run else "added": account.added,
        "to update" if dry_run else "updated": account.updated,
        "already there": account.already_there,
        "left out": len(account.left_out),
    }
    parts = [f"{plural(account.read, 'record')} read", *(f"{count:,} {as_}" for as_, count in counts.items() if count)]
    show(f"{account.path} ({account.system}), into {account.persona}: {', '.join(parts)}.")
    for reason, count in Counter(each.reason for each in account.left_out).items():
        first = next(each.record for each in account.left_out if each.reason == reason)
        show(f"  Left out {first}{f' and {count - 1:,} more' * (count > 1)}: {reason}")
    if account.withdrawn:
        verb = "Would forget" if dry_run else "Forgot"
        show(f"  {verb} {plural(account.withdrawn, 'record')} that the source has since deleted.")
    for note in account.notes:
        show(f"  {note}")


def export(
    id: Annotated[str | None, typer.Argument(metavar="ID", help="An episode's id; with none, the persona.")] = None,
    format: Annotated[
        Format | None, typer.Option(help="By default the ending of --output, else md for an episode.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="PATH", help="The file or folder.")] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Write an episode as notes, JSON or captions; or the whole persona as JSON or a folder of Markdown."""
    format = format or Format.__members__.get("json" if as_json else output.suffix[1:].lower() if output else "")
    if id is None and format == Format.md:
        _folder(persona, output, use_global)
        return
    text = _whole(persona, format, use_global) if id is None else _episode(id, persona, format, use_global)
    if not output:
        show(text.removesuffix("\n"))
        return
    if output.is_file() or not output.exists():
        write_text(output, text)
    else:  # a device or a pipe cannot be replaced
        output.write_text(text, encoding="utf-8")
    tell(f"Wrote {output}.")


def _whole(persona: str, format: Format | None, use_global: bool) -> str:
    from tars.app.exports import whole_persona
    from tars.exporters.persona import export_persona

    if format not in (None, Format.json):
        raise InputError(f"A whole persona is json or md: for {format}, give an id from `tars list --type episode`.")
    with open_home(use_global) as tars:
        if is_locked(tars.home, persona):
            tell(f"{persona} is locked, but this export is not encrypted.")
        return export_persona(whole_persona(tars, persona))


def _folder(persona: str, folder: Path | None, use_global: bool) -> None:
    from tars.exporters.vault.folder import export_folder
    from tars.exporters.vault.pages import LEFT_OUT

    if not folder:
        raise InputError("Give --output FOLDER for the whole persona, or an id from `tars list --type episode`.")
    with open_home(use_global) as tars:
        if is_locked(tars.home, persona):
            tell(f"{persona} is locked, but this export is not encrypted.")
        written = export_folder(tars.open(persona).space, folder)
    for path in written.kept:
        tell(f"Left {path} as it is, since it holds something that is not in this memory: import it, or delete it.")
    tell(f"Wrote {plural(written.changed, 'page')} of {written.pages:,} in {folder}, and removed {written.removed:,}.")
    tell(LEFT_OUT)


def _episode(id: str, persona: str, format: Format | None, use_global: bool) -> str:
    from tars.exporters.formats import export_episode
    from tars.memory.records import Episode

    with open_tools(persona, use_global) as tools:
        space, record = tools.find(id)
        if not isinstance(record, Episode):
            raise InputError(f"{id} is not an episode: give an id from `tars list --type episode`.")
        return export_episode(space, record, format or Format.md)


def hand(
    id: Annotated[str, typer.Argument(metavar="ID", help="A memory's or a meeting's id, or a unique prefix of it.")],
    to: Annotated[
        str, typer.Option(metavar="NAME", help="The persona that gets a copy.", autocompletion=complete_persona)
    ],
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Give another persona a copy of one memory or meeting."""
    from tars.app.handing import hand_over

    with open_home(use_global) as tars:
        handed = hand_over(tars, persona, id, to)
        receiver = tars.open(to)
        receiver.settle()
        is_exposed = is_locked(tars.home, persona) and not is_locked(tars.home, to)
        tell(f"{handed}." + f" {to} is not locked, so the copy is not encrypted." * is_exposed)
        show_record(receiver.space, receiver.space.find(handed.id), as_json)
