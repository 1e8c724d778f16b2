"""An entity's neighbourhood as a graph to walk, above the memories about it."""

import re
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static

from tars.dates import spoken_date
from tars.errors import InputError
from tars.memory.records import Episode, Memory, Turn
from tars.text import clip, one_line
from tars.tools.neighbourhood import MOST_MEMORIES, Edge, Neighbourhood, best_match, neighbourhood
from tars.tools.specs import Forget, Relate
from tars.tui.actions import key_of, with_keys
from tars.tui.background import attempt, in_thread
from tars.tui.grouped import Grouped, Heading
from tars.tui.opening import open_record
from tars.tui.overview.diagram import Diagram
from tars.tui.overview.finder import Finder
from tars.tui.page import Page
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, kind_label, literal

ABOUT_ADDING = "Three parts, with commas: “Ana, works at, The Mill”."
NOTHING = "Nothing is linked yet. Tell me about the people in your life, or press {graph.add} to add a relation."
WAYS_ON = "{graph.find} finds a name, and {graph.add} adds a relation."
STEPS_SHOWN = 3
LONGEST_ROW = 300  # characters


class GraphPage(Page):
    DEFAULT_CSS = """
    GraphPage {
        Diagram.pane, Diagram.pane:focus { height: 2fr; }
        #edge { height: 1; text-align: center; text-wrap: nowrap; text-overflow: ellipsis; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("backspace", "back", "Back", tooltip="Go back a step", id="graph.back"),
        Binding("slash,f", "find", "Find", key_display="/", tooltip="Find a name", id="graph.find"),
        Binding("e", "ended", "Ended", tooltip="Show or hide the relations that have ended", id="graph.ended"),
        Binding("a", "add", "Add", tooltip="Add a relation", id="graph.add"),
    ]

    def __init__(self, seat: Seat, name: str = "") -> None:
        super().__init__(seat)
        self._asked_for = name
        self._trail: list[str] = []
        self._with_ended = False
        self._diagram = Diagram()
        self._edge = Static(id="edge")
        self._memories: Grouped[Memory] = Grouped(_row, "Memories", id="memories")

    def body(self) -> ComposeResult:
        yield self._diagram
        yield self._edge
        yield self._memories

    async def load(self) -> None:
        name = self._trail[-1] if self._trail else self._asked_for
        found = await in_thread(self._read, name)
        self._memories.display = found is not None
        if not found:
            self.set_heading("graph")
            unknown = f"Nobody and nothing is called “{clip(name, 15)}”. {with_keys(WAYS_ON)}"
            self._diagram.show_nothing(unknown if name else with_keys(NOTHING))
            return
        entity = found.entity
        self._trail[-1:] = [entity.name]
        self.set_heading("graph", " › ".join(self._trail[-STEPS_SHOWN:]))
        self._diagram.border_title = literal(f" {' · '.join(self._facts(found))} ")
        self._diagram.show(found)
        count = f"{len(found.memories)}{'+' * (len(found.memories) == MOST_MEMORIES)}"
        self._memories.border_title = literal(f" About {entity.name} · {count} ")
        self._memories.show(found.memories or [Heading("", literal("No memory names it.", MUTED))])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("back", "ended"):
            return len(self._trail) > (action == "back")
        return super().check_action(action, parameters)

    def action_back(self) -> None:
        self._trail.pop()
        self.reload()

    def action_ended(self) -> None:
        self._with_ended = not self._with_ended
        self.reload()

    @attempt()
    async def action_find(self) -> None:
        if entity := await self.app.push_screen_wait(Finder(await in_thread(lambda: self.space.graph.busiest()))):
            self._go(entity.name)

    @attempt()
    async def action_add(self) -> None:
        async def add(words: str) -> None:
            parts = [part.strip() for part in re.split("[,，]", words, maxsplit=2)]
            if len(parts) != 3:
                raise InputError(ABOUT_ADDING)
            before = await in_thread(lambda: self.space.graph.count())
            relation = await in_thread(lambda: self.tools.relate(Relate(parts[0], parts[1], parts[2])))
            if await in_thread(lambda: self.space.graph.count()) > before:
                self.offer_undo("Added", lambda: self.tools.forget(Forget(relation.id)))
            if not {relation.subject, relation.object}.intersection(self._trail[-1:]):
                self._go(relation.subject)

        await self.ask_and_save("Add a relation", add, f"{self._trail[-1]}, " if self._trail else "", ABOUT_ADDING)

    @on(Diagram.Moved)
    def _describe(self) -> None:
        self._edge.update(_sentence(self._diagram.chosen, self._trail[-1]) if self._diagram.chosen else "")
        self.refresh_bindings()

    @on(Diagram.Followed)
    def _follow(self, event: Diagram.Followed) -> None:
        if event.edge.record:
            self._open(event.edge.record)
        else:
            self._go(event.edge.label)

    @on(OptionList.OptionSelected)
    def _selected(self) -> None:
        if memory := self._memories.record:
            self._open(memory)

    @attempt()
    async def _open(self, record: Episode | Memory | Turn) -> None:
        if isinstance(record, Turn):
            episode_id = record.episode
            record = await in_thread(lambda: self.space.episodes.require(episode_id))
        await open_record(self, record)

    def _go(self, name: str) -> None:
        self._trail = [*(self._trail[: self._trail.index(name)] if name in self._trail else self._trail), name]
        self._diagram.focus()
        self.reload()

    def _read(self, name: str) -> Neighbourhood | None:
        entity = best_match(self.space, name and self.tools.named(name))
        return neighbourhood(self.space, entity, with_ended=self._with_ended) if entity is not None else None

    def _facts(self, found: Neighbourhood) -> list[str]:
        entity = found.entity
        facts = [
            entity.name,
            entity.type,
            entity.aliases and f"also {', '.join(entity.aliases)}",
            found.left_out and f"the strongest {len(found.edges)} of {len(found.edges) + found.left_out:,}",
            found.ended
            and f"{found.ended:,} ended, {'dashed' if self._with_ended else with_keys('which {graph.ended} shows')}",
            not (found.edges or found.ended) and f"no relations: {key_of('graph.add')} adds one",
        ]
        return [str(each) for each in facts if each]


def _sentence(edge: Edge, centre: str) -> Content:
    relation = edge.relation
    subject, object = (centre, edge.label) if edge.is_outgoing else (edge.label, centre)
    limits = (("from", relation.valid_from), ("until", relation.valid_to))
    aside = "".join(f" · {word} {spoken_date(day)[4:]}" for word, day in limits if day)
    return literal(f"{subject} {relation.predicate.replace('_', ' ')} {object}") + literal(aside, MUTED)


def _row(memory: Memory) -> Content:
    text = literal(one_line(memory.text[:LONGEST_ROW]), "" if memory.status == "active" else MUTED)
    return literal(f"{memory.date}  ", MUTED) + kind_label(memory.kind, 11) + text
