"""Markdown and plain text, as a document in passages."""

import re
import textwrap
from collections.abc import Iterator

from tars.errors import InputError
from tars.importers.drafts import Draft
from tars.importers.headings import time_of, title_of
from tars.importers.source import Source
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_TURN
from tars.text import passages

LONGEST_PASSAGE = 4000  # characters, for text with no sentences to cut between

_JSON = re.compile(r'(?://.*\n)?\s*(?:\{|\[\s*(?:[{"\]]|\[\s*[\[{"\]]|[\d.]+\s*,|$))')
_NOT_PROSE = re.compile(r"\s*(?:<\?xml|<!doctype|<html|<svg|#!/|#EXTM3U|\{\\rtf)", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\s*---\n(\w+:.{0,5000}?)\n---(?:\n|$)", re.DOTALL)
_HEADING = re.compile(r"#{1,6} .*")


def read(source: Source) -> list[Draft]:
    if _NOT_PROSE.match(source.text):
        raise InputError("It is a web page, a playlist, markup or a program: save its words as text or Markdown.")
    if _JSON.match(source.text):
        raise InputError("It is damaged JSON, or not a transcript or an export from ChatGPT, Claude or TARS.")
    front = _FRONT_MATTER.match(source.text)
    fields = front[1].split("\n") if front else []
    body = "\n".join(line.rstrip() for line in source.text[front.end() if front else 0 :].strip().split("\n"))
    opening = [line for line in body[:1000].split("\n") if line][:3]
    headings = [line for line in opening[:1] if _HEADING.fullmatch(line)]
    title = title_of([*_starting(fields, "title:"), *headings], source)
    time = time_of([*_starting([*fields, *opening], "date:", "created:"), *headings], source)
    return [Draft("document", title, time, [NewTurn(text, source.user) for text in _passages(body)])]


def _starting(lines: list[str], *fields: str) -> list[str]:
    return [line for line in lines if line.lower().startswith(fields)]


def _passages(body: str) -> Iterator[str]:
    """A heading stays with the paragraph under it. Paragraphs stay apart, so that adding one changes no other."""
    headings: list[str] = []
    for paragraph in re.split(r"\n{2,}|\n(?=#{1,6} )", body):
        if _HEADING.fullmatch(paragraph):
            headings.append(paragraph)
            continue
        for passage in passages("\n".join([*headings, paragraph])):
            yield from _wrapped(passage) if len(passage) > LONGEST_PASSAGE else [passage]
        headings = []
    yield from passages("\n".join(headings))


def _wrapped(passage: str) -> Iterator[str]:
    """A piece at a time, since textwrap's time grows with the square of a word's length."""
    for start in range(0, len(passage), MAX_TURN):
        yield from textwrap.wrap(passage[start : start + MAX_TURN], LONGEST_PASSAGE)
