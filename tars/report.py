"""How the core tells whoever is watching about slow work and about trouble that it carried on through."""

import logging
import sys
import traceback
import warnings
from pathlib import Path

log = logging.getLogger("tars")


class Reporter:
    """Logs by default. Each front end shows the same things its own way; any thread may call."""

    def warn(self, message: str) -> None:
        log.warning(message)

    def progress(self, task: str, done: int, total: int) -> None:
        """A task is finished when `done` reaches `total`."""


def fault_of(error: BaseException) -> str:
    """An unforeseen error by its kind and place. Its message is left out, since that may quote a memory or a key."""
    places = [f" at {Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    return type(error).__name__ + "".join(places[-1:])


def trace_of(error: BaseException) -> str:
    """Its traceback, likewise with no message and no values."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}"


def keep_text_out_of_logs() -> None:
    """For TARS's own process, whose standard error an MCP client keeps in a file. `python -X dev` shows it all."""
    if not sys.flags.dev_mode:
        warnings.simplefilter("ignore")
        logging.basicConfig(handlers=[_Discreet()])


class _Discreet(logging.Handler):
    """Libraries quote the requests and replies that they complain of, so only the place of a complaint is shown."""

    def emit(self, record: logging.LogRecord) -> None:
        is_own = record.name.partition(".")[0] == log.name
        line = (
            record.getMessage() if is_own else f"{record.name}: {record.levelname} at {record.filename}:{record.lineno}"
        )
        error = record.exc_info and record.exc_info[1]
        print(f"{line}\n{trace_of(error)}" if error else line, file=sys.stderr)
