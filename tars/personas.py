"""Personas: one TOML file each, built in or in the home."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, structs

from tars.errors import ConfigError, InputError, NotFoundError, TarsError
from tars.files import checked, explain, parse_toml, read_text, read_toml, write_text
from tars.home import BUNDLED, Home

DEFAULT_PERSONA = "tars"

# A name becomes a folder and part of a URL. Lower case only, since some file systems ignore case.
_NAME = re.compile(r"[^\W_][\w-]{0,39}")
# On Windows these are devices, in every folder and with any ending. A home may be moved or synced there.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]")

DIALS = ("humour", "honesty", "brevity")
# A project's files may come with a clone, and a model decides where text goes.
_NO_MODEL_HERE = "a project's persona may not set a model; take it out, and set llm.model in your own config.toml."

Dial = Annotated[int, Meta(ge=0, le=100)]

_BLANK = """\
title = ""
description = ""
colour = "#8fb8de"
# Personas whose memory this one may recall, never write, such as ["scribe"].
reads = []
"""
_LIMITS = {"title": 60, "description": 200, "greeting": 500, "model": 200, "voice": 200, "prompt": 50_000}
_RULES = {
    "prompt": "The prompt must be some text: say who the persona is and how it talks",
    "colour": "The colour must be written like #8fb8de",
    **{dial: f"{dial.capitalize()} must be a whole number from 0 to 100" for dial in DIALS},
}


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


def is_reserved(name: str) -> bool:
    return bool(_DEVICE.fullmatch(name))


def check_unused(home: Home, name: str) -> None:
    if is_reserved(name):
        raise InputError(f"{name!r} cannot be a persona's name, since Windows allows no such file: choose another.")
    if check_name(name) in _files(home):
        raise InputError(f"The persona {name!r} exists already: choose another name.")


def read_dial(dial: str, typed: str) -> int:
    if not re.fullmatch(r"[0-9]{1,3}%?", typed.strip()):
        raise InputError(f"{_RULES[dial]}.")
    return int(typed.strip().rstrip("%"))


def persona_names(home: Home) -> list[str]:
    """The default first, then by name."""
    return sorted(_files(home), key=lambda name: (name != DEFAULT_PERSONA, name))


def load_persona(home: Home, name: str) -> Persona:
    path = _file(home, name)
    persona = checked(read_toml(path), Persona, path)
    if persona.model and home.is_project:
        raise ConfigError(f"{path}: {_NO_MODEL_HERE}")
    reads = tuple(dict.fromkeys(persona.reads))  # or each of their hits would come twice
    for other in reads:
        if other not in _files(home):
            raise ConfigError(f"{path}: reads: there is no persona {other!r}.")
    return structs.replace(persona, name=name, title=persona.title or persona.name or name.capitalize(), reads=reads)


def read_personas(home: Home) -> tuple[list[Persona], dict[str, str]]:
    """Those that load, and by name what is wrong with each of the others."""
    personas, problems = [], {}
    for name in persona_names(home):
        try:
            personas.append(load_persona(home, name))
        except TarsError as error:
            problems[name] = str(error)
    return personas, problems


def is_built_in(name: str) -> bool:
    return (BUNDLED / "agents" / f"{check_name(name)}.toml").exists()


def own_file(home: Home, name: str) -> Path:
    """Where its file is in the home, or would be."""
    return home.agents / f"{check_name(name)}.toml"


def replaced_file(home: Home, name: str) -> Path:
    """Where its file is kept when another machine's takes its place."""
    return own_file(home, name).with_suffix(".toml.bak")


def about_exports(home: Home, name: str) -> str:
    """A warning for whoever purges or locks, if an earlier deletion left exports of it."""
    paths = sorted(home.exports.glob(f"{check_name(name)}-????-??-??-*.json"))
    listed = ", ".join(map(str, paths))
    return f"An export from when {name} was deleted is left as it was, unencrypted: remove {listed}." * bool(paths)


def persona_text(home: Home, name: str) -> str:
    """Its file as it is written, valid or not."""
    return read_text(_file(home, name))


def is_blank(home: Home, name: str) -> bool:
    """It has only a name so far."""
    return persona_text(home, name) == blank(name.capitalize())


def create_persona(home: Home, name: str, *, like: str = "", **settings: Any) -> Path:
    """`like` is the text of a persona's file to start from."""
    check_unused(home, name)
    given = {key: value for key, value in settings.items() if value not in (None, "")}
    title = given.get("title") or name.capitalize()
    save_persona(home, name, changed(like or blank(title), {"name": None, "title": title, **given}))
    return own_file(home, name)


def update_persona(home: Home, name: str, /, **changes: Any) -> Persona:
    """Keeps the file's comments. None takes a setting out, and a wrong value changes nothing."""
    read_toml(_file(home, name))  # it may have been broken by hand, and this names the place
    return save_persona(home, name, changed(persona_text(home, name), changes))


def save_persona(home: Home, name: str, text: str) -> Persona:
    """Replace its file, if the text is a valid one. A built-in persona gets a copy in the home."""
    check_settings(home, name, text)
    home.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_text(own_file(home, name), text)
    return load_persona(home, name)


def check_settings(home: Home, name: str, text: str) -> None:
    try:
        persona = msgspec.convert(parse_toml(text), Persona)
    except msgspec.ValidationError as error:
        problem = explain(error)
        raise InputError(f"{_RULES.get(problem.partition(':')[0], problem)}.") from error
    except ValueError as error:
        raise InputError(f"The settings of {name} are not valid TOML: {error}.") from error
    if persona.model and home.is_project:
        raise InputError(f"Cannot save {name}: {_NO_MODEL_HERE}")
    for other in dict.fromkeys(persona.reads):
        if other != name:
            _file(home, other)
    for key, limit in _LIMITS.items():
        if len(getattr(persona, key)) > limit:
            raise InputError(f"The {key} is too long: keep it within {limit:,} characters.")


def changed(text: str, changes: Mapping[str, Any]) -> str:
    """The text of a persona's file, with these settings."""
    import tomlkit

    document = tomlkit.parse(text)
    for key, value in changes.items():
        if value is None:
            document.pop(key, None)
        elif document.get(key) != value:
            document[key] = tomlkit.value(_quoted(value)) if isinstance(value, str) else value
    return tomlkit.dumps(document)


def blank(title: str) -> str:
    """The text of a new persona's file."""
    prompt = f"You are {title}, a thoughtful companion. Be clear and honest, and say when you do not know."
    return changed(_BLANK, {"title": title, "prompt": prompt})


def _quoted(text: str) -> str:
    # A JSON string is a TOML string, but for DEL, which TOML wants escaped. tomlkit's own escapes are TOML 1.1's.
    lines = text.encode(errors="replace").decode().split("\n")
    body = "\n".join(json.dumps(line, ensure_ascii=False)[1:-1] for line in lines).replace("\x7f", "\\u007f")
    return f'"""\n{body}"""' if len(lines) > 1 else f'"{body}"'


def _file(home: Home, name: str) -> Path:
    if path := _files(home).get(check_name(name)):
        return path
    known = ", ".join(persona_names(home))
    raise NotFoundError(f"There is no persona {name!r}: choose from {known}, or run `tars persona new {name}`.")


def _files(home: Home) -> dict[str, Path]:
    """A file in the home takes the place of a built-in one of the same name."""
    found = [*(BUNDLED / "agents").glob("*.toml"), *home.agents.glob("*.toml")]
    return {path.stem: path for path in found if _NAME.fullmatch(path.stem) and path.stem == path.stem.lower()}
