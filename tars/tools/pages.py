"""One record in full, as people and models read it."""

from typing import Any

import msgspec

from tars.dates import now
from tars.memory.entities import Entity
from tars.memory.intake import mask_secrets
from tars.memory.records import HANDED_BY, INNER_KINDS, Episode, Memory, Revision, Turn
from tars.memory.rooms import Room
from tars.memory.scratchpad import Jotting
from tars.memory.space import Space
from tars.text import clip, clock, count_tokens, one_line, plural
from tars.tools.lines import MINUTE, Shown, any_line, line, noted_line, relation_line, sections, short, successor_of

PAGE_TOKENS = 4000
_IN_HISTORY = "text title kind status date due owner tags scope importance valence arousal valid_to".split()


def page(space: Space, record: Shown, layer: int) -> str:
    """A record in as much depth as the layer asks for: 0 the gist, 1 the notes or evidence, 2 every word."""
    if layer > 0:
        match record:
            case Episode():
                return _episode_page(space, record, layer)
            case Memory():
                return _memory_page(space, record)
            case Turn():
                return _turn_page(space, record, layer)
            case Entity():
                return _entity_page(space, record, layer)
            case Room():
                return _room_page(space, record, layer)
            case Jotting():
                return f"{short(record.id)} {record.text}"
    return any_line(space, record)


def leaf(text: str, offset: int) -> str:
    """As many whole lines from `offset` on as make a page, and how to go on."""
    lines = text.split("\n")
    if offset >= len(lines):
        return f"There is nothing at offset {offset}: it has {plural(len(lines), 'line')}."
    end, left = offset + 1, PAGE_TOKENS - count_tokens(lines[offset])
    while end < len(lines) and (left := left - count_tokens(f"\n{lines[end]}")) >= 0:
        end += 1
    more = [f"({plural(len(lines) - end, 'line')} more: read again with offset={end}.)"] * (end < len(lines))
    return "\n".join([*lines[offset:end], *more])


def shown_turns(turns: list[Turn]) -> list[Turn]:
    """A reply that drew on another persona's memory is shown only in the chat, which checks that it still may be."""
    return [turn for turn in turns if turn.visible and not turn.is_borrowed]


def observations(space: Space, entity: Entity) -> list[Memory]:
    return [memory for memory in space.graph.entities.observations(entity) if memory.kind not in INNER_KINDS]


def changes_to(space: Space, memory: Memory) -> list[tuple[Revision, dict[str, Any]]]:
    """Each revision, oldest first, with the earlier values of the fields that it changed."""
    revisions = space.history.of(memory.id)
    states = [*(revision.before for revision in revisions), msgspec.json.decode(msgspec.json.encode(memory))]
    changes = []
    for revision, after in zip(revisions, states[1:], strict=True):
        before = {
            name: revision.before.get(name, "")
            for name in _IN_HISTORY
            if revision.before.get(name, "") != after.get(name, "")
        }
        if "text" in before:  # it may be from before an audit masked it
            before["text"] = mask_secrets(before["text"])
        changes.append((revision, before))
    return changes


def earlier_values(before: dict[str, Any]) -> list[str]:
    values = {name: ", ".join(value) if isinstance(value, list) else value for name, value in before.items()}
    return [f"{name} was {'not set' if each in (None, '') else one_line(str(each))}" for name, each in values.items()]


def _episode_page(space: Space, episode: Episode, layer: int) -> str:
    people = ", ".join(space.episodes.participants(episode.id))
    head = _heading(episode) + (f"\nWith {people}." if people else "")
    if client := _client_of(episode):
        head += f"\nRecorded by {client}."
    if episode.source.startswith(HANDED_BY):
        head += f"\nHanded over by {episode.source.removeprefix(HANDED_BY)}."
    if layer == 2:
        return sections(head, ("Turns", [_spoken(turn) for turn in shown_turns(space.episodes.turns(episode.id))]))
    return sections(
        f"{head}\nLayer 2 has its {plural(space.episodes.length(episode.id), 'turn')}.",
        ("Overview", episode.overview.splitlines()),
        ("Memories", [noted_line(space, memory) for memory in space.memories.of_episode(episode.id)]),
        _relations(space, episode.id),
    )


