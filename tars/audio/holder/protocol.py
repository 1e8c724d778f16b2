"""What the holder tells TARS: one line of JSON, and then 16-bit sound in one direction or the other."""

from msgspec import Struct

BLOCKS_PER_SECOND = 10
OUTDATED = 3  # the exit status when the device that was held is no longer the one to hold


class Input(Struct, frozen=True):
    id: str  # give this as the device: unlike a place in the list, it outlasts plugging and unplugging
    name: str
    is_default: bool = False


class Held(Struct, frozen=True):
    id: str
    name: str
    rate: int
    channels: int
    hears_output: bool = False  # a "microphone" that is only the monitor of the loudspeakers


class Reply(Struct, frozen=True):
    problem: str = ""
    inputs: list[Input] = []
    output: str = ""
    held: Held | None = None
