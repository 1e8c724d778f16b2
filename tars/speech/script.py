"""Chinese has two scripts, and Whisper moves between them at will."""

import os
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

Script = Literal["simplified", "traditional"]

HAN = re.compile("[\u3400-\u9fff]")
TRADITIONAL_LOCALE = re.compile(r"(zh|yue)[_-](hant|tw|hk|mo)", re.IGNORECASE)


def in_script(text: str, script: Script) -> str:
    return str(_converter(script).convert(text)) if HAN.search(text) else text


def script_of(writings: Iterable[str]) -> Script:
    """The script that most of these texts are in, else the locale's, else Simplified."""
    lead = sum((in_script(text, "simplified") != text) - (in_script(text, "traditional") != text) for text in writings)
    if lead:
        return "traditional" if lead > 0 else "simplified"
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "traditional" if TRADITIONAL_LOCALE.match(locale) else "simplified"


@cache
def _converter(script: Script) -> Any:
    from opencc import OpenCC  # type: ignore[import-untyped]

    # Taiwan's forms are the ones in everyday use; plain "s2t" gives archaic ones, such as 喫 for 吃.
    return OpenCC("t2s" if script == "simplified" else "s2tw")
