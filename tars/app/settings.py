"""Changing settings in the user's config.toml, with their comments and layout kept."""

import re
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import msgspec
import tomlkit

from tars import keychain
from tars.app.tars import Tars
from tars.config import REFERENCE, Config, load_config, user_file
from tars.files import checked, read_text, write_text

if TYPE_CHECKING:
    from tars.models.services import Connection

_writing = threading.Lock()


def change_settings(tars: Tars, changes: Mapping[str, Any]) -> None:
    """Keys are like "listen.device", and None restores the default. A wrong value changes nothing.

    A project's file is never written: it is shared.
    """
    path = user_file(tars.home)
    with _writing:
        # It may have been changed by hand since the start, and if that broke it, this names the place.
        values = msgspec.to_builtins(load_config(tars.home))
        document = tomlkit.parse(read_text(path) if path.exists() else "")
        for name, value in changes.items():
            section, _, key = name.partition(".")
            if value is None:
                document.get(section, {}).pop(key, None)
            else:
                document.setdefault(section, tomlkit.table())[key] = values[section][key] = value
        checked(values, Config, path)
        write_text(path, tomlkit.dumps(document))
        tars.reconfigure()


def key_reference(text: str) -> str | None:
    """How config.toml would name the key's place, if the text is a place and not the key itself."""
    if match := re.fullmatch(r"\$(\w+)", text):
        return f"${{{match[1]}}}"
    return text if not text or REFERENCE.fullmatch(text) else None


def kept_key(text: str, owner: str) -> str:
    """What to write for an API key. The key itself goes into the keyring, and never into the file."""
    if (reference := key_reference(text)) is not None:
        return reference
    keychain.save_secret(name := f"api-key/{owner}", text)
    return f"${{keyring:{name}}}"


def use_model(tars: Tars, connection: "Connection", model: str) -> None:
    connection = connection._replace(key=kept_key(connection.key, urlsplit(connection.address).netloc))
    chosen, before = connection.settings(model), tars.config.llm
    changes: dict[str, str | None] = {f"llm.{key}": value or None for key, value in chosen.items()}
    # The model that takes notes shares the address and the key, which must not go to another provider.
    if before.api_base != chosen["api_base"] or not before.extraction_model.startswith(f"{connection.service.prefix}/"):
        changes["llm.extraction_model"] = None
    change_settings(tars, changes)
