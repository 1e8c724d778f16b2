"""Episodes and memories by the day on which they happened."""

from datetime import date
from typing import NamedTuple

from tars.memory.ledger import Ledger
from tars.memory.records import INNER_KINDS, Episode, Memory

# Written with NOT, so that SQLite goes by the date's index and not by the status's.
_TOLD = f"status NOT IN ('forgotten', 'archived') AND merged_into IS NULL AND kind NOT IN {INNER_KINDS}"
_DAY = "substr(time, 1, 10)"


class Day(NamedTuple):
    date: date
    records: list[Episode | Memory]
    total: int


class Timeline:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def days_until(self, last: date, limit: int) -> list[date]:
        """Those on which anything happened, the latest first."""
        return self._days("<=", "DESC", last, limit)

    def days_after(self, day: date, limit: int) -> list[date]:
        """The earliest first."""
        return self._days(">", "ASC", day, limit)

    def day(self, day: date, limit: int) -> Day:
        """Its episodes, the latest first, and then its memories, the most important first."""
        ledger, iso = self._ledger, day.isoformat()
        of_episodes, of_memories = f"WHERE {_DAY} = ?1 AND status = 'active'", f"WHERE date = ?1 AND {_TOLD}"
        episodes = ledger.select(Episode, f"{of_episodes} ORDER BY time DESC, rowid DESC LIMIT ?2", iso, limit)
        order = "ORDER BY importance DESC, time DESC, rowid DESC"
        memories = ledger.select(Memory, f"{of_memories} {order} LIMIT ?2", iso, limit - len(episodes))
        total = f"SELECT (SELECT count(*) FROM episodes {of_episodes}) + (SELECT count(*) FROM memories {of_memories})"
        return Day(day, [*episodes, *memories], ledger.value(total, iso))

    def growth(self) -> dict[date, int]:
        """How many of the memories that are kept were said or stored on each day, the earliest first."""
        sql = f"""SELECT {_DAY}, count(*) FROM memories WHERE status != 'forgotten' AND merged_into IS NULL
            GROUP BY 1 ORDER BY 1"""
        return {date.fromisoformat(day): count for day, count in self._ledger.rows(sql)}

    def _days(self, comparison: str, order: str, day: date, limit: int) -> list[date]:
        def nearest(column: str, rows: str) -> str:
            return f"""SELECT * FROM (SELECT DISTINCT {column} FROM {rows} AND {column} {comparison} ?1
                ORDER BY 1 {order} LIMIT ?2)"""

        memories, episodes = (
            nearest("date", f"memories WHERE {_TOLD}"),
            nearest(_DAY, "episodes WHERE status = 'active'"),
        )
        days = self._ledger.column(f"{memories} UNION {episodes} ORDER BY 1 {order} LIMIT ?2", day.isoformat(), limit)
        return list(map(date.fromisoformat, days))
