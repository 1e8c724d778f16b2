"""What a persona knows that helps to write speech down: how names are spelled, and the user's Chinese script."""

from typing import NamedTuple

from tars.config import Config
from tars.memory.records import Turn
from tars.memory.space import Space
from tars.speech.script import Script, in_script, script_of

WRITINGS = 200  # how many of the user's latest messages show their script


class Vocabulary(NamedTuple):
    names: tuple[str, ...] = ()  # the likeliest first
    script: Script = "simplified"

    def respell(self, text: str) -> str:
        return in_script(text, self.script)


NO_VOCABULARY = Vocabulary()


def vocabulary_of(space: Space, config: Config) -> Vocabulary:
    names = (config.user.name, *config.user.aliases, *space.episodes.speakers(), *space.graph.names())
    script = config.speech.chinese
    return Vocabulary(
        tuple(dict.fromkeys(filter(None, names))), script_of(_typed(space)) if script == "auto" else script
    )


def _typed(space: Space) -> list[str]:
    clauses = "WHERE role = 'user' AND start IS NULL ORDER BY julianday(time) DESC LIMIT ?"
    return [turn.visible for turn in space.ledger.select(Turn, clauses, WRITINGS)]
