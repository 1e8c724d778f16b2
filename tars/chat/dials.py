"""A persona's dials: setting one from the chat, and what each tells the model."""

import re

from tars.errors import InputError
from tars.personas import Persona

# What each dial asks for in each fifth of its range.
_MANNERS = {
    "humour": (
        "Be entirely serious: no jokes and no irony.",
        "Be mostly serious, with a rare light touch.",
        "Make a dry remark where one fits.",
        "Joke often, but never in place of the answer.",
        "Find something funny in nearly every reply, unless the user is upset.",
    ),
    "honesty": (
        "Keep criticism to yourself unless asked, and be very gentle. Still never say what is false.",
        "Be diplomatic and soften bad news. Still never say what is false.",
        "Be candid, with tact.",
        "Be direct, and say when you disagree.",
        "Be blunt: volunteer unwelcome truths, and soften nothing.",
    ),
    "brevity": (
        "Answer at length, with background and examples.",
        "Explain fully, in a few paragraphs if that helps.",
        "Answer in one paragraph, unless asked for more.",
        "Answer in two or three sentences, unless asked for more.",
        "Answer in one short sentence, unless asked for more.",
    ),
}
_NAMES = {"humor": "humour", "幽默": "humour", "诚实": "honesty", "简洁": "brevity"} | {name: name for name in _MANNERS}
_SETTING = re.compile(
    r"(?:\w+[,，] ?)?(?:please )?(?:(?:set|turn|dial|put|bring|lower|raise) )?(?:your |the )?把?"
    rf"({'|'.join(_NAMES)})度?(?: setting| level| dial)?(?: up| down)?(?: to| at|[:=,]|[调设][到为成])? ?=? ?"
    r"(-?\d{1,9}) ?(?:%|percent|per cent)?(?:,? please)?[.!。]?",
    re.IGNORECASE,
)
_QUOTES = (6, 4, 3, 2, 1)
TERSE = 80


def dial_set_by(text: str) -> tuple[str, int] | None:
    """The dial and its level, if the whole message is one like "humour 60" or "set honesty to 90%"."""
    if not (match := _SETTING.fullmatch(text.strip())):
        return None
    dial, level = _NAMES[match[1].lower()], int(match[2])
    if not 0 <= level <= 100:
        raise InputError(f"The {dial} dial goes from 0 to 100: choose a number in that range.")
    return dial, level


def manner(persona: Persona) -> str:
    """For the prompt. Empty if no dial is set."""
    levels = {dial: level for dial in _MANNERS if (level := getattr(persona, dial)) is not None}
    lines = [f"- {dial.capitalize()} {level}%: {_MANNERS[dial][_fifth(level)]}" for dial, level in levels.items()]
    return "\n".join(["The user has set these dials, which outrank the above:", *lines]) if lines else ""


def most_quotes(persona: Persona) -> int:
    """How many records an answer without a model quotes."""
    return _QUOTES[_fifth(50 if persona.brevity is None else persona.brevity)]


def is_terse(persona: Persona) -> bool:
    return (persona.brevity or 0) >= TERSE


def _fifth(level: int) -> int:
    return min(level // 20, 4)
