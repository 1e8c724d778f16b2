"""Splitting, merging and trimming meetings."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tars.memory.space import Space


class Cutting:
    def __init__(self, space: "Space") -> None:
        self._space = space
