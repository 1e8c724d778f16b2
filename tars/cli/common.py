"""What every command shares: its options, opening a persona, and printing."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from tars.app.tars import Tars
from tars.errors import InputError
from tars.home import Home
from tars.personas import persona_names
from tars.report import Reporter
from tars.text import printable
from tars.tools.specs import C, check_call

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

    from tars.app.companion import Companion
    from tars.memory.space import Space
    from tars.tools.lines import Shown
    from tars.tools.toolbox import Toolbox

SOURCE = "cli"


def complete_persona() -> list[str]:
    return persona_names(Home.find())


PersonaOption = Annotated[
    str, typer.Option("--persona", "-p", metavar="NAME", help="Whose memory to use.", autocompletion=complete_persona)
]
PersonaArgument = Annotated[str, typer.Argument(metavar="NAME", autocompletion=complete_persona)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
GlobalOption = Annotated[bool, typer.Option("--global", help="Use your own home, not this project's .tars/.")]


def show(text: str) -> None:
    """Data, to standard output."""
    print(printable(text), flush=True)


def show_json(data: object) -> None:
    print(msgspec.json.encode(data).decode(), flush=True)


def show_record(space: "Space", record: "Shown", as_json: bool, lead: str = "") -> None:
    from tars.tools.lines import any_line
    from tars.tools.shapes import record_json

    show_json(record_json(space, record)) if as_json else show(lead + any_line(space, record))


def show_records(space: "Space", records: Sequence["Shown"], as_json: bool, *, if_none: str) -> None:
    from tars.tools.lines import any_line
    from tars.tools.shapes import record_json

    if as_json:
        show_json([record_json(space, record) for record in records])
    elif records:
        show("\n".join(any_line(space, record) for record in records))
    else:
        tell(if_none)


def show_page(space: "Space", record: "Shown", as_json: bool, layer: int = 2) -> None:
    from tars.tools.pages import page
    from tars.tools.shapes import record_json

    show_json(record_json(space, record, layer)) if as_json else show(page(space, record, layer))


def tell(message: str) -> None:
    """A message, to standard error."""
    print(printable(message), file=sys.stderr, flush=True)


class ConsoleReporter(Reporter):
    """Progress bars on a terminal, and a line for each quarter of the way elsewhere."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._quarters: dict[str, int] = {}

    def warn(self, message: str) -> None:
        tell(message)

    def progress(self, task: str, done: int, total: int) -> None:
        with self._lock:
            if sys.stderr.isatty():
                self._draw(printable(task), done, total)
            elif self._quarters.get(task) != (quarter := 4 * done // max(total, 1)):
                self._quarters[task] = quarter
                tell(f"{task}: {25 * quarter}%")

    def close(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars = None

    def _draw(self, task: str, done: int, total: int) -> None:
        from rich import progress
        from rich.console import Console

        if not self._bars:
            self._bars = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TimeRemainingColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            self._bars.start()
        if task not in self._tasks:
            self._tasks[task] = self._bars.add_task(task)
        self._bars.update(self._tasks[task], completed=done, total=total)
        if done >= total:
            self._bars.remove_task(self._tasks.pop(task))
        if not self._tasks:
            self.close()


def ask_passphrase(label: str) -> str:
    return str(typer.prompt(label, "", hide_input=True, show_default=False, err=True))


@contextmanager
def open_home(
    use_global: bool = False,
    *,
    patience: float | None = None,
    with_global: bool = False,
    project: Path | None = None,
    reporter: ConsoleReporter | None = None,
) -> Iterator[Tars]:
    if not (home := Home.of_project(project) if project else Home.find(ignore_project=use_global)):
        raise InputError(f"{project} has no memory of its own: run `tars init` there.")
    reporter = reporter or ConsoleReporter()
    try:
        with Tars(home, reporter, patience=patience, with_global=with_global) as tars:
            if sys.stdin and sys.stdin.isatty():
                tars.passphrases.ask = lambda name: ask_passphrase(f"Passphrase for {name}")
            yield tars
    finally:
        reporter.close()


@contextmanager
def open_persona(name: str, use_global: bool = False) -> Iterator["Companion"]:
    with open_home(use_global) as tars:
        yield tars.open(name)


@contextmanager
def open_tools(name: str, use_global: bool, *, writes: bool = False, with_global: bool = False) -> Iterator["Toolbox"]:
    """A command that `writes` memories sees out the extraction and indexing that they call for."""
    with open_home(use_global, with_global=with_global) as tars:
        companion = tars.open(name)
        yield companion.tools(SOURCE)
        if writes:
            companion.settle()


def call_of(tool: type[C], /, **arguments: object) -> C:
    """A command's options as a call of one of the MCP tools, so that both are checked alike."""
    return check_call(tool, arguments)
