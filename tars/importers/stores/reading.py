"""Reading a store's files without changing them, and without leaving the store."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from tars.dates import with_zone
from tars.errors import InputError
from tars.importers.decoding import decode
from tars.importers.limits import MAX_JSON_MEGABYTES, check_size
from tars.importers.matter import parse_matter
from tars.importers.stores.found import Entry, LeftOut, damaged
from tars.text import printable

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)


def guarded(name: str, read: Callable[..., Iterable[Entry]], *arguments: object) -> Iterator[Entry]:
    """What `read(*arguments)` yields, until it meets something that cannot be read, which is then named."""
    try:
        yield from read(*arguments)
    except InputError as error:
        yield LeftOut(name, str(error), is_damaged=True)
    except OSError as error:
        yield LeftOut(name, f"Cannot read it: {error.strerror}.", is_damaged=True)
    except (ValueError, OverflowError, RecursionError, msgspec.MsgspecError) as error:
        yield damaged(name, error)


def files_under(folder: Path) -> Iterator[Path]:
    """In order, hidden ones too. A link is given as a file, for `text_of` to judge."""
    for path in sorted(folder.iterdir()) if folder.is_dir() and not folder.is_symlink() else ():
        yield from files_under(path) if path.is_dir() and not path.is_symlink() else [path]


def check_inside(path: Path, root: Path) -> None:
    if not path.resolve().is_relative_to(root.resolve()):
        raise InputError("It is a link that leads out of the store.")


def text_of(path: Path, root: Path) -> str:
    """`root` is the store's folder, or its one file."""
    check_inside(path, root)
    size = path.stat().st_size
    if not path.is_file():
        raise InputError("It is not a regular file.")
    check_size(size, MAX_JSON_MEGABYTES)
    content = path.read_bytes()
    try:
        return printable(content.decode("utf-8-sig"))  # as its program wrote it
    except UnicodeDecodeError:
        return printable(decode(content))


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The YAML fields and the body. Every value is text, a list or a mapping: convert them with `strict=False`."""
    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    fields = parse_matter(front[1])
    return (fields, text[front.end() :]) if isinstance(fields, dict) else ({}, text)


def modified(path: Path) -> datetime:
    """For a record that has no time of its own."""
    return with_zone(datetime.fromtimestamp(int(path.stat().st_mtime)))
