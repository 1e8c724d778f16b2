"""Laying a corrected text over the stored one, so that offsets into the old can be carried to the new."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from tars.memory.records import Veil
from tars.text import CJK

GAP = "…"  # what `Turn.visible` shows in place of forgotten words

_TOKEN = re.compile(rf"[{CJK}]|[^\W{CJK}]+|\S")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    is_hidden: bool = False


class Piece(NamedTuple):
    old: range
    new: range
    is_same: bool


class Rewording:
    """The correction is of what the user could see. The forgotten words keep their place in it, to be veiled again."""

    def __init__(self, old: str, forgotten: Iterable[Veil], corrected: str) -> None:
        self.text = ""
        self._pieces: list[Piece] = []
        before, after = _tokens_around(old, forgotten), _tokens(corrected, 0, len(corrected))
        matcher = SequenceMatcher(None, _keys(before), _keys(after), autojunk=len(before) > 2000)
        spaces = {token: corrected[end : token.start] for token, end in zip(after, [0, *_ends(after)], strict=False)}
        for tag, i, j, k, m in matcher.get_opcodes():
            if tag == "equal":
                for was, now in zip(before[i:j], after[k:m], strict=True):
                    self._add([was], spaces[now], was.text if was.is_hidden else now.text)
                continue
            words = corrected[after[k].start : after[m - 1].end] if m > k else ""
            self._add([each for each in before[i:j] if not each.is_hidden], spaces[after[k]] if words else "", words)
            for hidden in (each for each in before[i:j] if each.is_hidden):
                self._add([hidden], " " * bool(self.text), hidden.text)

    def carry(self, start: int, end: int) -> tuple[int, int]:
        """Where characters of the old text are in the new. It takes in all of what replaced any of them."""
        edges = [
            edge
            for old, new, is_same in self._overlapping(start, end)
            for edge in (
                (new.start + max(start - old.start, 0), new.stop - max(old.stop - end, 0))
                if is_same
                else (new.start, new.stop)
            )
        ]
        return min(edges, default=0), max(edges, default=0)

    def changes(self, start: int, end: int) -> bool:
        """Whether words were changed among these characters, or added right beside them."""
        return any(not is_same and old.start <= end and start <= old.stop for old, _, is_same in self._pieces)

    def _overlapping(self, start: int, end: int) -> list[Piece]:
        pieces = [piece for piece in self._pieces if piece.old and piece.old.start < end and start < piece.old.stop]
        # A replacement may reach around forgotten words. Their veil takes in none of it.
        exact = [piece for piece in pieces if piece.is_same and piece.old.start <= start and end <= piece.old.stop]
        return exact or pieces

    def _add(self, replaced: list[Token], space: str, text: str) -> None:
        at = self._pieces[-1].old.stop if self._pieces else 0
        old = range(replaced[0].start, replaced[-1].end) if replaced else range(at, at)
        self.text += space + text
        if replaced or text:
            is_same = [each.text for each in replaced] == [text]
            self._pieces.append(Piece(old, range(len(self.text) - len(text), len(self.text)), is_same))


def _tokens(text: str, start: int, end: int) -> list[Token]:
    return [Token(match[0], *match.span()) for match in _TOKEN.finditer(text, start, end)]


def _tokens_around(text: str, veils: Iterable[Veil]) -> list[Token]:
    """Each run of forgotten words is one token."""
    tokens: list[Token] = []
    at = 0
    for veil in sorted(veils, key=lambda veil: veil.start):
        start = tokens.pop().start if veil.start < at else veil.start
        tokens += _tokens(text, at, max(at, start))
        at = max(at, veil.end)
        tokens.append(Token(text[start:at], start, at, is_hidden=True))
    return tokens + _tokens(text, at, len(text))


def _keys(tokens: list[Token]) -> list[str]:
    return [GAP if token.is_hidden else token.text.casefold() for token in tokens]


def _ends(tokens: list[Token]) -> list[int]:
    return [token.end for token in tokens]
