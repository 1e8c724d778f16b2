"""The voices that a persona can tell apart."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tars.memory.space import Space


class Voices:
    def __init__(self, space: "Space") -> None:
        self._space = space
