"""An imported file's bytes as text."""

import codecs
import re

from tars.errors import InputError
from tars.files import encoding_of, unmarked_utf16

_CONTROL_BYTES = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]|\x00{4}")
# Silence in 8-bit sound has no control bytes, and nor have the lyrics in an MP3's tag.
_SOUND = re.compile(rb"RIFF....WAVE|FORM....AIF|\.snd\x00|caff\x00|ID3[\x02-\x04]", re.DOTALL)
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def is_text(opening: bytes) -> bool:
    if opening.startswith(_BYTE_ORDER_MARKS) or unmarked_utf16(opening):
        return True
    return not _SOUND.match(opening) and len(_CONTROL_BYTES.findall(opening)) <= len(opening) // 100


def decode(content: bytes) -> str:
    # Too slow to load for settings at start-up, but it tells the code page of a few accented names.
    import chardet

    encoding: str | None = encoding_of(content)  # chardet can take UTF-16 without a mark for its mirror image
    if encoding == "utf-8":
        era = chardet.EncodingEra.MODERN_WEB
        encoding = chardet.detect(content, encoding_era=era, max_bytes=len(content) or 1)["encoding"]
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise InputError("It is damaged, or its encoding cannot be told: save it again as UTF-8.") from error
