"""Where we left off, short enough to open any conversation with."""

from collections.abc import Sequence
from datetime import date

from tars.config import UserConfig
from tars.dates import now, spoken_date
from tars.memory.records import Memory, Span
from tars.memory.space import Space
from tars.personas import Persona
from tars.recall.hits import SHORT_ID
from tars.recall.profile import profile
from tars.text import clip, count_tokens, one_line
from tars.tools.lines import closing_line, line, noted_line, reminder_line

BRIEFING_TOKENS = 800
LINE_TOKENS = 60
PAIR_TOKENS = 90  # for a line that also quotes another record
FACT_TOKENS = 34
QUOTE_TOKENS = 14
RECENT_EPISODES = 3
SELF_NOTES = 5
_PAIRED = ("Said to be done", "Recent decisions", "Decisions in force")


def briefing(persona: Persona, spaces: Sequence[Space], user: UserConfig, scope: str | None = None) -> str:
    """`spaces` are the persona's own and then those it reads, whose meetings and actions are the user's too."""
    own = spaces[0]
    selves = [space for space in spaces if space.folder.name == persona.name]  # in a project, also the user's own
    who = f"You are {persona.title}{f': {persona.description}' if persona.description else ''}."
    head = clip(one_line(who), LINE_TOKENS) + f" Today is {spoken_date(now().date())}."
    head += f" The user is {clip(user.name, 20)}." if user.name else ""

    def notes(kind: str) -> list[str]:
        found = [
            (memory, space)
            for space in spaces
            for memory in space.memories.recent(kinds=[kind], scope=scope, limit=200)
        ]
        return [
            marked(spaces, space, noted_line(space, memory))
            for memory, space in sorted(found, key=lambda pair: _by_due(pair[0]))
        ]

    episodes = [(each, space) for space in spaces for each in space.episodes.recent(scope=scope, limit=RECENT_EPISODES)]
    latest = sorted(episodes, key=lambda pair: pair[0].time, reverse=True)[:RECENT_EPISODES]
    sections = {
        "Due reminders": [
            marked(spaces, space, reminder_line(space, each)) for space in selves for each in space.reminders.due(scope)
        ],
        "About yourself": [line(memory) for memory in own.memories.recent(kinds=["self"], limit=SELF_NOTES)],
        "Profile": [
            marked(spaces, space, _with_evidence(space, memory))
            for space in selves
            for memory in profile(space, user, scope)
        ],
        "Open actions": notes("action"),
        "Said to be done": [
            marked(spaces, space, closing_line(space, each))
            for space in spaces
            for each in space.closings.open()
            if scope in (None, space.memories.require(each.action).scope)
        ],
        "Blockers": notes("blocker"),
        "Recent episodes": [marked(spaces, space, line(episode)) for episode, space in latest],
        "Recent decisions": notes("decision")[:5],
    }
    return fit(head, sections) if any(sections.values()) else f"{head}\nNothing is remembered yet."


def marked(spaces: Sequence[Space], space: Space, text: str) -> str:
    """A line from another persona's memory says whose it is."""
    return text if space is spaces[0] else f"({space.name}) {text}"


def _with_evidence(space: Space, memory: Memory) -> str:
    """A fact with the words that it rests on; or, if those are hidden or there are none, who stored it."""
    turns = {turn.id: turn for turn in space.episodes.turns_by_id(span.turn for span in memory.evidence)}
    for span in memory.evidence:
        turn = turns[span.turn]
        if not any(span.overlaps(Span(turn.id, veil.start, veil.end)) for veil in turn.veils):
            quote = clip(one_line(turn.text[span.start : span.end]), QUOTE_TOKENS)
            return f'{clip(line(memory), FACT_TOKENS)} (said in [{turn.id[:SHORT_ID]}]: "{quote}")'
    origin = "revised by hand" if memory.edited else f"stored by {clip(memory.source, 8) or 'hand'}"
    return f"{clip(line(memory), FACT_TOKENS + QUOTE_TOKENS)} ({origin})"


def _by_due(memory: Memory) -> date:
    return memory.due or date.max


def fit(head: str, sections: dict[str, list[str]]) -> str:
    """The sections take a line each in turn, so that a long one cannot starve the others."""
    sections = {title: lines for title, lines in sections.items() if lines}
    kept: dict[str, list[str]] = {title: [] for title in sections}
    left = BRIEFING_TOKENS - count_tokens(head) - sum(count_tokens(f"\n\n{title} (999 of 999):") for title in sections)
    for place in range(max(map(len, sections.values()))):
        for title, lines in sections.items():
            if len(kept[title]) == place < len(lines):
                text = clip(lines[place], PAIR_TOKENS if title in _PAIRED else LINE_TOKENS)
                if (cost := count_tokens(f"\n{text}")) <= left:
                    kept[title].append(text)
                    left -= cost
    parts = [head]
    for title, lines in kept.items():
        share = f" ({len(lines)} of {len(sections[title])})" if len(lines) < len(sections[title]) else ""
        parts.append("\n".join([f"{title}{share}:", *lines]))
    return "\n\n".join(parts)
