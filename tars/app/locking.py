"""Locking and unlocking, as every front end does it."""

from tars import keychain
from tars.app.passphrases import keyring_name
from tars.app.tars import Tars
from tars.encryption import Key
from tars.errors import TarsError
from tars.home import Home
from tars.memory import folder
from tars.personas import about_exports, check_name, persona_names


def is_locked(home: Home, name: str) -> bool:
    return folder.is_locked(home.space(check_name(name)))


def lock_persona(tars: Tars, name: str, passphrase: str) -> bool:
    """It can be opened in this process afterwards. False if it was locked already, with this passphrase."""
    from tars.privacy.locking import lock

    tars.persona(name)
    Key(passphrase)  # refuses an empty one before anything is closed
    if is_locked(tars.home, name):
        tars.passphrases.accept(tars.home.space(name), passphrase)
        return False
    with tars.released(name):
        was_plain = lock(tars.home.space(name), passphrase)
        tars.passphrases.accept(tars.home.space(name), passphrase)
    if warning := about_exports(tars.home, name):
        tars.reporter.warn(warning)
    return was_plain


def unlock_persona(tars: Tars, name: str, passphrase: str) -> bool:
    """For good. False if it was not locked."""
    from tars.privacy.locking import unlock

    tars.persona(name)
    if not is_locked(tars.home, name):
        return False
    folder.key_of(tars.home.space(name), passphrase)  # refuses a wrong one before anything is closed
    with tars.released(name):
        was_locked = unlock(tars.home.space(name), passphrase)
    forget_passphrase(tars, name)
    return was_locked


def keep_passphrase(tars: Tars, name: str, passphrase: str) -> None:
    """In the keyring."""
    keychain.save_secret(keyring_name(tars.home.space(name)), passphrase)


def forget_passphrase(tars: Tars, name: str) -> None:
    """In this process and in the keyring."""
    tars.passphrases.forget(tars.home.space(name))
    keychain.delete_secret(keyring_name(tars.home.space(name)))


def left_in_the_open(tars: Tars, name: str) -> str:
    """A warning, if personas that are not locked may quote this one."""
    readers = []
    for other in persona_names(tars.home):
        try:
            if other != name and name in tars.persona(other).reads and not is_locked(tars.home, other):
                readers.append(other)
        except TarsError:  # a broken file reads nobody
            continue
    if not readers:
        return ""
    return f"Replies that quote {name} are stored unencrypted with its readers: lock {', '.join(readers)} too."
