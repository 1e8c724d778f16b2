"""The forgetting curve. Fading changes how a memory ranks, and never deletes it."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from tars.errors import StoreError
from tars.memory.ledger import LIST, Ledger, as_list
from tars.memory.records import Memory

# What is most harmful to forget comes first. These never fade, and every prompt carries them.
STANDING = ("allergy", "name", "diet", "health", "medication", "style", "language", "home", "job", "employer", "family")
HALF_LIFE_DAYS = 60
SECONDS_PER_DAY = 86_400
SECONDS_TO_WAIT_TO_COUNT = 0.2


def fades(memory: Memory) -> bool:
    is_standing = memory.kind in ("fact", "preference") and memory.attribute in STANDING
    is_open = memory.kind in ("action", "blocker") and memory.status == "active"
    return not (memory.pinned or is_standing or is_open or memory.kind == "self")


class Strength:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def of(self, memories: Sequence[Memory]) -> dict[str, float]:
        """From 1 down to 0. Each use starts the curve again, and like importance makes it slower."""
        uses = self.uses(memories)
        strengths = {}
        for memory in memories:
            count, latest = uses.get(memory.id, (0, 0))
            days = max(time.time() - max(latest, memory.time.timestamp()), 0) / SECONDS_PER_DAY
            half_life = HALF_LIFE_DAYS * (0.5 + memory.importance) * (1 + count + memory.confirmations)
            strengths[memory.id] = 0.5 ** (days / half_life) if fades(memory) else 1.0
        return strengths

    def uses(self, memories: Iterable[Memory]) -> dict[str, tuple[int, float]]:
        """For each that was ever used: how often, and when last, in seconds of Unix time."""
        rows = self._ledger.rows(f"SELECT * FROM uses WHERE record IN {LIST}", as_list(each.id for each in memories))
        return {row["record"]: (row["count"], row["latest"]) for row in rows}

    def renew(self, ids: Iterable[str]) -> None:
        """Count a use. Counts are local and best-effort, so a ledger that is busy or read-only is no error."""
        if ids := list(ids):
            with suppress(StoreError):
                self._ledger.rows(
                    f"""INSERT INTO uses SELECT id, 1, ? FROM memories WHERE id IN {LIST}
                        ON CONFLICT DO UPDATE SET count = count + 1, latest = excluded.latest""",
                    *(time.time(), as_list(ids)),
                    patience=SECONDS_TO_WAIT_TO_COUNT,
                )
