"""One record in full, for a pane. These read the ledger, and so block."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from textual.content import Content

from tars.dates import spoken_date
from tars.dates.clock import local
from tars.memory.records import Episode, Memory, Span, Turn
from tars.memory.space import Space
from tars.recall.hits import SHORT_ID
from tars.text import clock, plural
from tars.tools.lines import MINUTE, as_of_today, successor_of
from tars.tools.looking import Found
from tars.tools.pages import changes_to, earlier_values, shown_turns
from tars.tui.actions import key_of
from tars.tui.page import SOURCE
from tars.tui.theme import MUTED, kind_label, lines, literal, note_line, spoken

LAYERS = ("Abstract", "Overview", "Turns")
WRITERS = {"local": "the local extractor", SOURCE: "you"}
MOST_TURNS = 150
MOST_QUOTES = 10
AROUND_A_SPAN = 200  # characters of a long turn


def describe(found: Found, layer: int) -> Content:
    match found.record:
        case Memory() as memory:
            text = describe_memory(found.space, memory)
        case Episode() as episode:
            text = _episode(found.space, episode, layer)
        case turn:
            text = _turn(found.space, turn)
    whose = literal(f"From {found.space.name}'s memory: read-only here\n", "italic $text-accent")
    return text if found.is_own else whose + text


def describe_memory(space: Space, memory: Memory) -> Content:
    memory = as_of_today(memory)
    facts = aside(
        "",
        memory.status != "active" and memory.status,
        memory.pinned and "★ pinned",
        spoken_date(memory.date),
        memory.owner and f"owner {memory.owner}",
        memory.due and f"due {spoken_date(memory.due)}",
        memory.valid_to and f"until {spoken_date(memory.valid_to)}",
        " ".join(f"#{tag}" for tag in memory.tags),
        memory.scope and f"scope {memory.scope}",
    )
    written = aside(
        f"Written by {WRITERS.get(memory.source, memory.source)}" if memory.source else "Written",
        minute(memory.time),
        memory.confirmations and f"confirmed {plural(memory.confirmations, 'time')}",
        memory.id[:SHORT_ID],
    )
    comments = [dated(each.time, each.source, each.text) for each in space.comments.on(memory.id)]
    history = [
        dated(revision.time, revision.source, "; ".join([revision.reason, *earlier_values(before)]))
        for revision, before in reversed(changes_to(space, memory))
    ]
    return lines(
        [
            literal(memory.titled, "bold"),
            kind_label(memory.kind) + facts,
            written,
            *section("Evidence", quotes(space, memory.evidence)),
            *section("Replaces", map(note_line, space.truth.replaced_by(memory.id))),
            *section("Replaced by", map(note_line, successor_of(space, memory))),
            *section("Comments", comments),
            *section("History", history),
        ]
    )


def quotes(space: Space, spans: Sequence[Span]) -> list[Content]:
    """Each turn with these words marked in it, under where and when it was said."""
    turns = [turn for turn in space.episodes.turns_by_id(span.turn for span in spans) if turn.visible]
    rows = [row for turn in turns[:MOST_QUOTES] for row in (_place(space, turn), _quote(turn, spans))]
    return rows + [aside(f"and {len(turns) - MOST_QUOTES} more")] * (len(turns) > MOST_QUOTES)


def section(title: str, rows: Iterable[Content]) -> list[Content]:
    return [Content(), literal(title, "$text-primary"), *listed] if (listed := list(rows)) else []


def aside(*details: object) -> Content:
    """Those that are given, in a row. An empty one first continues a line."""
    return literal(" · ".join([str(details[0]), *(str(each) for each in details[1:] if each)]), MUTED)


def dated(time: datetime, source: str, text: str) -> Content:
    return aside(minute(time), source and WRITERS.get(source, source)) + literal(f"\n{text}")


def minute(time: datetime) -> str:
    return f"{local(time):{MINUTE}}"


def _episode(space: Space, episode: Episode, layer: int) -> Content:
    length, people = space.episodes.length(episode.id), ", ".join(space.episodes.participants(episode.id))
    facts = aside(
        episode.kind,
        minute(episode.time),
        people and f"with {people}",
        plural(length, "turn"),
        episode.scope and f"scope {episode.scope}",
        episode.id[:SHORT_ID],
    )
    if episode.status == "forgotten":
        body = [aside("It is forgotten, and its words are hidden until it is restored.")]
    elif layer == 2:
        body = [_said(turn) for turn in shown_turns(space.episodes.turns(episode.id, limit=MOST_TURNS))]
        body += [aside(f"{length - MOST_TURNS:,} more: {key_of('memory.open')} opens them all.")] * (
            length > MOST_TURNS
        )
    elif text := (episode.abstract, episode.overview)[layer]:
        body = [_overview(text)]
    else:
        body = [aside(f"It has no {LAYERS[layer].lower()} yet: {key_of('memory.layer-2')} shows its turns.")]
    return lines([literal(episode.title, "bold"), facts, Content(), *body])


def _overview(text: str) -> Content:
    parts = (part.partition("\n") for part in text.split("\n\n"))
    return Content("\n\n").join(
        literal(f"{head}\n", "$text-primary") + literal(rest) if rest else literal(head) for head, _, rest in parts
    )


def _turn(space: Space, turn: Turn) -> Content:
    if not turn.visible:
        return lines([aside("These words are forgotten, and hidden until they are restored."), _place(space, turn)])
    around = shown_turns(space.episodes.turns(turn.episode, max(turn.position - 2, 0), 5))
    noted = [memory for memory in space.memories.drawn_from([turn.id]) if memory.status != "forgotten"]
    return lines(
        [
            literal(turn.visible, "bold"),
            _place(space, turn),
            *section("Noted from it", map(note_line, noted)),
            *section("Around it", map(_said, around) if len(around) > 1 else []),
        ]
    )


def _said(turn: Turn) -> Content:
    return literal("" if turn.start is None else f"{clock(turn.start)} ", MUTED) + spoken(turn)


def _place(space: Space, turn: Turn) -> Content:
    when = minute(turn.time) if turn.start is None else clock(turn.start)
    return aside(space.episodes.require(turn.episode).title, turn.speaker, when)


def _quote(turn: Turn, spans: Sequence[Span]) -> Content:
    """Without the speaker. A span counts characters of the whole text, so in a veiled turn it is found by its words."""
    quote = literal(turn.visible, "italic")
    own = [span for span in spans if span.turn == turn.id]
    starts = [turn.visible.find(turn.text[span.start : span.end]) if turn.forgotten else span.start for span in own]
    marked = [(start, start + span.end - span.start) for start, span in zip(starts, own, strict=True) if start >= 0]
    for start, end in marked:
        quote = quote.stylize("underline $text-primary on $primary 15%", start, end)
    first = max(min((start for start, _ in marked), default=0) - AROUND_A_SPAN, 0)
    last = max((end for _, end in marked), default=0) + AROUND_A_SPAN
    return Content.assemble("…" * (first > 0), quote[first:last], "…" * (last < len(quote)))
