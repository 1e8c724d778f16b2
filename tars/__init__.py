"""TARS: a companion in the terminal that remembers.

What `__all__` names is public, and stays from one release to the next. Every module below is private.
"""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from tars.errors import InputError, LockedError, NotFoundError, TarsError

if TYPE_CHECKING:
    from tars.app.session import Session

__version__ = "0.2.0"
__all__ = ["InputError", "LockedError", "NotFoundError", "Session", "TarsError", "__version__", "open"]


def open(
    persona: str = "tars",
    *,
    home: str | PathLike[str] | None = None,
    with_global: bool = False,
    passphrase: str | None = None,
) -> "Session":
    """Open a persona's memory, best in a `with` block. By default the home is the one that the command would use.

    A locked persona takes `passphrase`, else $TARS_PASSPHRASE, else the keyring's.
    """
    # Imported here, so that `import tars` costs nothing.
    from tars.app.session import Session
    from tars.app.tars import Tars
    from tars.home import Home

    opened = Tars(Home(Path(home).expanduser().absolute()) if home else Home.find(), with_global=with_global)
    opened.passphrases.given = passphrase
    return Session(opened, persona)


if not TYPE_CHECKING:  # a type checker would take any name for one that exists

    def __getattr__(name):
        """`Session` is there for annotations, and imported only when it is asked for."""
        if name != "Session":
            raise AttributeError(f"module 'tars' has no attribute {name!r}")
        from tars.app.session import Session

        return Session
