"""Every command, by name."""

from typing import Annotated

import typer

from tars import __version__
from tars.cli import (
    asking,
    backups,
    connecting,
    continuity,
    demo,
    devices,
    graph,
    listen,
    meetings,
    memory,
    models,
    open_tui,
    personas,
    revising,
    serving,
    syncing,
    transfer,
    upkeep,
    voices,
)
from tars.cli.common import GlobalOption, PersonaOption, show
from tars.cli.parsing import TextCommand
from tars.errors import TarsError
from tars.personas import DEFAULT_PERSONA

app = typer.Typer(
    pretty_exceptions_enable=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
)

app.command()(demo.demo)
app.command(cls=TextCommand)(asking.ask)
app.command()(listen.listen)
app.command()(devices.devices)
app.command("import")(transfer.import_)
app.command()(transfer.export)
app.command()(transfer.hand)
app.command(cls=TextCommand)(asking.recall)
app.command(cls=TextCommand)(memory.remember)
app.command("list")(memory.list_)
app.command("show")(memory.show_)
app.command()(revising.revise)
app.command()(memory.forget)
app.command()(memory.restore)
app.command()(revising.review)
app.command()(revising.reflect)
app.command()(continuity.briefing)
app.command(cls=TextCommand)(continuity.remind)
app.command(cls=TextCommand)(continuity.journal)
app.command(cls=TextCommand)(continuity.scratchpad)
app.command()(continuity.notes)
app.command()(graph.entity)
app.command()(graph.relate)
app.command()(graph.graph)
app.command()(graph.tags)
app.command()(serving.mcp)
app.command()(serving.serve)
app.command()(syncing.sync)
app.command()(connecting.connect)
app.command()(upkeep.init)
app.command()(upkeep.stats)
app.command()(upkeep.reindex)
app.command()(upkeep.doctor)
app.add_typer(backups.app, name="backup")
app.add_typer(meetings.app, name="meeting")
app.add_typer(voices.app, name="voice")
app.add_typer(personas.app, name="persona")
app.add_typer(models.app, name="models")


@app.callback(invoke_without_command=True)
def tui(
    context: typer.Context,
    persona: PersonaOption = DEFAULT_PERSONA,
    use_global: GlobalOption = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A companion in the terminal that remembers. With no command, opens the TUI."""
    if version:
        show(f"tars {__version__}")
        raise typer.Exit
    if context.invoked_subcommand:
        if persona != DEFAULT_PERSONA or use_global:  # else they would be ignored, and the wrong memory used
            raise TarsError(f"Options go after the command's name, as in `tars {context.invoked_subcommand} -p NAME`.")
        return
    open_tui(persona, use_global=use_global)
