"""Reading and writing TARS's own files, which people edit."""

import codecs
import json
import os
import re
import tempfile
import time
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tars.errors import ConfigError, InputError
from tars.text import printable

T = TypeVar("T")

SECONDS_TO_WAIT_FOR_READERS = 1
MAX_OWN_MEGABYTES = 1
MAX_NESTING = 20  # of tables and lists
MAX_VALUES = 100_000  # in a file of settings

# tomllib's time and memory grow with the square of a key's parts, so a key of hundreds must not reach it.
_DEEP_KEY = re.compile(r"""(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*\.[ \t]*){200}""", re.M)
_TOO_DEEP = f"it is nested more than {MAX_NESTING} deep"


def encoding_of(content: bytes) -> str:
    """Which of Unicode's encodings a file, or its opening, is in. "utf-8" if nothing says otherwise."""
    return unmarked_utf16(content) or json.detect_encoding(content)


def unmarked_utf16(content: bytes) -> str | None:
    """`json` needs a first letter in ASCII to tell the byte order. A line's end will do: its mirror is no letter."""
    if content.count(b"\0") > 1:  # one may be a stray
        for encoding in ("utf-16-le", "utf-16-be"):
            with suppress(UnicodeDecodeError):
                text = codecs.getincrementaldecoder(encoding)().decode(content)
                if "\n" in text and "\0" not in text and not text.startswith("\ufeff"):
                    return encoding
    return None


def opening_of(path: Path) -> str:
    """Enough of a file to recognise it by. Empty for anything else, or if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                opening = file.read(4096)
            return printable(opening.decode(encoding_of(opening), errors="replace"))
    return ""


def read_text(path: Path, megabytes: int = MAX_OWN_MEGABYTES) -> str:
    """A file of TARS's own, such as its settings, in any Unicode encoding that an editor may have saved it in."""
    most = megabytes * 10**6
    try:
        with path.open("rb") as file:  # a device has no size, and may have no end
            content = file.read(min(path.stat().st_size or most, most) + 1)
        if len(content) > most:
            raise InputError(f"{path} is over {megabytes} MB, the limit for its kind: shorten it.")
        return content.decode(encoding_of(content))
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
            with written.open("wb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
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


def check_shape(data: T) -> T:
    """A ValueError for settings that later steps could not walk. With aliases, a short file can hold any amount."""
    waiting: list[tuple[Any, int]] = [(data, 0)]
    for _ in range(MAX_VALUES):
        value, depth = waiting.pop()
        if depth > MAX_NESTING:
            raise ValueError(_TOO_DEEP)
        if isinstance(value, dict | list):
            waiting += [(each, depth + 1) for each in (value.values() if isinstance(value, dict) else value)]
        if not waiting:
            return data
    raise ValueError(f"it holds more than {MAX_VALUES:,} values")


def parse_toml(text: str) -> dict[str, Any]:
    """Any failure is a ValueError that says what is wrong."""
    if not _DEEP_KEY.search(text):
        with suppress(RecursionError):
            return check_shape(tomllib.loads(text))
    raise ValueError(_TOO_DEEP)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return parse_toml(text)
    except ValueError as error:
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
