"""Who may use the HTTP server: the owner, and clients with a token for one persona."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import msgspec
from filelock import FileLock

from tars.app.clients import LONGEST_NAME
from tars.dates import now
from tars.errors import ConfigError, InputError, NotFoundError
from tars.files import read_text, write_text
from tars.home import Home
from tars.personas import load_persona
from tars.text import one_line, printable


class Grant(msgspec.Struct, frozen=True):
    """What a token allows."""

    persona: str | None = None  # None is the owner, who reaches them all
    label: str = ""  # the client that it was issued to
    read_only: bool = False

    def reaches(self, persona: str) -> bool:
        return self.persona in (None, persona)


OWNER = Grant()


class Issued(msgspec.Struct, frozen=True):
    """A client's token as it is stored, from which the token itself cannot be had."""

    id: str
    persona: str
    label: str
    read_only: bool
    created: datetime
    digest: str


def owner_token(home: Home) -> str:
    """Made on first use, in a file that only its owner can read."""
    with _writing(home):
        if not home.token.exists():
            write_text(home.token, secrets.token_urlsafe(32))
    token = read_text(home.token).strip()
    if not token:
        raise ConfigError(f"{home.token} is empty: delete it, and TARS makes a new token.")
    return token


def issue(home: Home, persona: str, label: str, *, read_only: bool = False) -> tuple[str, Issued]:
    """A new token, which is seen this once, and its entry."""
    load_persona(home, persona)
    token = f"tars_{secrets.token_urlsafe(32)}"
    label = one_line(printable(label))[:LONGEST_NAME]
    entry = Issued(secrets.token_hex(4), persona, label, read_only, now(), _digest(token))
    with _writing(home):
        _write(home, [*issued(home), entry])
    return token, entry


def issued(home: Home) -> list[Issued]:
    """Oldest first."""
    if not home.tokens.exists():
        return []
    try:
        return msgspec.json.decode(read_text(home.tokens), type=list[Issued])
    except (msgspec.DecodeError, RecursionError) as error:
        raise ConfigError(f"{home.tokens} is damaged: delete it, and run `tars connect` for each client.") from error


def revoke(home: Home, id: str) -> Issued:
    """By its id or a unique prefix of that. Servers that are running refuse its next request."""
    with _writing(home):
        entries = issued(home)
        found = [entry for entry in entries if id and entry.id.startswith(id)]
        if not found:
            raise NotFoundError(f"No token has the id {id!r}: list the tokens to see their ids.")
        if len(found) > 1:
            raise InputError(f"Several tokens' ids begin with {id!r}: give more of it.")
        _write(home, [entry for entry in entries if entry not in found])
    return found[0]


def revoke_all(home: Home, persona: str) -> None:
    """For a persona that is deleted, so that its tokens do not open a later one of the same name."""
    with _writing(home):
        if home.tokens.exists():
            _write(home, [entry for entry in issued(home) if entry.persona != persona])


def grant_of(home: Home, token: str) -> Grant | None:
    """What a client's token allows at this moment."""
    entry = entry_of(home, token)
    return Grant(entry.persona, entry.label, entry.read_only) if entry else None


def entry_of(home: Home, token: str) -> Issued | None:
    digest = _digest(token)
    return next((each for each in issued(home) if each.digest == digest), None)


def _digest(token: str) -> str:
    """Tokens are random and long, so a plain hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@contextmanager
def _writing(home: Home) -> Iterator[None]:
    home.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home.root / "token.lock", mode=0o600):
        yield


def _write(home: Home, entries: list[Issued]) -> None:
    write_text(home.tokens, msgspec.json.format(msgspec.json.encode(entries).decode()))
