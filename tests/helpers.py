"""Short ways to put things into a memory."""

from datetime import datetime

from tars.memory.episodes import NewTurn
from tars.memory.records import Memory, Span, new_id


def tell(companion, *messages, when=None):
    """The user's chat messages, as a closed episode that has been extracted and indexed."""
    time = datetime.fromisoformat(when) if when else None
    return _episode(companion, "chat", [NewTurn(text, "User", "user", time) for text in messages], time)


def meet(companion, *lines, when="2026-03-10T10:00", title="Meeting"):
    """The same for a meeting, from lines of the form "Name: words"."""
    time = datetime.fromisoformat(when)
    turns = [NewTurn(line.partition(": ")[2], line.partition(": ")[0], time=time) for line in lines]
    return _episode(companion, "meeting", turns, time, title)


def note(space, turn, words):
    """A memory of those words of a turn, with no extractor."""
    span = Span(turn.id, turn.text.index(words), turn.text.index(words) + len(words))
    said = {"time": turn.time, "date": turn.time.date(), "episode": turn.episode, "evidence": (span,)}
    return space.memories.put(Memory(id=new_id(), kind="fact", text=words, **said))


def purge(space, record):
    """From the ledger alone."""
    space.purging.apply(space.purging.plan([record]))


def texts(records):
    return " | ".join(record.text for record in records)


def _episode(companion, kind, turns, time, title=""):
    episodes = companion.space.episodes
    episode = episodes.start(kind, time=time, title=title)
    episodes.append(episode.id, turns)
    episodes.close(episode.id)
    companion.settle()
    return episodes.require(episode.id)


PLANNING = (
    "Mira: Right, the venue. The boathouse is cheaper and it has a kitchen.",
    "Mira: So we have decided to hold the party at the boathouse.",
    "Olek: Good. I'll send the invitations by Friday.",
    "Mira: Dana, could you order the cake tomorrow?",
    "Dana: Sure, will do.",
    "Olek: Lovely weather today, isn't it?",
)
