"""What a model hears back from each tool: short text that shows ids."""

import shlex
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from tars.memory.entities import Entity
from tars.memory.graph import Relation
from tars.memory.reminders import Reminder
from tars.memory.rooms import Room
from tars.memory.scratchpad import Jotting
from tars.memory.space import Space
from tars.recall.hits import SHORT_ID, Hit, describe
from tars.text import clip, count_tokens, plural
from tars.tools import specs
from tars.tools.browsing import listing_text
from tars.tools.lines import Shown, line, relation_line, reminder_line, short
from tars.tools.paths import Path
from tars.tools.recording import Recorded
from tars.tools.reflecting import report_text

if TYPE_CHECKING:
    from tars.tools.toolbox import Toolbox

ECHO_TOKENS = 100
LIST_TOKENS = 2000
MOST_WALKED = LIST_TOKENS // 4  # relations: more than fit, since a line has at least four tokens


def reply(tools: "Toolbox", call: specs.Call) -> str:
    space = tools.space
    match call:
        case specs.Briefing():
            return tools.briefing(call)
        case specs.Recall():
            recalled = tools.recall(call)
            tools.count_use(hit.id for hit in recalled.cited[:3])
            listed = list_hits(recalled.hits, space.name, call.budget or tools.config.recall.budget)
            return f"{listed}\nNote: {recalled.note}" if recalled.note else listed
        case specs.Read():
            return tools.read(call)
        case specs.Browse():
            return listing_text(space, tools.browse(call))
        case specs.Remember():
            return f"Remembered {clip(line(tools.remember(call)), ECHO_TOKENS)}"
        case specs.Record():
            return recorded_text(tools.record(call))
        case specs.Revise():
            return f"Revised {clip(line(tools.revise(call)), ECHO_TOKENS)}"
        case specs.Forget():
            return forgotten_text(space, tools.forget(call))
        case specs.Relate():
            return relation_line(space, tools.relate(call))
        case specs.Graph():
            return _cut(walk_text(space, tools.graph(call), MOST_WALKED), "take fewer hops")
        case specs.Remind():
            return _cut(reminders_text(space, tools.remind(call)), "browse tars://reminders")
        case specs.Reflect():
            return report_text(tools.reflect(call), "call again with confirm=true to make them")
    raise TypeError(call)


def list_hits(hits: Sequence[Hit], reader: str, budget: int) -> str:
    """The plain ranking with ids and weak matches marked, within the budget."""
    lines = ["Nothing relevant is remembered."] if all(hit.is_weak for hit in hits) else []
    left = budget - count_tokens("\n".join(lines))
    for hit in hits:
        text = f"{short(hit.id)} {'(weak match) ' * hit.is_weak}{describe(hit, reader)}"
        text = clip(text, max(budget // 3, 100)) + _why(hit)
        if count_tokens(text) >= left and lines:
            break
        lines.append(clip(text, left))
        left -= count_tokens(f"{text}\n")
    return "\n".join(lines)


def recorded_text(result: Recorded | Jotting | Room) -> str:
    if isinstance(result, Jotting):
        return f"Added {short(result.id)} to the scratchpad."
    if isinstance(result, Room):
        lock = f", locked until {result.locked_until:%Y-%m-%d %H:%M}" if result.locked_until else ""
        return f"Wrote revision {result.revisions} in {Path('notes', result.name)}{lock}."
    episode, closed = result.episode, ", now closed" if result.episode.closed else ""
    return f"Recorded {plural(len(result.turns), 'turn')} in {episode.kind} {short(episode.id)}{closed}."


def forgotten_text(space: Space, records: Sequence[Shown]) -> str:
    places = [_place(record) for record in records]
    lines = [f"Forgot [{place}]. To undo: tars restore {shlex.quote(place)} -p {space.name}" for place in places]
    return "\n".join(lines) or "The scratchpad is empty already."


def walk_text(space: Space, steps: list[list[Relation]], most: int | None = None) -> str:
    lines = (f"{'  ' * hop}{relation_line(space, relation)}" for hop, step in enumerate(steps) for relation in step)
    return "\n".join(islice(lines, most)) or "It has no relations on that date."


def reminders_text(space: Space, result: Reminder | list[Reminder]) -> str:
    reminders = result if isinstance(result, list) else [result]
    return "\n".join(clip(reminder_line(space, each), ECHO_TOKENS) for each in reminders) or "There are no reminders."


def _why(hit: Hit) -> str:
    if not hit.why:
        return ""
    parts = sorted(((name, part) for name, part in hit.why.items() if part), key=lambda pair: -abs(pair[1]))
    return f"\n    score {hit.score:.2f}: {', '.join(f'{name} {part:+.2f}' for name, part in parts)}"


def _place(record: Shown) -> str:
    if isinstance(record, Room | Entity):
        return str(Path("notes" if isinstance(record, Room) else "entities", record.name))
    return record.id[:SHORT_ID]


def _cut(text: str, advice: str) -> str:
    return text if count_tokens(text) <= LIST_TOKENS else f"{clip(text, LIST_TOKENS)}\n(Cut short: {advice}.)"
