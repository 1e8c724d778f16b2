"""Offering one persona's memory to one client."""

import re
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from tars.app import tokens
from tars.config import load_config
from tars.connect.clients import Client
from tars.connect.entries import Address, http_entry, recognise, stdio_entry
from tars.connect.settings import Settings, with_server
from tars.connect.syntaxes import Data
from tars.errors import InputError
from tars.home import Home, model_cache
from tars.memory.folder import is_locked
from tars.personas import DEFAULT_PERSONA, load_persona


@dataclass(frozen=True)
class Offer:
    home: Home
    persona: str
    dialect: str | None = None
    read_only: bool = False
    with_global: bool = False

    def describe(self) -> str:
        reads = load_persona(self.home, self.persona).reads
        whose = "this project's" if self.home.is_project else "your own"
        text = f"It can {'read' if self.read_only else 'read and change'} {self.persona}'s memory"
        text += f" in {whose} home, {self.home.root}."
        if reads:
            text += f" Through {self.persona} it can also read that of {', '.join(reads)}."
        if self.with_global:
            text += f" It can also read what the same personas remember in your own home, {Home.of_user().root}."
        if is_locked(self.home.space(self.persona)):
            text += f" {self.persona} is locked: the server needs its passphrase in the keyring or $TARS_PASSPHRASE."
        return text

    def url(self) -> str:
        if not (port := load_config(self.home).server.port):
            raise InputError("The server has no fixed port to connect to: set port under [server] in config.toml.")
        return f"http://127.0.0.1:{port}/mcp/{quote(self.persona)}" + f"/{self.dialect}" * bool(self.dialect)


class Written(NamedTuple):
    changed: bool
    backup: Path | None = None
    is_exposed: bool = False  # it holds a token, and other users can read it


class Registration:
    def __init__(self, client: Client, offer: Offer, *, http: bool = False, name: str = "") -> None:
        self._client, self._offer, self._http = client, offer, http
        project = offer.home.root.parent
        in_project = offer.home.is_project and bool(client.project_file)
        self.path = project / client.project_file if in_project else client.user_file
        if http and client.http is None:
            raise InputError(f"{client.title}'s file takes only commands: leave out --http.")
        if http and in_project:
            raise InputError(f"{self.path} may be committed, so it gets no token: leave out --http.")
        if http and offer.with_global:
            raise InputError("The HTTP server serves one home: leave out --http or --with-global.")
        if in_project and not self.path.resolve().is_relative_to(project.resolve()):
            raise InputError(f"{self.path} is a link that leaves the project: remove it.")
        if name and not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
            raise InputError("A server's name is up to 64 letters, digits, - and _: give another --name.")
        load_persona(offer.home, offer.persona)
        self._may_replace = bool(name)
        # So that several can stand side by side in one file.
        parts = [project.name * (offer.home.is_project and not in_project), offer.persona, offer.dialect]
        own = ["tars", *(part for part in parts if part and part != DEFAULT_PERSONA)]
        self.name = name or re.sub(r"[^A-Za-z0-9_-]", lambda found: f"{ord(found[0]):x}", "-".join(own))

    def data(self) -> Data:
        """The configuration alone. Over HTTP it has a new token."""
        entry = self._over_http(self._offer.url(), self._issue(), {}) if self._http else self._over_stdio({})
        return with_server(self._client, {}, self.name, entry)

    def write(self) -> Written:
        self._check_place()
        settings = Settings(self._client, self.path)
        before = settings.servers.get(self.name, {})
        known = recognise(self._client, self.name, before)
        if before and not (known or self._may_replace):
            raise InputError(f"{self.path} has another server called {self.name}: give --name, to replace it or not.")
        kept = before if known else {}
        old = known.token if isinstance(known, Address) else ""
        if self._http:
            url, token = self._offer.url(), old if self._serves(old) else self._issue()
            entry = self._over_http(url, token, kept)
        else:
            token, entry = "", self._over_stdio(kept)
        if entry == before:
            return Written(changed=False)
        unused = token
        try:
            backup = settings.put(self.name, entry)
            unused = old
        finally:
            if token != old:
                self._revoke(unused)
        return Written(True, backup, self._http and bool(self.path.stat().st_mode & stat.S_IROTH))

    def _check_place(self) -> None:
        if self._http and any((folder / ".git").exists() for folder in self.path.resolve().parents):
            raise InputError(f"{self.path.resolve()} is in a Git repository, so it gets no token: leave out --http.")
        older = self.path.parent / self._client.overrides
        if older.is_file() and not self.path.exists():
            raise InputError(f"A new {self.path.name} would take the place of {older}: convert that one first.")

    def _over_stdio(self, before: Data) -> Data:
        offer = self._offer
        # As TARS_HOME, a project's home would be trusted like the user's own.
        arguments = ["--project", str(offer.home.root.parent)] if offer.home.is_project else []
        arguments += ["-p", offer.persona, *(["--dialect", offer.dialect] if offer.dialect else [])]
        arguments += ["--read-only"] * offer.read_only + ["--with-global"] * offer.with_global
        environment = {"TARS_HOME": str(Home.of_user().root), "TARS_CACHE": str(model_cache())}
        return stdio_entry(self._client, arguments, environment, before)

    def _over_http(self, url: str, token: str, before: Data) -> Data:
        return http_entry(self._client, Address(url, token), before)

    def _issue(self) -> str:
        offer = self._offer
        return tokens.issue(offer.home, offer.persona, self._client.title, read_only=offer.read_only)[0]

    def _serves(self, token: str) -> bool:
        grant = tokens.grant_of(self._offer.home, token)
        return grant is not None and (grant.persona, grant.read_only) == (self._offer.persona, self._offer.read_only)

    def _revoke(self, token: str) -> None:
        """Unless it was issued to something else, and only pasted here."""
        if (entry := tokens.entry_of(self._offer.home, token)) and entry.label == self._client.title:
            tokens.revoke(self._offer.home, entry.id)
