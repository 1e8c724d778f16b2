"""Starting the process that holds a device, and reading its reply."""

import subprocess
import sys
from contextlib import suppress
from typing import IO, cast

import msgspec

from tars.audio.holder.protocol import Held, Reply
from tars.errors import AudioError

NO_ANSWER = "The sound system does not answer: restart it, then try again."


class Child:
    """Runs one of the commands in `tars.audio.holder.__main__`."""

    def __init__(self, *command: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tars.audio.holder", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl-C is for TARS, which then lets the last words through. Windows has its own way to say so.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.input = cast(IO[bytes], self.process.stdin)
        self.output = cast(IO[bytes], self.process.stdout)

    def reply(self) -> Reply:
        """If it is of a problem, the child is closed and that is raised."""
        try:
            reply = msgspec.json.decode(self.output.readline(), type=Reply)
        except msgspec.DecodeError:
            reply = Reply(problem=NO_ANSWER)
        if reply.problem:
            self.close()
            raise AudioError(reply.problem)
        return reply

    def held(self) -> Held:
        return cast(Held, self.reply().held)

    def close(self) -> int:
        """Waits for it to finish, and gives its exit status."""
        with suppress(OSError):  # it has gone, and left sound unread
            self.input.close()
        self.output.close()
        return self.process.wait()


def ask(command: str) -> Reply:
    child = Child(command)
    reply = child.reply()
    child.close()
    return reply
