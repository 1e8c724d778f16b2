"""Which persona a request is for. A tenant is a persona, and a client's token is for just one."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from tars.app.tars import Tars
from tars.app.tokens import Grant
from tars.dialects.base import Context
from tars.errors import InputError, TarsError
from tars.files import read_text, write_text
from tars.personas import create_persona, persona_names

# What Cortex and MemClaw ask for unless they are told otherwise. To a client's token, both mean its own persona.
USUAL_TENANTS = ("default", "tenant_claw")


class ForbiddenError(TarsError):
    """The token does not allow it."""


@dataclass(frozen=True)
class Caller:
    tars: Tars
    grant: Grant
    named: str  # the tenant in the request's header, if any
    writes: bool

    @cached_property
    def context(self) -> Context:
        return self.open(self.named or self._current())

    def open(self, tenant: str) -> Context:
        """As in Cortex, writing to a tenant creates it."""
        persona = self._ensure(tenant) if self.writes else self.persona_of(tenant)
        source = f"rest:{self.grant.label}" if self.grant.label else "rest"
        return Context.open(self.tars, persona, source, read_only=self.grant.read_only)

    def persona_of(self, tenant: str) -> str:
        from tars.importers.stores.cortex_names import persona_of

        persona, own = persona_of(tenant), self.grant.persona
        if own and persona != own and tenant.lower() not in (own, *USUAL_TENANTS):
            raise ForbiddenError(f"This token is for the tenant {own!r} alone: name that one, or use another token.")
        return own or persona

    def tenants(self) -> list[str]:
        return (
            [self.grant.persona]
            if self.grant.persona
            else list(dict.fromkeys(["default", *persona_names(self.tars.home)]))
        )

    def switch(self, tenant: str) -> None:
        """Only the owner has anywhere to go. That is kept, since a client does not know when the server restarts."""
        persona = self._ensure(tenant)
        if not self.grant.persona:
            write_text(self.tars.home.tenant, persona)

    def _current(self) -> str:
        chosen = self.tars.home.tenant
        return read_text(chosen).strip() if not self.grant.persona and chosen.exists() else "default"

    def _ensure(self, tenant: str) -> str:
        persona = self.persona_of(tenant)
        if not self.grant.persona:
            with suppress(InputError):  # it is there already
                create_persona(self.tars.home, persona, title=tenant[:60])
        self.tars.persona(persona)
        return persona
