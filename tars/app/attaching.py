"""Reading a text file to send with a message."""

from pathlib import Path

from tars.chat.shapes import Attachment
from tars.errors import InputError
from tars.importers.decoding import decode, is_text
from tars.memory.intake import MAX_TURN
from tars.text import printable


def read_attachment(path: Path) -> Attachment:
    try:
        return Attachment(printable(path.name), _text_of(path.expanduser()))
    except (OSError, RuntimeError, ValueError, InputError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else error
        raise InputError(f"Cannot attach {path}. {reason}") from error


def _text_of(path: Path) -> str:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError("It is not a regular file: choose a text file.")
    if size > MAX_TURN:
        raise InputError(f"It is {size:,} bytes and the limit is {MAX_TURN:,}: attach a part, or import it instead.")
    content = path.read_bytes()
    if content.startswith(b"%PDF") or not is_text(content[:4096]):
        raise InputError("It is not text: save it as text first.")
    if text := printable(decode(content)).strip():
        return text
    raise InputError("It is empty.")