def _turn_page(space: Space, turn: Turn, layer: int) -> str:
    around = space.episodes.turns(turn.episode, max(turn.position - 2 * layer, 0), 4 * layer + 1)
    drawn = [memory for memory in space.memories.drawn_from([turn.id]) if memory.status != "forgotten"]
    return sections(
        line(turn),
        ("Around it", [_spoken(each) for each in shown_turns(around)]),
        ("Noted from it", [line(memory) for memory in drawn]),
        ("Episode", [_heading(space.episodes.require(turn.episode))]),
    )


def _memory_page(space: Space, memory: Memory) -> str:
    details = {
        "tags": ", ".join(memory.tags),
        "scope": memory.scope,
        "pinned": "yes" if memory.pinned else None,
        "importance": memory.importance if memory.importance != 0.5 else None,
        "valence": memory.valence,
        "arousal": memory.arousal,
        "confirmed": plural(memory.confirmations, "time") if memory.confirmations else None,
        "written by": memory.source,
        "from a conversation recorded by": memory.episode and _client_of(space.episodes.require(memory.episode)),
        "valid until": memory.valid_to,
        "superseded by": memory.superseded_by and short(memory.superseded_by),
    }
    turns = [turn for turn in space.episodes.turns_by_id(span.turn for span in memory.evidence) if turn.visible]
    sources = map(space.graph.record, space.links.sources(memory.id) if memory.kind == "impression" else [])
    return sections(
        "\n".join([line(memory), *(f"{name}: {value}" for name, value in details.items() if value not in (None, ""))]),
        ("Replaces", [line(old) for old in space.truth.replaced_by(memory.id)]),
        ("Replaced by", [line(new) for new in successor_of(space, memory)]),
        ("Evidence", [line(turn) for turn in turns]),
        ("Written from", [clip(line(each), 40) for each in sources if each and each.status != "forgotten"]),
        ("Episode", [_heading(space.episodes.require(memory.episode))] if memory.episode else []),
        _relations(space, memory.id),
        ("Comments", [any_line(space, comment) for comment in space.comments.on(memory.id)]),
        ("History", [_change(revision, before) for revision, before in changes_to(space, memory)]),
    )


def _entity_page(space: Space, entity: Entity, layer: int) -> str:
    today = now().date()
    known = observations(space, entity)
    past = [each for each in known if each.status == "superseded" or each.has_expired(today)]
    ended = [each for each in space.graph.history([entity.name]) if not each.holds_on(today)]
    return sections(
        any_line(space, entity),
        ("Observations", [line(memory) for memory in known if memory not in past]),
        _relations(space, entity.name),
        ("At other times", [*map(line, past), *(relation_line(space, each) for each in ended)] if layer == 2 else []),
    )


def _room_page(space: Space, room: Room, layer: int) -> str:
    numbered = list(enumerate(room.notes, 1))
    revisions = [(f"Revision {number}, {note.time:{MINUTE}}", [note.text]) for number, note in numbered]
    return sections(any_line(space, room), *(revisions if layer == 2 else revisions[-1:]))


def _relations(space: Space, end: str) -> tuple[str, list[str]]:
    return "Relations", [relation_line(space, relation) for relation in space.graph.around([end])]


def _change(revision: Revision, before: dict[str, Any]) -> str:
    was = earlier_values(before)
    return "; ".join(
        [f"{revision.time:{MINUTE}} {revision.reason}{f' by {revision.source}' * bool(revision.source)}", *was]
    )


def _client_of(episode: Episode) -> str:
    """The assistant that sent its turns, if one did."""
    return episode.source if episode.source.partition(":")[0] in ("mcp", "rest") else ""


def _heading(episode: Episode) -> str:
    state = " (forgotten)" if episode.status == "forgotten" else ""
    return f"{short(episode.id)} {episode.time:{MINUTE}} {episode.kind}{state}: {episode.title}"


def _spoken(turn: Turn) -> str:
    at = f"{clock(turn.start)} " if turn.start is not None else ""
    state = " (no longer true)" if turn.status == "superseded" else ""
    return f"{short(turn.id)} {at}{turn.speaker or 'someone'}{state}: {one_line(turn.visible)}"
