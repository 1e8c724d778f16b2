"""Earlier chats, and what a chat opens with."""

from collections.abc import Sequence

from tars.chat.shapes import Opening, PastChat
from tars.chat.stored import SOURCE
from tars.dates import now, spoken_date
from tars.errors import InputError
from tars.memory.records import Episode, Turn
from tars.memory.space import Space
from tars.recall.entries import Filter
from tars.text import clip, one_line, printable
from tars.tools.briefing import marked
from tars.tools.toolbox import Toolbox

EXCERPT_TOKENS = 40
MOST_DUE = 5
SEARCHED = 100
_CHATS = "source = ? AND status = 'active'"


def past_chats(tools: Toolbox, query: str, limit: int, offset: int) -> list[PastChat]:
    """Last spoken in first; or with a query, best first."""
    space = tools.space
    if query := one_line(printable(query)):
        excerpts = _matching(tools, query)
        chats = [each for each in map(space.episodes.get, excerpts) if each and _is_chat(each)][offset : offset + limit]
    else:
        excerpts, chats = {}, _last_spoken_in(space, _CHATS, SOURCE, limit, offset)
    return [
        PastChat(
            chat.id,
            chat.title,
            last_turn.time,
            last_turn.position + 1,
            clip(one_line(excerpts.get(chat.id) or _gist(space, chat)), EXCERPT_TOKENS),
            not chat.closed,
        )
        for chat in chats
        for last_turn in space.episodes.last_turns(chat.id, 1)
    ]


def find_chat(space: Space, id: str) -> Episode:
    if not _is_chat(episode := space.find_among([Episode], id)):
        raise InputError(f"{id} is forgotten, or is not a chat with this persona, so it cannot be continued.")
    return episode


def opening(spaces: Sequence[Space]) -> Opening:
    """As in the briefing, the meetings and actions of the personas that this one reads are the user's too."""
    due = [f"{clip(one_line(each.text), EXCERPT_TOKENS)} (reminder)" for each in spaces[0].reminders.due()]
    due += _actions_due(spaces)
    if len(due) > MOST_DUE:
        due[MOST_DUE - 1 :] = [f"and {len(due) - MOST_DUE + 1:,} more"]
    return Opening(_left_off(spaces), due)


def _left_off(spaces: Sequence[Space]) -> str:
    found = [
        (last.time, not episode.closed, episode.title, gist)
        for space in spaces
        for episode in _last_spoken_in(space, "status = ?", "active", 3)
        for last in space.episodes.last_turns(episode.id, 1)
        if last.time <= now() and (gist := _gist(space, episode))
    ]
    if not found:
        return ""
    time, _, title, gist = max(found)
    return f"{title}, {spoken_date(time.date())}: {clip(one_line(gist), EXCERPT_TOKENS)}"


def _actions_due(spaces: Sequence[Space]) -> list[str]:
    """Today's, then tomorrow's, then those that are overdue, the latest first."""
    today, found = now().date(), []
    for space in spaces:
        days = {each.id: each.due for each in space.agenda.open_actions() if each.due and (each.due - today).days <= 1}
        for action in space.memories.by_id(days):
            ahead = (days[action.id] - today).days
            when = {0: "due today", 1: "due tomorrow"}.get(ahead, f"was due {spoken_date(days[action.id])}")
            line = f"{clip(one_line(action.text), EXCERPT_TOKENS)} ({when})"
            found.append((ahead < 0, abs(ahead), marked(spaces, space, line)))
    return [line for *_, line in sorted(found)]


def _last_spoken_in(space: Space, condition: str, value: str, limit: int, offset: int = 0) -> list[Episode]:
    last = "SELECT julianday(time) FROM turns WHERE episode = episodes.id ORDER BY position DESC LIMIT 1"
    clauses = f"WHERE {condition} ORDER BY ({last}) DESC, closed, rowid DESC LIMIT ? OFFSET ?"
    return space.ledger.select(Episode, clauses, value, limit, offset)


def _is_chat(episode: Episode) -> bool:
    return episode.source == SOURCE and episode.status == "active"


def _gist(space: Space, episode: Episode) -> str:
    return episode.abstract or next(filter(None, (turn.current for turn in space.episodes.turns(episode.id, 0, 6))), "")


def _matching(tools: Toolbox, query: str) -> dict[str, str]:
    """Excerpts by episode: the very letters first, since the query may be half typed, then what recall finds."""
    ledger, found = tools.space.ledger, {}
    titled = f"WHERE {_CHATS} AND instr(lower(title), lower(?)) ORDER BY rowid DESC"
    for episode in ledger.select(Episode, titled, SOURCE, query):
        found[episode.id] = ""
    said = f"""WHERE episode IN (SELECT id FROM episodes WHERE {_CHATS}) AND instr(lower(text), lower(?))
        ORDER BY rowid DESC LIMIT ?"""
    for turn in ledger.select(Turn, said, SOURCE, query, 10 * SEARCHED):
        if not turn.is_borrowed and (at := turn.visible.lower().find(query.lower())) >= 0:
            found.setdefault(turn.episode, turn.visible if at < 60 else f"…{turn.visible[at - 30 :]}")
    for hit in tools.search.search(query, Filter(type="turn"), limit=SEARCHED, patience=tools.patience).hits:
        if hit.episode and not hit.is_weak:
            found.setdefault(hit.episode, hit.text)
    return found
