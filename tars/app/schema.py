"""Each setting as a person meets it: its type from the schema, and its default and help from the bundled file."""

from typing import Any, Literal, NamedTuple, get_args, get_origin

import msgspec
from msgspec.structs import fields

from tars.app.settings import key_reference
from tars.app.tars import Tars
from tars.config import Config
from tars.errors import InputError
from tars.files import explain, read_text, read_toml
from tars.home import BUNDLED

SECTIONS = [section.name for section in fields(Config)]
NEED_A_RESTART = ("embedding", "server")
LONGEST_VALUE = 2000


class Setting(NamedTuple):
    id: str  # such as "llm.model"
    value: Any
    default: Any
    help: str
    type: Any = str
    is_overridden: bool = False  # by a project's file

    @property
    def section(self) -> str:
        return self.id.partition(".")[0]

    @property
    def key(self) -> str:
        return self.id.partition(".")[2]

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    @property
    def is_secret(self) -> bool:
        """A key that was written into the file itself."""
        return self.key == "api_key" and key_reference(self.value) is None

    def parse(self, text: str) -> Any:
        if len(text) > LONGEST_VALUE or "\n" in text:
            raise InputError(f"A setting is one line of at most {LONGEST_VALUE:,} characters.")
        if get_origin(self.type) is tuple:
            return [each.strip() for each in text.split(",") if each.strip()]
        try:
            return msgspec.convert(text, self.type, strict=False)
        except msgspec.ValidationError as error:
            problem = explain(error).replace(", got `str`", "").replace("`str`", "text")
            problem = problem.replace("`int`", "a whole number").replace("`float`", "a number")
            raise InputError(f"Not saved: {problem}.") from error


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        return ", ".join(value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def read_settings(tars: Tars) -> list[Setting]:
    """All but [keys], whose names are the screen's own."""
    bundled, helps = read_toml(BUNDLED / "config.toml"), _comments()
    project = read_toml(tars.home.config) if tars.home.is_project and tars.home.config.exists() else {}
    return [
        Setting(
            f"{section.name}.{field.name}",
            getattr(getattr(tars.config, section.name), field.name),
            bundled[section.name].get(field.name, field.default),
            helps.get((section.name, field.name), ""),
            field.type,
            field.name in project.get(section.name, {}),
        )
        for section in fields(Config)
        if section.name != "keys"
        for field in fields(section.type)
    ]


def _comments() -> dict[tuple[str, str], str]:
    """The comment lines just above each key."""
    comments, section = {}, ""
    above: list[str] = []
    for line in read_text(BUNDLED / "config.toml").splitlines():
        if line.startswith("#"):
            above.append(line.lstrip("# "))
            continue
        if line.startswith("["):
            section = line.strip("[]")
        comments[section, line.partition(" =")[0]], above = " ".join(above), []
    return comments
