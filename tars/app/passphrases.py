"""Where the passphrase of a locked persona comes from."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tars import keychain
from tars.errors import LockedError
from tars.memory.folder import key_of

VARIABLE = "TARS_PASSPHRASE"


class Passphrases:
    """Those that this process has been given. Personas are told apart by their folders."""

    def __init__(self) -> None:
        self.given: str | None = None  # by a program, in place of the variable
        self.ask: Callable[[str], str] | None = None  # takes a persona's name; set only where a person can answer
        self._accepted: dict[Path, str] = {}

    def at_hand(self, folder: Path) -> str | None:
        """Without asking, and unchecked."""
        return self._accepted.get(folder) or self._stated() or keychain.read_secret(keyring_name(folder))

    def opens(self, folder: Path) -> bool:
        with suppress(LockedError):
            self.accept(folder, self.at_hand(folder))
            return True
        return False

    def require(self, folder: Path) -> str:
        """The right one, or a LockedError."""
        if self.ask and not self._stated() and not self.opens(folder):
            return self.accept(folder, self.ask(folder.name))
        return self.accept(folder, self.at_hand(folder))

    def accept(self, folder: Path, passphrase: str | None) -> str:
        """Keep it for as long as this process runs, unless it is wrong."""
        self._accepted.pop(folder, None)
        if key_of(folder, passphrase) and passphrase:
            self._accepted[folder] = passphrase
        return passphrase or ""

    def forget(self, folder: Path) -> None:
        self._accepted.pop(folder, None)

    def _stated(self) -> str | None:
        return os.environ.get(VARIABLE) if self.given is None else self.given


def keyring_name(folder: Path) -> str:
    return f"passphrase of {folder.resolve()}"
