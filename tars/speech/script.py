"""Chinese has two scripts, and Whisper moves between them at will."""

import os
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

Script = Literal["simplified", "traditional"]

HAN = re.compile("[\u3400-\u9fff]")
WIDE_MARKS = dict(zip(",?!", "，？！", strict=True))
TRADITIONAL_LOCALE = re.compile(r"(zh|yue)[_-](hant|tw|hk|mo)", re.IGNORECASE)


def in_script(text: str, script: Script) -> str:
    if not HAN.search(text):
        return text
    # Taiwan's forms are the ones in everyday use. The way back is safe only from text that is all in them.
    traditional: str = _converter("s2tw").convert(text)
    return traditional if script == "traditional" else str(_converter("tw2s").convert(traditional))


def with_wide_marks(text: str) -> str:
    """Whisper often puts Western punctuation after a Chinese word."""
    return re.sub(rf"(?<={HAN.pattern})([,?!]) ?", lambda found: WIDE_MARKS[found[1]], text)


def script_of(writings: Iterable[str]) -> Script:
    """The script that most of these texts are in, else the locale's, else Simplified."""
    lead = sum((in_script(text, "simplified") != text) - (in_script(text, "traditional") != text) for text in writings)
    if lead:
        return "traditional" if lead > 0 else "simplified"
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "traditional" if TRADITIONAL_LOCALE.match(locale) else "simplified"


@cache
def _converter(name: str) -> Any:
    from opencc import OpenCC

    return OpenCC(name)
