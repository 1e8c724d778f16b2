"""The `tars` command. A command parses, calls and prints, and imports what is heavy only when it runs."""

import gc
import os
import re
import sys
import threading

from tars.allocator import share_arenas
from tars.app.tars import BRIEFLY, Tars
from tars.errors import TarsError
from tars.home import Home
from tars.personas import DEFAULT_PERSONA
from tars.report import keep_text_out_of_logs
from tars.text import clip, one_line, printable

USAGE = 2  # the exit status for a wrong command line

# Threads that may be inside native code, which would abort Python's own shutdown.
_MODEL_THREADS = ("load-model", "jobs", "errand", "screen-work")


def main() -> None:
    # SQLite gives up the interpreter for each row. Behind a busy thread it would wait 5 ms each time, as would a key.
    sys.setswitchinterval(0.0005)
    share_arenas()
    for stream in (sys.stdin, sys.stdout, sys.stderr):  # JSON and logs are UTF-8 whatever the locale says
        if stream and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    keep_text_out_of_logs()
    try:
        if sys.argv[1:] or "_TARS_COMPLETE" in os.environ:  # a shell asks for completions with no arguments
            status = _run_command()
        else:  # with nothing to parse, the first paint need not wait for the parser
            open_tui(DEFAULT_PERSONA, use_global=False)
            status = 0
    except SystemExit as ending:
        status = ending.code if isinstance(ending.code, int) else 0
    except TarsError as error:
        status = _fail(str(error))
    except OSError as error:
        status = _fail(f"Cannot use {error.filename or 'a file'}: {error.strerror or error}.")
    if any(thread.name in _MODEL_THREADS for thread in threading.enumerate()):
        sys.stdout.flush()
        os._exit(status)  # all that was stored is committed, and unfinished jobs stay queued
    sys.exit(status)


def open_tui(persona: str, *, use_global: bool) -> None:
    with Tars(Home.find(ignore_project=use_global), patience=BRIEFLY) as tars:
        tars.persona(persona)
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise TarsError("The TUI needs a terminal: try `tars demo`, or `tars --help` for the other commands.")
        gc.set_threshold(50_000)  # starting makes many objects and little garbage, so collecting only delays it
        from tars.tui import run

        run(tars, persona)


def _run_command() -> int:
    import typer

    from tars.cli.commands import app

    try:
        return app(prog_name="tars", standalone_mode=False) or 0
    except typer.Abort:
        return _fail("Cancelled.")
    except typer.TyperException as error:  # a wrong command line, for which Typer would print a block of usage
        problem, context = error.format_message(), getattr(error, "ctx", None)
        if problem.startswith("Usage:"):  # a group of commands was named alone, and this is its help
            return _fail(problem, USAGE)
        problem = re.sub(
            r"\. Did you mean (.*)\?$", r" (did you mean \1?)", one_line(problem).replace("Value error, ", "")
        )
        command = context.command_path if context else "tars"
        return _fail(f"{clip(problem, 60).rstrip('.')}: see `{command} --help`.", USAGE)


def _fail(message: str, status: int = 1) -> int:
    print(printable(message), file=sys.stderr, flush=True)
    return status
