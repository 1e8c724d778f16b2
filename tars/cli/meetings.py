"""`tars meeting`."""

import typer

app = typer.Typer(help="Split, merge, trim, correct and play meetings.", no_args_is_help=True)
