"""Commands that serve memory to other assistants."""

import gc
import signal
import sys
import threading
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from tars import dialects
from tars.app.sync_timer import SyncTimer
from tars.app.tars import BRIEFLY
from tars.cli.common import GlobalOption, PersonaOption, open_home, tell
from tars.cli.options import WithGlobalOption
from tars.errors import InputError
from tars.personas import DEFAULT_PERSONA


def mcp(
    dialect: Annotated[dialects.Name | None, typer.Option(help="Serve that system's tools instead.")] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Serve only the tools that change nothing.")] = False,
    project: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Use that project's memory.")] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    use_global: GlobalOption = False,
    with_global: WithGlobalOption = False,
) -> None:
    """Serve one persona's memory over MCP on standard input and output."""
    gc.disable()  # the SDK's import makes many objects and little garbage, so collecting only delays the handshake
    import anyio

    from tars.server.stdio import serve_stdio

    gc.freeze()
    gc.enable()
    # A read of standard input cannot be interrupted, so Ctrl-C ends the process as SIGTERM does. Every write that
    # was answered is committed, and unfinished jobs stay queued.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with open_home(use_global, patience=BRIEFLY, with_global=with_global, project=project) as tars:
        tars.passphrases.ask = None  # standard input is the client's
        tars.persona(persona)
        anyio.run(serve_stdio, tars, persona, dialect, read_only)


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default, port in config.toml.")] = None,
    allow_remote: Annotated[bool, typer.Option("--allow-remote", help="Let --host be one that others reach.")] = False,
    web: Annotated[bool, typer.Option("--web", help="Also serve the TUI to a browser.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    use_global: GlobalOption = False,
) -> None:
    """Serve every persona's memory over MCP and REST, without the TUI."""
    from tars.app.tokens import owner_token
    from tars.server.http import HttpServer, is_loopback

    if not is_loopback(host):
        if not allow_remote:
            raise InputError(
                f"Other machines could reach {host or 'every address'}: add --allow-remote if you mean it."
            )
        tell(
            "Other machines can reach this server, and tokens and memories travel in the clear: put TLS in front of it."
        )
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    with open_home(use_global, patience=BRIEFLY) as tars:
        companion = tars.open(persona)
        tars.passphrases.ask = None  # a request must not wait for someone to come to the terminal
        tui = [sys.executable, "-P", "-m", "tars.tui.served", persona, *["--global"] * use_global]
        server = HttpServer(tars, host, port, tui if web else ())
        tell(f"Serving MCP at {server.url(persona)}. The token is in {tars.home.token}. Ctrl-C stops.")
        if web:  # what is not a terminal may be a log
            token = owner_token(tars.home) if sys.stderr.isatty() else "TOKEN"
            tell(f"Open {server.address}/?token={token} in a browser.")
        companion.start_working()
        with closing(SyncTimer(tars)):
            while not stopping.wait(1):  # on Windows, a wait without end would not let the signal through
                pass
        server.stop()
