"""Telling a file's format from its content, and the table of readers."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from tars.dates import with_zone
from tars.errors import InputError
from tars.importers import archives, captions, chatgpt, claude, episode, labelled, notes, persona, stamped, transcript
from tars.importers.decoding import decode, is_text
from tars.importers.drafts import Draft, checked
from tars.importers.limits import MAX_JSON_MEGABYTES, MAX_TEXT_MEGABYTES, check_size
from tars.importers.source import Source
from tars.text import printable

# Each gives None for a text that is not in its format. The surest signs come first, and notes need none.
READERS: tuple[Callable[[Source], list[Draft] | None], ...] = (
    chatgpt.read,
    claude.read,
    episode.read,
    transcript.read,
    captions.read,
    stamped.read,
    labelled.read,
    notes.read,
)

_FENCED = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)
_JSON = re.compile(rb"[\xef\xbb\xbf\xff\xfe\x00\s]*(?:\[[\x00\s]*)?\{")


def read_file(path: Path, user: str) -> list[Draft] | None:
    """The episodes in a file. None if it is neither text nor an archive, and so may be a recording."""
    status = path.stat()
    if not path.is_file():
        raise InputError("It is not a regular file: save it to one first.")
    with path.open("rb") as file:
        opening = file.read(4096)
    if not opening:
        raise InputError("The file is empty.")
    if persona.is_export(path):
        raise InputError("It is a whole persona: import this file by itself.")
    if opening.startswith(b"PK\x03\x04"):
        texts = archives.texts_in(path)
    elif opening.startswith(b"%PDF"):
        raise InputError("TARS does not read PDF: save it as text or as a Word file.")
    elif is_text(opening):
        check_size(status.st_size, MAX_JSON_MEGABYTES if _JSON.match(opening) else MAX_TEXT_MEGABYTES)
        texts = iter([decode(path.read_bytes())])
    else:
        return None
    modified = with_zone(datetime.fromtimestamp(int(status.st_mtime)))
    drafts = [draft for text in texts for draft in _read(Source(_tidied(text), path.stem, modified, user))]
    if not drafts:
        raise InputError("It holds no text.")
    return drafts


def _read(source: Source) -> Iterator[Draft]:
    drafts = next(found for read in READERS if (found := read(source)) is not None)
    return (draft for draft in map(checked, drafts) if draft.turns)


def _tidied(text: str) -> str:
    text = unicodedata.normalize("NFC", printable(text))  # macOS may store an accent apart from its letter
    fenced = _FENCED.fullmatch(text)  # as it is when copied from a chat
    return fenced[1] if fenced and "```" not in fenced[1] else text
