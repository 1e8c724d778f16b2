"""`tars voice`."""

import typer

app = typer.Typer(help="Name the voices in a meeting, and delete voice prints.", no_args_is_help=True)
