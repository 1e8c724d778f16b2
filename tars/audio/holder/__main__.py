"""The holder's commands. Each first writes a `Reply`.

inputs              lists the microphones
output              names the output that `system` would hear
microphone WANTED   writes sound until standard input closes; WANTED may be empty, for the default
again ID NAME       the same, from exactly that microphone
system              the same, from what the computer plays
play                plays standard input to its end
"""

import faulthandler
import os
import queue
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import msgspec

from tars.audio.holder.portaudio import PortAudio, Stream
from tars.audio.holder.protocol import BLOCKS_PER_SECOND, OUTDATED, Reply
from tars.errors import AudioError

SECONDS_TO_OPEN = 15
SECONDS_TO_STALL = 4
SECONDS_IN_FLIGHT = 0.3  # sound that was made before the stop and is still on its way

Blocks = queue.SimpleQueue[bytes]


def main(command: str, *arguments: str) -> int:
    blocks = Blocks()
    with _at_most(SECONDS_TO_OPEN):
        backend = _backend()
        if command == "inputs":
            return _say(Reply(inputs=backend.inputs()))
        if command == "output":
            return _say(Reply(output=backend.output_name()))
        if command == "system":
            stream = backend.hear_system(blocks.put)
        elif command != "play":
            microphone = backend.find_again(*arguments) if command == "again" else backend.find(*arguments)
            stream = backend.hear(microphone, blocks.put, while_default=not any(arguments))
    return _play(backend) if command == "play" else _pass_on(stream, blocks)


def _backend() -> PortAudio:
    if sys.platform == "win32":
        from tars.audio.holder.windows import Windows

        return Windows()
    if sys.platform == "darwin":
        from tars.audio.holder.macos import MacOS

        return MacOS()
    from tars.audio.holder.pulse import linux

    return linux()


def _pass_on(stream: Stream, blocks: Blocks) -> int:
    _say(Reply(held=stream.held))
    threading.Thread(target=_end_with_input, args=(blocks,), daemon=True).start()
    # Writing waits for TARS. Checking must not, or sound from before a change would be judged after it.
    with ThreadPoolExecutor(max_workers=1) as writer:
        while True:
            block = b""
            with suppress(queue.Empty):
                block = blocks.get(timeout=SECONDS_TO_STALL)
            with _at_most(SECONDS_TO_STALL):
                if not stream.is_current():  # asked of every block, so that none from another device gets through
                    return OUTDATED
            if not block:
                return 0
            writer.submit(_write, block)


def _end_with_input(blocks: Blocks) -> None:
    sys.stdin.buffer.read()
    time.sleep(SECONDS_IN_FLIGHT)
    blocks.put(b"")


def _play(backend: PortAudio) -> int:
    with _at_most(SECONDS_TO_OPEN):
        held, stream = backend.open_output()
    _say(Reply(held=held))
    size = held.rate // BLOCKS_PER_SECOND * held.channels * 2
    while block := sys.stdin.buffer.read(size):
        with _at_most(SECONDS_TO_STALL):
            stream.write(block)
    with _at_most(SECONDS_TO_STALL):
        stream.write(bytes(2 * size))  # some drivers drop what is in their buffer at the stop
        stream.stop()
    return 0


@contextmanager
def _at_most(seconds: float) -> Iterator[None]:
    """Ends the process if this takes longer: a stuck sound server never answers."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def _say(reply: Reply) -> int:
    _write(msgspec.json.encode(reply) + b"\n")
    return 0


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    status = 1
    try:
        status = main(*sys.argv[1:])
    except AudioError as error:
        _say(Reply(problem=str(error)))
    finally:
        os._exit(status)  # closing a stream whose device is gone can hang
