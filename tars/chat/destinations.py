"""Whether text leaves this machine, and for whom. It imports numpy, so a screen asks from a thread."""

import ipaddress
import os
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from tars.config import Config, expand
from tars.errors import ConfigError
from tars.models.embedder import is_remote
from tars.models.llm import with_model
from tars.models.provider import provider_of
from tars.personas import Persona

# With no address given, litellm looks for these on this machine.
_LOCAL_PROVIDERS = ("ollama", "llamafile")


class Destination(NamedTuple):
    purpose: Literal["chat", "notes", "search"]
    model: str
    host: str  # an address's host, or the provider's name


def remote_destinations(config: Config, persona: Persona, *, off_record: bool = False) -> list[Destination]:
    """Empty when all stays here. Off the record no notes are taken."""
    chat, llm, embedding = with_model(config.llm, persona.model), config.llm, config.embedding
    notes = "" if off_record else llm.extraction_model or llm.model
    found = [
        Destination("chat", chat.model, remote_host(chat.model, chat.api_base)),
        Destination("notes", notes, remote_host(notes, llm.api_base)),
    ]
    if is_remote(embedding):
        found.append(Destination("search", embedding.model, remote_host(embedding.model, embedding.api_base)))
    return [each for each in found if each.model and each.host]


def remote_host(model: str, api_base: str) -> str:
    """Empty for this machine. In doubt, it is another."""
    provider = provider_of(model)
    if provider == "ollama" and model.endswith(("-cloud", ":cloud")):  # the local server passes these on
        return "ollama.com"
    variables = (os.environ.get(f"{provider.upper()}_{name}") for name in ("BASE_URL", "API_BASE"))
    try:
        base = expand(api_base, "api_base") or next(filter(None, variables), "")
        host = urlsplit(base if "//" in base else f"//{base}").hostname
    except (ConfigError, ValueError):
        return provider or model
    if not host:
        return "" if provider in _LOCAL_PROVIDERS else provider or model
    return "" if _is_this_machine(host) else host


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
