"""An episode as notes to send to someone: no ids, and nothing forgotten or no longer true."""

import re
from collections.abc import Sequence
from datetime import date

from tars.dates import spoken_date
from tars.extract.language.dates import chinese_date
from tars.extract.language.wording import NOBODY, in_script_of
from tars.extract.layers.contents import MEMOS, SECTIONS, Basis, Contents, contents_of, note_sections, sections_in
from tars.memory.records import Episode, Memory, Turn
from tars.memory.space import Space
from tars.text import is_chinese, one_line, plural
from tars.tools.lines import as_of_today
from tars.tools.pages import shown_turns

_SPECIAL = re.compile(r"[\\`*\[\]<]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[#>+-]")
_IN_CHINESE = {
    "Summary": "摘要", "Discussion": "讨论", "Decisions": "决定", "Actions": "待办事项",
    "Open questions": "待解决的问题", "Key facts": "要点", MEMOS: "备忘", "Topics: {}": "议题：{}",
    " (due {})": "（{}前）", "{} minutes": "{}分钟", "Replaces the decision of {}: {}": "取代{}的决定：{}",
}  # fmt: skip


def markdown(space: Space, episode: Episode) -> str:
    """A meeting is its notes. A chat, a journal entry or a document also has its words."""
    notes = notes_markdown(space, episode)
    turns = [] if episode.kind == "meeting" else shown_turns(space.episodes.turns(episode.id))
    if not turns:
        return notes
    if episode.kind == "chat":
        return "\n".join([notes, "## Conversation\n", *(f"{_message(turn)}\n" for turn in turns)])
    return "\n".join([notes, "## Text\n", *(f"{turn.visible}\n" for turn in turns)])


def notes_markdown(space: Space, episode: Episode) -> str:
    """The notes alone, whatever the kind of episode."""
    return _Page(space, episode).text()


class _Page:
    def __init__(self, space: Space, episode: Episode) -> None:
        self._space = space
        self._episode = episode
        self._turns = {turn.id: turn for turn in shown_turns(space.episodes.turns(episode.id))}
        self._sample = "".join(turn.visible[:200] for turn in list(self._turns.values())[:20])
        self._is_chinese = 4 * sum(map(is_chinese, self._sample)) > len(self._sample) and is_chinese(self._sample)

    def text(self) -> str:
        sections = self._sections(contents_of(self._space, self._episode))
        parts = [f"## {literal(self._say(title))}\n\n{body}" for title, body in sections.items() if body]
        topics = self._episode.topics
        if not all(topic in self._episode.overview for topic in topics):
            parts.insert(0, self._say("Topics: {}").format(literal(", ".join(topics))))
        return "\n\n".join([f"# {literal(self._episode.title)}", self._byline(), *parts]) + "\n"

    def _sections(self, contents: Contents) -> dict[str, str]:
        """Those of the overview, with the lists that it has in brief given in full."""
        notes = [note for note in contents.listed if as_of_today(note).status != "superseded"]
        replaced = self._space.memories.recent(kinds=["decision"], statuses=["superseded"])
        lists = {
            title: "\n".join(self._item(note, replaced) for note in notes if note.kind in kinds)
            for title, kinds in SECTIONS.items()
        }
        memos = [turn for turn in contents.turns if turn.is_memo]
        lists[MEMOS] = "\n".join(f"- {literal(turn.current)}{self._moment(turn)}" for turn in memos)
        written, basis = sections_in(self._episode.overview), Basis.of(self._episode)
        if not basis.template or basis.digest != contents.digest:
            return {"Summary": _prose(written.get("Summary", [])), **lists}
        brief = note_sections(contents)
        return {title: lists[title] if lines == brief.get(title) else _prose(lines) for title, lines in written.items()}

    def _byline(self) -> str:
        time, turns = self._episode.time, self._turns.values()
        clock = f", {time:%H:%M}" if time.hour or time.minute else ""
        minutes = round(max((turn.end or turn.start or 0 for turn in turns), default=0) / 60)
        length = self._say("{} minutes").format(minutes) if self._is_chinese else plural(minutes, "minute")
        people = dict.fromkeys(literal(turn.speaker) for turn in turns if turn.speaker not in NOBODY)
        details = [self._day(time.date()) + clock, length if minutes else "", ", ".join(people)]
        return " · ".join(filter(None, details))

    def _item(self, note: Memory, replaced: Sequence[Memory]) -> str:
        moment = self._moment(next((self._turns[id] for id in note.evidence_turns if id in self._turns), None))
        if note.kind == "action":
            return f"- [{'x' if note.status == 'done' else ' '}] {_with_owner(note)}{self._due(note)}{moment}"
        earlier = [old for old in replaced if old.superseded_by == note.id and old.episode != self._episode.id]
        says = self._say("Replaces the decision of {}: {}")
        below = "".join(f"\n  - {says.format(self._day(old.time.date()), literal(old.text))}" for old in earlier)
        return f"- {literal(note.text)}{moment}{below}"

    def _due(self, note: Memory) -> str:
        return self._say(" (due {})").format(self._day(due)) if (due := note.unstated_due) else ""

    def _moment(self, turn: Turn | None) -> str:
        """How far into a meeting it was said, where that is known."""
        if not turn or self._episode.kind != "meeting" or (turn.start is None and turn.time <= self._episode.time):
            return ""
        seconds = (turn.time - self._episode.time).total_seconds() if turn.start is None else turn.start
        hours, rest = divmod(int(seconds), 3600)
        return f" `{f'{hours}:' * bool(hours)}{rest // 60:02}:{rest % 60:02}`"

    def _day(self, day: date) -> str:
        return chinese_date(day) if self._is_chinese else spoken_date(day)

    def _say(self, words: str) -> str:
        """In the language of the meeting."""
        return in_script_of(self._sample, _IN_CHINESE[words]) if self._is_chinese and words in _IN_CHINESE else words


def _with_owner(note: Memory) -> str:
    text, owner = literal(note.text), literal(note.owner or "")
    if not owner:
        return text
    named = re.search(rf"(?<![A-Za-z0-9]){re.escape(owner)}(?![A-Za-z0-9])", text)
    if named and (named.start() == 0 or is_chinese(text)):
        return f"{text[: named.start()]}**{owner}**{text[named.end() :]}"
    return f"**{owner}:** {text}"


def _prose(lines: Sequence[str]) -> str:
    """Paragraphs and bullets, and no other Markdown."""
    blocks = [f"- {literal(line[2:])}\n" if line.startswith("- ") else f"\n{literal(line)}\n\n" for line in lines]
    return re.sub(r"\n{3,}", "\n\n", "".join(blocks)).strip()


def _message(turn: Turn) -> str:
    """Messages are Markdown already."""
    return f"**{literal(turn.speaker or 'Someone')}**\n\n{turn.visible}"


def literal(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text))
