"""`tars persona lock` and `unlock`."""

import os
from typing import Annotated

import typer

from tars import keychain
from tars.app import locking
from tars.app.passphrases import VARIABLE
from tars.app.tars import Tars
from tars.cli.common import (
    GlobalOption,
    JsonOption,
    PersonaArgument,
    PersonaOption,
    ask_passphrase,
    open_home,
    show_json,
    tell,
)
from tars.errors import ConfigError, InputError
from tars.personas import DEFAULT_PERSONA


def lock(
    name: PersonaArgument,
    use_keyring: Annotated[
        bool, typer.Option("--keyring", help="Keep the passphrase in the keyring, so that nothing asks for it.")
    ] = False,
    _persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Encrypt a persona's memory with a passphrase: $TARS_PASSPHRASE, else the keyring's, else one that you type."""
    with open_home(use_global) as tars:
        tars.persona(name)
        if use_keyring and not keychain.is_available():
            raise ConfigError(f"This machine has no keyring: leave out --keyring, and use ${VARIABLE} or the prompt.")
        is_locked = locking.is_locked(tars.home, name)
        passphrase = tars.passphrases.require(tars.home.space(name)) if is_locked else _new_passphrase(tars, name)
        if locking.lock_persona(tars, name, passphrase):
            tell(f"Locked {name}. Without the passphrase nobody can read its memory, and nobody can reset it.")
        else:
            tell(f"{name} is locked already.")
        if use_keyring:
            locking.keep_passphrase(tars, name, passphrase)
            tell("The passphrase is in the keyring.")
        if warning := locking.left_in_the_open(tars, name):
            tell(warning)
    if as_json:
        show_json({"persona": name, "locked": True})


def unlock(
    name: PersonaArgument,
    _persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Decrypt a persona's memory for good. Using a locked persona does not need this."""
    with open_home(use_global) as tars:
        tars.persona(name)
        if locking.is_locked(tars.home, name):
            locking.unlock_persona(tars, name, tars.passphrases.require(tars.home.space(name)))
            tell(f"Unlocked {name}. Its memory is no longer encrypted.")
        else:
            tell(f"{name} is not locked.")
    if as_json:
        show_json({"persona": name, "locked": False})


def _new_passphrase(tars: Tars, name: str) -> str:
    if VARIABLE in os.environ:
        return os.environ[VARIABLE]
    if kept := tars.passphrases.at_hand(tars.home.space(name)):
        tell("Using the passphrase that is in the keyring.")
        return kept
    if not tars.passphrases.ask:
        raise InputError(f"There is no terminal to ask for a passphrase: give it in ${VARIABLE}.")
    passphrase = ask_passphrase(f"New passphrase for {name}")
    if passphrase.strip() and passphrase != ask_passphrase("The same again"):
        raise InputError("The two passphrases differ, so nothing was locked: try again.")
    return passphrase
