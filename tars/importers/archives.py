"""The text inside a zip file: a Word document, or the conversations of a ChatGPT or Claude export."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from tars.errors import InputError
from tars.importers.decoding import decode
from tars.importers.limits import MAX_JSON_MEGABYTES, MAX_TEXT_MEGABYTES, MAX_WORD_MEGABYTES, check_size
from tars.importers.word import text_of

# A large export comes in numbered parts.
_CONVERSATIONS = re.compile(r"(?:^|/)conversations(?:-\d+)?\.json$")


def texts_in(path: Path) -> Iterator[str]:
    """Nothing is unpacked to disk, and no member is read past the size that it declares."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if any(member.filename.startswith("word/document") for member in members):
                check_size(sum(member.file_size for member in members), MAX_WORD_MEGABYTES, "unpacks to")
                markup = [member for member in members if member.filename.endswith((".xml", ".rels"))]
                check_size(sum(member.file_size for member in markup), MAX_TEXT_MEGABYTES, "has markup of")
                yield text_of(path)
                return
            parts = [member for member in members if _CONVERSATIONS.search(member.filename)]
            if not parts:
                raise InputError("It is no Word file and holds no conversations.json: unzip it and import the folder.")
            check_size(sum(part.file_size for part in parts), MAX_JSON_MEGABYTES, "unpacks to")
            for part in parts:
                with archive.open(part) as file:
                    yield decode(file.read(part.file_size))
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeDecodeError) as error:
        raise InputError("The archive is damaged or cut short: download it again.") from error
    except RuntimeError as error:
        raise InputError("The archive has a password or an unusual compression: unzip it first.") from error
