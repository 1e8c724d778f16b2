"""What a persona knows that helps to write speech down: how names are spelled, and the user's Chinese script."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from tars.config import Config
from tars.memory.records import Turn
from tars.memory.space import Space
from tars.speech.script import HAN, Script, in_script, script_of, with_wide_marks
from tars.speech.spelling import Spellings

WRITINGS = 200  # how many of the user's latest messages show their script
MEETINGS = 20  # and how many of the latest meetings, whom they talk to
PROMPT_BYTES = 160  # a longer prompt slows every word, and is recited more often
# Whisper writes on in the manner of its prompt. Without a sample, it leaves much of quick talk unpunctuated.
STYLES = {"en": (", ", ". ", "Well, let me see. Where were we?"), "zh": ("、", "。", "好的，我们接着说。")}
NOT_A_NAME = re.compile(r"(Speaker|Others|User)\b.*|.{40,}")


class Vocabulary:
    def __init__(self, names: Iterable[str] = (), script: Script = "simplified") -> None:
        """The likeliest names come first."""
        self.names = tuple(dict.fromkeys(name for name in names if _is_name(name)))
        self.script = script
        self._spellings = Spellings(self.names)

    def prompt(self, language: str) -> str:
        """The names, but none in another alphabet, which would draw Whisper into translating."""
        if language not in STYLES:
            return ""
        names = [name for name in self.names if (HAN.search(name) if language == "zh" else _is_latin(name))]
        sizes = accumulate(len(name.encode()) + 2 for name in names)
        chosen = [name for name, size in zip(names, sizes, strict=True) if size <= PROMPT_BYTES]
        comma, stop, sample = STYLES[language]
        return (comma.join(chosen) + stop if chosen else "") + in_script(sample, self.script)

    def respell(self, text: str, language: str, tokenizer: Any) -> str:
        if language == "en":
            text = self._spellings.correct(text, tokenizer)
        return text if language in ("ja", "ko") else with_wide_marks(in_script(text, self.script))


def vocabulary_of(space: Space, config: Config) -> Vocabulary:
    meetings = space.episodes.recent(kind="meeting", limit=MEETINGS)
    speakers = [name for meeting in meetings for name in space.episodes.participants(meeting.id)]
    entities = sorted(space.graph.visible(), key=lambda each: (each.stated, each.time), reverse=True)
    named = [name for each in entities for name in (each.name, *each.aliases)]
    script = script_of(_typed(space)) if config.speech.chinese == "auto" else config.speech.chinese
    return Vocabulary([config.user.name, *config.user.aliases, *speakers, *named], script)


def _typed(space: Space) -> list[str]:
    """What was spoken is in the script that TARS chose, and so says nothing of the user's."""
    clauses = "WHERE role = 'user' AND start IS NULL ORDER BY julianday(time) DESC LIMIT ?"
    return [turn.visible for turn in space.ledger.select(Turn, clauses, WRITINGS)]


def _is_name(name: str) -> bool:
    return bool(name != name.lower() or HAN.search(name)) and not NOT_A_NAME.fullmatch(name)


def _is_latin(name: str) -> bool:
    return max(name) <= "\u024f"


NO_VOCABULARY = Vocabulary()
