"""Proposals to close an action that someone has said is done."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tars.memory.space import Space


class Closings:
    def __init__(self, space: "Space") -> None:
        self._space = space
