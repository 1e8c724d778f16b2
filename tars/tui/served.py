"""The TUI as `tars serve --web` starts it for a browser's tab: PERSONA, any --global, and the server's address."""

import sys

from tars.app.tars import BRIEFLY, Tars
from tars.home import Home
from tars.tui import run

if __name__ == "__main__":
    persona, *flags, address = sys.argv[1:]
    with Tars(Home.find(ignore_project="--global" in flags), patience=BRIEFLY) as tars:
        run(tars, persona, served_at=address)
