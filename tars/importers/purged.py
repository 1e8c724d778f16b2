"""Recognising a file's turns in stored ones that have blanks where words were purged."""

import glob
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from tars.memory.episodes import NewTurn
from tars.memory.erasure import BLANK
from tars.memory.records import Turn
from tars.memory.space import Space
from tars.text import one_line


def as_purged(stored: str, text: str) -> str:
    """The text that stands in a stored turn's place, as it would be had it lost the same words."""
    if BLANK not in stored:
        return text
    pattern = re.sub(f"{BLANK}+", "*", glob.escape(one_line(stored)))
    return stored if fnmatchcase(one_line(text), pattern) else _masked(stored, text)


def may_be_version(stored: Sequence[Turn], turns: Sequence[NewTurn]) -> bool:
    """Blanks match anything, so of an episode that has nothing else left, the turns' lengths must tell."""
    if not stored or any(turn.text.strip(BLANK) for turn in stored):
        return True
    same = [len(old.text) == len(new.text) for old, new in zip(stored, turns, strict=False)]
    return 2 * sum(same) > len(same)


def without_purged(stored: Sequence[Turn], turns: Sequence[NewTurn]) -> list[NewTurn]:
    """For turns that may stand anywhere: each stored one with blanks accounts for the first that has its shape."""
    left = list(turns)
    for turn in stored:
        shapes = [text for text in (*turn.wordings, turn.text) if BLANK in text]
        fitting = (new for new in left for old in shapes if len(old) == len(new.text) and _masked(old, new.text) == old)
        if shapes and (found := next(fitting, None)):
            left.remove(found)
    return left


def purged_from(space: Space, episode_id: str) -> list[str]:
    """The ids of what an episode's file holds and is purged: the episode, or else turns."""
    if space.tombstones.has(episode_id):
        return [episode_id]
    if not space.tombstones.latest():
        return []
    origins = {episode_id, *(turn.origin for turn in space.episodes.turns(episode_id))}
    return [turn.id for origin in sorted(origins) for turn in space.origins.originals(origin) if BLANK in turn.text]


def _masked(stored: str, text: str) -> str:
    return "".join(was if was == BLANK else now for was, now in zip(stored, text, strict=False)) + text[len(stored) :]
