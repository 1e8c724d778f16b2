"""Secrets in the system's keyring. Each call may block, since the keyring can ask its owner first."""

from contextlib import suppress

from tars.errors import ConfigError

SERVICE = "tars"


def is_available() -> bool:
    """A Linux with no desktop has no keyring."""
    import keyring
    from keyring.backends import fail, null

    return not isinstance(keyring.get_keyring(), fail.Keyring | null.Keyring)


def read_secret(name: str) -> str | None:
    """None also when there is no keyring, or it stays locked."""
    import keyring

    with suppress(keyring.errors.KeyringError):
        return keyring.get_password(SERVICE, name)
    return None


def save_secret(name: str, value: str) -> None:
    import keyring

    if not is_available():
        raise ConfigError("This machine has no keyring: use an environment variable instead.")
    try:
        keyring.set_password(SERVICE, name, value)
    except keyring.errors.KeyringError as error:
        raise ConfigError(f"The keyring refused ({error}): unlock it, or use an environment variable.") from error


def delete_secret(name: str) -> None:
    """One that is not there is no error."""
    import keyring

    with suppress(keyring.errors.KeyringError):
        keyring.delete_password(SERVICE, name)
