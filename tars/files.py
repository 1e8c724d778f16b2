"""Reading and writing TARS's own files, which people edit."""

import json
import tempfile
import time
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tars.errors import ConfigError, InputError

T = TypeVar("T")

SECONDS_TO_WAIT_FOR_READERS = 1


def read_text(path: Path) -> str:
    """A file of TARS's own, such as its settings, in any Unicode encoding that an editor may have saved it in."""
    try:
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not Unicode text: save it as UTF-8.") from error


def write_text(path: Path, text: str, *, mode: int = 0o600) -> None:
    """Whole or not at all, and by default private. A link is followed, since people keep dotfiles behind one."""
    target = path.resolve()
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
            written = Path(folder) / target.name
            written.write_text(text, encoding="utf-8", newline="")
            written.chmod(mode)
            move_over(written, target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def move_over(source: Path, target: Path) -> None:
    """Windows refuses while anyone has the target open, as a reader or a virus scanner may for a moment."""
    deadline = time.monotonic() + SECONDS_TO_WAIT_FOR_READERS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.01)
    source.replace(target)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path} is not valid TOML{_key_at(text, str(error))}: {error}.") from error


def checked(values: dict[str, Any], shape: type[T], path: Path) -> T:
    """The values of a TOML file as `shape`, or an error that names the file and the key."""
    try:
        return msgspec.convert(values, shape)
    except msgspec.ValidationError as error:
        raise ConfigError(f"{path}: {explain(error)}.") from error


def explain(error: msgspec.ValidationError) -> str:
    """msgspec's complaint, with the key first and in a user's words."""
    problem, _, place = str(error).partition(" - at `$")
    problem = problem.replace("Object contains unknown field", "unknown key")
    problem = problem.replace("Object missing required field", "missing key").replace("Expected", "expected")
    return f"{place.strip('.`')}: {problem}" if place else problem


def _key_at(text: str, complaint: str) -> str:
    """tomllib gives only a line number; the key on that line is what people look for."""
    number = complaint.partition("(at line ")[2].partition(",")[0]
    lines = text.rstrip().split("\n")
    line = lines[min(int(number), len(lines)) - 1] if number else lines[-1]
    key, equals, _ = line.partition("=")
    return f" at `{key.strip()[:40]}`" if equals else ""
