"""Syncing, as every front end does it."""

import tomllib
from contextlib import closing
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from tars.app import purging
from tars.app.locking import is_locked, lock_persona
from tars.encryption import Key
from tars.errors import ConfigError, InputError, LockedError
from tars.files import write_text
from tars.memory.space import LEDGER_FILE
from tars.personas import (
    Persona,
    check_name,
    create_persona,
    is_blank,
    own_file,
    persona_names,
    persona_text,
    replaced_file,
    update_persona,
)
from tars.sync.exchange import Exchange, Synced, sealed_sample
from tars.sync.journal import Journal
from tars.sync.parcels import label_of
from tars.sync.target import Target

if TYPE_CHECKING:
    from tars.app.tars import Tars

# These decide where text goes, whose memory is read and which files are loaded, so no target may choose them.
_STAY_HERE = ("model", "reads", "voice")
_TRAVELLING = [name for name in Persona.__struct_fields__ if name not in _STAY_HERE]


def sync_persona(
    tars: "Tars", persona: str, target: str | None = None, *, pull: bool = True, push: bool = True
) -> Synced:
    """Exchange a persona's changes with a target, by default the one in the settings. Not inside a transaction."""
    place = open_target(tars, target)
    companion = tars.open(persona)
    # On a connection of its own, so that this process's other threads can read during a long merge.
    with FileLock(companion.space.folder / "sync.lock"), closing(tars.open_space(tars.home, persona)) as space:
        exchange = Exchange(space, place, tars.reporter)
        if (settings := _own_settings(tars, persona)) is not None:
            with space.transaction():
                exchange.journal.stamp_settings(settings)
        if pull:
            exchange.pull(lambda values: _take_settings(tars, persona, values))
            companion.persona = tars.persona(persona)
            purging.catch_up(tars, companion, [])
        if push:
            exchange.push()
    return exchange.synced


def sync_settled(tars: "Tars", persona: str, target: str | None) -> Synced:
    """For a process that is about to end: notes still to be taken go along, and so does what the merge calls for."""
    companion = tars.open(persona)
    companion.settle()
    synced = sync_persona(tars, persona, target)
    head = companion.space.ledger.head()
    companion.settle()
    if companion.space.ledger.head() > head:
        synced.pushed += sync_persona(tars, persona, target, pull=False).pushed
    return synced


def open_target(tars: "Tars", address: str | None) -> Target:
    if not address and tars.home.is_project:  # or its personas would be merged with the user's own of the same names
        raise ConfigError("A project's memory does not use the target in your settings: run `tars sync TARGET`.")
    if not (address := address or tars.config.sync.target).strip():
        raise ConfigError("There is no sync target: set sync.target in config.toml, or run `tars sync TARGET`.")
    return Target(address, tars.config.sync.endpoint)


def syncable(tars: "Tars", target: Target) -> list[str]:
    """The personas that have a memory here or there."""
    here = [name for name in persona_names(tars.home) if (tars.home.space(name) / LEDGER_FILE).exists()]
    return list(dict.fromkeys([*here, *(name for name in target.personas() if _is_in(target, name))]))


def prepare(tars: "Tars", persona: str, target: Target) -> None:
    """Create a persona that only the target has, and lock one that is locked there. It must not be in use."""
    sample = None if is_locked(tars.home, persona) else sealed_sample(target, persona)
    passphrase = sample and _passphrase_for(tars, persona, sample)
    if persona not in persona_names(tars.home) and _is_in(target, persona):
        create_persona(tars.home, persona)
    if passphrase and not _was_unlocked_here(tars, persona):
        lock_persona(tars, persona, passphrase)
        tars.reporter.warn(f"{persona} is locked on another machine, and now here too.")


def _is_in(target: Target, name: str) -> bool:
    try:
        check_name(name)
    except InputError:
        return False
    return any(map(label_of, target.sizes(name)))


def _passphrase_for(tars: "Tars", persona: str, sample: bytes) -> str:
    passphrases = tars.passphrases
    passphrase = passphrases.at_hand(tars.home.space(persona)) or (passphrases.ask and passphrases.ask(persona))
    if not passphrase:
        raise LockedError(f"{persona} is locked on another machine: give its passphrase in $TARS_PASSPHRASE.")
    try:
        Key(passphrase).unseal(sample)
    except LockedError as error:
        raise LockedError(f"{persona} is locked in the target, and that passphrase is wrong: try again.") from error
    return passphrase


def _was_unlocked_here(tars: "Tars", persona: str) -> bool:
    with closing(tars.open_space(tars.home, persona)) as space:
        return any(label.is_sealed for label in map(label_of, Journal(space.ledger).files()) if label)


def _own_settings(tars: "Tars", persona: str) -> dict[str, Any] | None:
    """None until somebody has written any, so that a new machine's blank file replaces nothing."""
    if not own_file(tars.home, persona).exists() or is_blank(tars.home, persona):
        return None
    tars.persona(persona)  # names what is wrong with a broken one
    return {key: value for key, value in tomllib.loads(persona_text(tars.home, persona)).items() if key in _TRAVELLING}


def _take_settings(tars: "Tars", persona: str, values: dict[str, Any]) -> None:
    """The file that they replace is kept beside it."""
    before, had_own = persona_text(tars.home, persona), _own_settings(tars, persona) is not None
    given = {key: value for key, value in values.items() if isinstance(value, str | int)}
    try:
        update_persona(tars.home, persona, **{key: given.get(key) for key in _TRAVELLING})
    except InputError as error:
        tars.reporter.warn(f"The settings of {persona} from another machine are left out. {error}")
        return
    if had_own:
        write_text(replaced_file(tars.home, persona), before)
