"""What a capture tells its front end."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from tars.memory.records import Episode, Turn

Channel = Literal["mic", "system"]


class Listening(Struct, frozen=True):
    """Sound flows and the model is ready."""

    episode: Episode


class Level(Struct, frozen=True):
    """Sent ten times a second for each channel, from the moment that sound is being kept."""

    channel: Channel
    loudness: float  # from 0 to 1


class Preview(Struct, frozen=True):
    """Rough words for what is being said. They replace the channel's last preview, and no text clears it."""

    channel: Channel
    text: str


class Heard(Struct, frozen=True):
    """A turn has been stored: speech, a memo, or the mark of a gap, which has no speaker."""

    turn: Turn


class Trouble(Struct, frozen=True):
    """Something is wrong, and the capture carries on."""

    message: str


class Done(Struct, frozen=True):
    """Always the last event."""

    episode: Episode | None  # None if the capture could not start
    problem: str = ""  # why it could not start, or why its sound still waits in the spool
    reason: str = ""  # why it ended by itself


Event = Listening | Level | Preview | Heard | Trouble | Done
OnEvent = Callable[[Event], None]
