"""Each kind of record on one line, led by its short id."""

from msgspec.structs import replace

from tars.dates import now
from tars.memory.closings import Closing
from tars.memory.comments import Comment
from tars.memory.entities import Entity
from tars.memory.graph import Relation
from tars.memory.records import Doubt, Episode, Memory, Turn
from tars.memory.reminders import Reminder
from tars.memory.rooms import Room
from tars.memory.scratchpad import Jotting
from tars.memory.space import Findable, Space
from tars.recall.hits import SHORT_ID, describe, hit_of
from tars.text import clip, one_line, plural
from tars.tools.paths import Path

Shown = Findable | Entity | Room | Doubt | Closing

MINUTE = "%Y-%m-%d %H:%M"
QUOTE_TOKENS = 24


def short(id: str) -> str:
    return f"[{id[:SHORT_ID]}]"


def as_of_today(memory: Memory) -> Memory:
    return replace(memory, status="superseded") if memory.has_expired(now().date()) else memory


def line(record: Memory | Episode | Turn) -> str:
    return (
        f"{short(record.id)} {describe(hit_of(as_of_today(record) if isinstance(record, Memory) else record, ''), '')}"
    )


def noted_line(space: Space, memory: Memory) -> str:
    """A memory's line, which for a decision also says what it replaced, or what replaced it."""
    if memory.kind != "decision" or memory.status == "forgotten":
        return line(memory)
    others = [("replaces", old) for old in space.truth.replaced_by(memory.id)]
    others += [("replaced by", new) for new in successor_of(space, memory)]
    return line(memory) + _aside(
        *(f"{how} {short(each.id)} of {each.date}: {_quote(each.text)}" for how, each in others)
    )


def successor_of(space: Space, memory: Memory) -> list[Memory]:
    """The one that replaced it, unless that is forgotten."""
    return [each for each in space.memories.by_id(filter(None, [memory.superseded_by])) if each.status != "forgotten"]


def closing_line(space: Space, closing: Closing) -> str:
    action, turn = space.memories.require(closing.action), space.closings.turn(closing)
    said = (
        f"{(turn and turn.speaker) or 'someone'} said on {closing.time.date()}: {_quote(space.closings.words(closing))}"
    )
    return f"{short(closing.id)} Close {short(action.id)} {_quote(action.text)}? {said}"


def any_line(space: Space, record: Shown) -> str:
    match record:
        case Reminder():
            return reminder_line(space, record)
        case Relation():
            return relation_line(space, record)
        case Comment() | Jotting():
            return f"{short(record.id)} {record.time:{MINUTE}}{_aside(record.source)}: {one_line(record.text)}"
        case Entity():
            aliases = record.aliases and f"also called {', '.join(record.aliases)}"
            return record.name + _aside(record.type, aliases, *(f"#{tag}" for tag in record.tags))
        case Room():
            lock = record.locked_until and f"locked until {record.locked_until.astimezone():{MINUTE}}"
            return f"{Path('notes', record.name)}{_aside(plural(record.revisions, 'revision'), lock)}"
        case Doubt():
            older, newer = (clip(line(space.memories.require(id)), 60) for id in (record.older, record.newer))
            return f"{short(record.id)} Does the newer replace the older?\n  older {older}\n  newer {newer}"
        case Closing():
            return closing_line(space, record)
        case Memory():
            return noted_line(space, record)
    return line(record)


def reminder_line(space: Space, reminder: Reminder) -> str:
    left = space.reminders.turns_left(reminder)
    when = (
        f"{reminder.due.astimezone():{MINUTE}}"
        if reminder.due and not left
        else f"after {plural(left or reminder.turns or 0, 'turn')}"
    )
    repeat = f"every {plural(reminder.turns, 'turn')}" if reminder.turns and reminder.repeat else reminder.repeat
    state = {"active": "due" * space.reminders.is_due(reminder), "done": "done", "forgotten": "cancelled"}
    return f"{short(reminder.id)} {when}{_aside(state[reminder.status], repeat)}: {one_line(reminder.titled)}"


def relation_line(space: Space, relation: Relation) -> str:
    def named(end: str) -> str:
        record = space.graph.record(end)
        if record and record.status == "forgotten":
            return short(record.id)
        return f"«{clip(line(record), 30)}»" if record else end

    aside = _aside(
        relation.valid_from and f"from {relation.valid_from}",
        relation.valid_to and f"until {relation.valid_to}",
        relation.weight != 1 and f"weight {relation.weight:g}",
        relation.memory and f"drawn from {short(relation.memory)}",
    )
    return f"{short(relation.id)} {named(relation.subject)} {relation.predicate} {named(relation.object)}{aside}"


def sections(head: str, *parts: tuple[str, list[str]]) -> str:
    """A head, then each part that has any lines, under its title."""
    return "\n\n".join([head, *("\n".join([f"{title}:", *lines]) for title, lines in parts if lines)])


def _quote(text: str) -> str:
    return f'"{clip(one_line(text), QUOTE_TOKENS)}"'


def _aside(*details: object) -> str:
    given = ", ".join(str(detail) for detail in details if detail)
    return f" ({given})" if given else ""
