"""Changing settings in the user's config.toml, with their comments and layout kept."""

from collections.abc import Mapping
from typing import Any

import msgspec
import tomlkit

from tars.app.tars import Tars
from tars.config import Config, load_config
from tars.files import checked, read_text, write_text
from tars.home import Home


def change_settings(tars: Tars, changes: Mapping[str, Any]) -> None:
    """Keys are like "listen.device". A wrong value changes nothing. A project's file is never written: it is shared."""
    path = (Home.of_user() if tars.home.is_project else tars.home).config
    load_config(tars.home)  # it may have been broken by hand since the start, and this names the place
    document = tomlkit.parse(read_text(path) if path.exists() else "")
    values = msgspec.to_builtins(tars.config)
    for name, value in changes.items():
        section, _, key = name.partition(".")
        document.setdefault(section, tomlkit.table())[key] = values[section][key] = value
    checked(values, Config, path)
    write_text(path, tomlkit.dumps(document))
    tars.reconfigure()
