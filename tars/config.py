"""Settings. The defaults are in the bundled config.toml; a home's file overrides them key by key."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from tars.errors import ConfigError, TarsError
from tars.files import checked, read_toml
from tars.home import BUNDLED, Home
from tars.keychain import read_secret

Count = Annotated[int, Meta(ge=1)]

REFERENCE = re.compile(r"\$\{(?:(?P<variable>\w+)|keyring:(?P<secret>[^}]+))\}")

# What decides where text goes, what is recorded or which files are loaded. A cloned repository must not choose these.
USER_ONLY = {
    "llm": ("model", "extraction_model", "api_base", "api_key"),
    "embedding": ("model", "api_base", "api_key"),
    "speech": ("model", "speaker_model"),
    "listen": ("source", "device", "keep_audio"),
    "voice": ("name",),
    "server": ("enabled", "port", "origins"),
    "sync": ("target", "endpoint", "minutes"),
}


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class LlmConfig(Section, frozen=True):
    model: str
    api_base: str
    api_key: str
    extraction_model: str
    temperature: Annotated[float, Meta(ge=0, le=2)]
    max_tokens: Count
    context_window: Annotated[int, Meta(ge=1024)]
    timeout: Annotated[float, Meta(gt=0, le=1e9)]


class RecallConfig(Section, frozen=True):
    limit: Count
    budget: Count
    recency_weight: Annotated[float, Meta(ge=0, le=1)]


class SpeechConfig(Section, frozen=True):
    model: Annotated[str, Meta(min_length=1)]
    language: str
    chinese: Literal["auto", "simplified", "traditional"] = "auto"
    device: Literal["auto", "cpu"] = "auto"
    speaker_model: str = "auto"


class ListenConfig(Section, frozen=True):
    source: Literal["auto", "mic", "system", "both"]
    device: str
    keep_audio: bool
    silence_minutes: Annotated[float, Meta(ge=0)]


class EmbeddingConfig(Section, frozen=True):
    model: Annotated[str, Meta(min_length=1)]
    api_base: str
    api_key: str


class UserConfig(Section, frozen=True):
    name: str
    aliases: tuple[str, ...]

    @property
    def speaker(self) -> str:
        """The name on the user's own turns."""
        return self.name or "User"

    def is_called(self, name: str | None) -> bool:
        return (name or "").casefold() in {each.casefold() for each in ("User", self.speaker, *self.aliases)}


class ServerConfig(Section, frozen=True):
    enabled: bool
    port: Annotated[int, Meta(ge=0, le=65535)]
    origins: tuple[str, ...]


class SyncConfig(Section, frozen=True):
    target: str
    endpoint: str
    minutes: Annotated[float, Meta(ge=0, le=1e6)]


class VoiceConfig(Section, frozen=True):
    speak: bool
    name: Annotated[str, Meta(min_length=1)]


class TuiConfig(Section, frozen=True):
    theme: str
    desktop_alerts: bool


class Config(Section, frozen=True):
    llm: LlmConfig
    recall: RecallConfig
    speech: SpeechConfig
    listen: ListenConfig
    embedding: EmbeddingConfig
    user: UserConfig
    server: ServerConfig
    sync: SyncConfig
    voice: VoiceConfig
    tui: TuiConfig
    keys: dict[str, str]


def load_config(home: Home) -> Config:
    values: dict[str, Any] = {}
    config = _overlay(values, BUNDLED / "config.toml", trusted=True)
    if user_file(home).exists():
        config = _overlay(values, user_file(home), trusted=True)
    if home.is_project and home.config.exists():
        config = _overlay(values, home.config, trusted=False)
    return config


def user_file(home: Home) -> Path:
    """Where the user's own settings are, also when a project's home is in use."""
    return (Home.of_user() if home.is_project else home).config


def is_first_run(home: Home) -> bool:
    """Whether nothing has been set up yet. Trying on a theme does not count."""
    path = user_file(home)
    with suppress(TarsError):
        return not path.exists() or read_toml(path).keys() == {"tui"}
    return False


def expand(value: str, key: str) -> str:
    """Fill in `${NAME}` and `${keyring:NAME}`, at the moment of use, so that a missing key stops only what needs it."""

    def lookup(match: re.Match[str]) -> str:
        if secret := match["secret"]:
            if (found := read_secret(secret)) is None:
                raise ConfigError(f"{key} needs {secret} from the keyring: unlock that, or enter the key in /settings.")
            return found
        if (variable := match["variable"]) not in os.environ:
            raise ConfigError(f"{key} in config.toml needs the environment variable {variable}, which is not set.")
        return os.environ[variable]

    return REFERENCE.sub(lookup, value)


def _overlay(values: dict[str, Any], path: Path, *, trusted: bool) -> Config:
    for name, section in read_toml(path).items():
        if not isinstance(section, dict):
            values[name] = section  # the check below names it
            continue
        for key in section:
            if name == "keys" and isinstance(section[key], dict):
                raise ConfigError(f'{path}: under [keys], put a name with a dot in quotes, as in "notes.fix" = "f".')
            if not trusted and key in USER_ONLY.get(name, ()):
                raise ConfigError(f"{path}: a project may not set {name}.{key}; move it to {Home.of_user().config}.")
        values[name] = values.get(name, {}) | section
    return checked(values, Config, path)
