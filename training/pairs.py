"""The corpus's pairs as statements, for training the heads that compare two and for scoring them."""

import random
from collections.abc import Iterator

from tars.extract.facts.statements import Statement
from tars.extract.reading import read
from tars.models.encoder import Encoder
from training import corpus

_MANY_AT_A_TIME = ("hobby", "taste", "media", "health", "schedule", "provider", "money", "goal", "trait", "other")


def statements(pairs: list[corpus.Pair], encoder: Encoder | None) -> list[tuple[Statement, Statement]]:
    sides = [side for pair in pairs for side in (pair.earlier, pair.later)]
    readings = read([side.text for side in sides], encoder)
    found = [
        Statement(reading, side.marks[0].start, side.marks[0].end)
        for side, reading in zip(sides, readings, strict=True)
    ]
    return list(zip(found[::2], found[1::2], strict=True))


def strangers(pairs: list[corpus.Pair], count: int) -> Iterator[tuple[int, int]]:
    """Halves of different pairs that cannot replace each other, since most of what a memory holds is unrelated."""
    chance = random.Random(0)
    for later, pair in enumerate(pairs):
        _, attribute, subject = pair.later.marks[0].label.split("/")
        others = [
            at for at in chance.sample(range(len(pairs)), 60) if at != later and pairs[at].language == pair.language
        ]
        topics = {at: pairs[at].earlier.marks[0].label.split("/")[1:] for at in others}
        apart = [at for at in others if topics[at] != [attribute, subject] or attribute in _MANY_AT_A_TIME]
        apart.sort(key=lambda at: topics[at][0] != attribute)
        yield from ((earlier, later) for earlier in apart[:count])
