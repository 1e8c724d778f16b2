"""Personas: one TOML file each, built in or in the home."""

import json
import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, structs

from tars.errors import ConfigError, InputError, NotFoundError
from tars.files import checked, read_toml
from tars.home import BUNDLED, Home

DEFAULT_PERSONA = "tars"

# A name becomes a folder and part of a URL. Lower case only, since some file systems ignore case.
_NAME = re.compile(r"[^\W_][\w-]{0,39}")

Dial = Annotated[int, Meta(ge=0, le=100)]


class Persona(Struct, frozen=True, forbid_unknown_fields=True):
    prompt: Annotated[str, Meta(min_length=1)]
    name: str = ""  # always the file's name; in the file, another way to write `title`
    title: str = ""
    description: str = ""
    greeting: str = ""
    colour: Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}$")] = "#8fb8de"
    reads: tuple[str, ...] = ()
    model: str = ""  # in place of llm.model
    voice: str = ""  # that speaks its replies; by default voice.name
    humour: Dial | None = None  # None leaves it to the prompt
    honesty: Dial | None = None
    brevity: Dial | None = None


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name) or name != name.lower():
        raise InputError(f"{name!r} cannot be a persona's name: use up to 40 lower-case letters, digits, - and _.")
    return name


def persona_names(home: Home) -> list[str]:
    """The default first, then by name."""
    return sorted(_files(home), key=lambda name: (name != DEFAULT_PERSONA, name))


def load_persona(home: Home, name: str) -> Persona:
    files = _files(home)
    if check_name(name) not in files:
        known = ", ".join(persona_names(home))
        raise NotFoundError(f"There is no persona {name!r}: choose from {known}, or run `tars persona new {name}`.")
    persona = checked(read_toml(files[name]), Persona, files[name])
    for other in persona.reads:
        if other not in files:
            raise ConfigError(f"{files[name]}: reads: there is no persona {other!r}.")
    return structs.replace(persona, name=name, title=persona.title or persona.name or name.capitalize())


def create_persona(home: Home, name: str, *, prompt: str = "", description: str = "") -> Path:
    if check_name(name) in _files(home):
        raise InputError(f"The persona {name!r} exists already: choose another name.")
    title = name.capitalize()
    prompt = prompt or f"You are {title}, a thoughtful companion. Be clear and honest, and say when you do not know."
    path = home.agents / f"{name}.toml"
    home.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.agents.mkdir(exist_ok=True)
    path.write_text(
        f"title = {_quoted(title)}\n"
        f"description = {_quoted(description)}\n"
        'colour = "#8fb8de"\n'
        '# Personas whose memory this one may recall, never write, such as ["scribe"].\n'
        "reads = []\n"
        f"prompt = {_quoted(prompt)}\n",
        encoding="utf-8",
    )
    return path


def _quoted(text: str) -> str:
    # A JSON string is a TOML string, but for DEL, which TOML wants escaped.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _files(home: Home) -> dict[str, Path]:
    """A file in the home takes the place of a built-in one of the same name."""
    found = [*(BUNDLED / "agents").glob("*.toml"), *home.agents.glob("*.toml")]
    return {path.stem: path for path in found if _NAME.fullmatch(path.stem) and path.stem == path.stem.lower()}
