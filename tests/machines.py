"""Several homes that sync with one target."""

import gzip
import threading

from tars.app.syncing import sync_persona
from tars.app.tars import Tars
from tars.home import Home
from tars.memory.episodes import NewTurn
from tars.memory.records import Memory, Span, derived_id
from tars.memory.tables import RECORDS

YEAR = 365 * 86400 * 10**9  # in nanoseconds


class Machine:
    def __init__(self, root, target, reporter):
        self.tars = Tars(Home(root), reporter)
        self.target = target

    @property
    def companion(self):
        return self.tars.open("tars")

    @property
    def space(self):
        return self.companion.space

    def sync(self, **options):
        return sync_persona(self.tars, "tars", str(self.target), **options)

    def work(self):
        """Runs the local jobs, without indexing."""
        self.companion._worker._local.drain(threading.Event(), wait=True)

    def say(self, text, *, reply=None, quotes=(), name="talk"):
        """Adds to an episode that has the same id on every machine."""
        episodes, id = self.space.episodes, derived_id("named", name)
        episodes.get(id) or episodes.start("chat", id=id)
        replies = [NewTurn(reply, "TARS", "assistant", quotes=quotes)] if reply else []
        return episodes.append(id, [NewTurn(text, "User", "user"), *replies])[0]

    def note(self, turn, words):
        """As an extractor would."""
        start = turn.text.index(words)
        id, evidence = derived_id("memory", turn.id, start), (Span(turn.id, start, start + len(words)),)
        fields = {"time": turn.time, "date": turn.time.date(), "episode": turn.episode}
        return self.space.memories.put(Memory(id=id, kind="fact", text=words, evidence=evidence, **fields))

    def texts(self):
        return sorted(memory.text for memory in self.space.memories.recent())

    def state(self):
        ledger = self.space.ledger
        records = {(table, each.id): each for table, shape in RECORDS.items() for each in ledger.select(shape)}
        return records, {tuple(row) for row in ledger.rows("SELECT * FROM links")}


def converge(*machines, rounds=6):
    """Syncs until a whole round is quiet, and checks that all are then equal."""
    for _ in range(rounds):
        outcomes = [(each.work(), each.sync(), each.work())[1] for each in machines]
        if not any(each.pulled or each.pushed for each in outcomes):
            break
    else:
        raise AssertionError(f"never quiet: {outcomes}")
    first, *others = (each.state() for each in machines)
    for other in others:
        assert other[0] == first[0]
        assert other[1] == first[1]


def traces(folder, words):
    """The files that hold these words, compressed or not."""
    contents = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    plain = {path: gzip.decompress(each) if each.startswith(b"\x1f\x8b") else each for path, each in contents.items()}
    return [path.name for path, content in plain.items() if words.encode() in content]
