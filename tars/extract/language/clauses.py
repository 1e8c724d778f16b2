"""Cutting a turn into clauses, the units that the local extractor keeps or drops, and into words."""

import re
from itertools import pairwise
from typing import NamedTuple

from tars.recall.terms import fold
from tars.text import CJK, asks_only, sentences, trimmed

_BREAK = re.compile(
    rf"[,;:](?=\s)|[，；：]|\s[-–—]+(?=\s)|—|(?<=[{CJK}])\s(?=[{CJK}])"
    r"|\s(?=(?:so(?= )|but|because|cos|anyway|which means|and (?:i|my|we|then|now|can you|could you))\b)",
    re.IGNORECASE,
)
# Code, quoted mail and log lines are pasted, not said, and a short Markdown heading only names what follows.
_PASTED = re.compile(
    r"```.*?(?:```|\Z)|^(?:\$|>>>) [^\n]*\n.*?(?:\n\n|\Z)|^#{1,6}(?: [^\s:：]+){1,3}(?=\n)"
    r"|^(?:>|Traceback \(|[ \t]+(?:File \"|at \S+[.(])|\[?\d{4}-\d\d-\d\d[T ][\d:.,Z]+\]? +\[?[A-Z]{4,}).*?$",
    re.DOTALL | re.MULTILINE,
)
_LEAD_IN = re.compile(
    r"\A(?:(?:oh|and|also|ok|okay)\b,? )*(?:by the way|btw|fyi|for the record|just so you know|顺便说一下|对了"
    r"|(?P<asked>(?:please )?(?:remember|note|keep in mind|don't forget)(?: this)?(?= that\b|[:,]| (?:i|my"
    r"|the|we|our)\b)"
    r"(?: that\b)?|请?(?:帮我)?记(?:住|一下)))[\s,:，：]*",
    re.IGNORECASE,
)
_WORD = re.compile(rf"[{CJK}]|[^\W{CJK}]+(?:'[a-z]+)?|[^\w\s]")
_COUNTED_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\s{CJK}]{{0,100}}\w")


class Clause(NamedTuple):
    start: int
    end: int
    sentence: int  # which of the turn's sentences it is in


def split_clauses(text: str) -> list[Clause]:
    text = _PASTED.sub(lambda match: "\n" * len(match[0]), text)
    clauses = []
    for number, (start, end) in enumerate(sentences(text)):
        cuts = [start, *(match.end() for match in _BREAK.finditer(text, start, end)), end]
        pieces = [trimmed(text, *pair) for pair in pairwise(cuts)]
        clauses += [Clause(first, last, number) for first, last in pieces if any(map(str.isalnum, text[first:last]))]
    return clauses


def words_with_places(text: str) -> list[re.Match[str]]:
    """Words, single Chinese characters and punctuation marks."""
    return list(_WORD.finditer(text.replace("’", "'")))


def without_lead_in(text: str) -> tuple[str, bool]:
    """The text with a "by the way" or "remember:" blanked, and whether that asked for it to be remembered."""
    lead = _LEAD_IN.match(text)
    if not lead:
        return text, False
    return " " * lead.end() + text[lead.end() :], bool(lead["asked"]) and not asks_only(text)


def word_count(text: str) -> int:
    """Two Chinese characters count as a word."""
    return len(_COUNTED_WORD.findall(text))


def plain(text: str) -> str:
    """As the patterns expect it: folded, and with straight apostrophes."""
    return fold(text).replace("’", "'")
