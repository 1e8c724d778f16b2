"""Other memory systems' tools, each a thin adapter over the core."""

from importlib import import_module
from typing import TYPE_CHECKING, Literal, get_args

from tars.errors import NotFoundError

if TYPE_CHECKING:
    from tars.dialects.base import Dialect

Name = Literal["aimemo", "cortex", "mnemosyne", "ombre"]
NAMES: tuple[str, ...] = get_args(Name)


def load(name: str) -> "Dialect":
    if name not in NAMES:
        raise NotFoundError(f"There is no dialect {name!r}: choose from {', '.join(NAMES)}.")
    dialect: Dialect = import_module(f"{__name__}.{name}").DIALECT
    return dialect
