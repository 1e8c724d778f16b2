"""What each tool does. MCP, the commands and the Python API all call these, and differ only in how they answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import product

from tars.config import Config
from tars.dates import parse_period
from tars.errors import InputError
from tars.memory.closings import Closing
from tars.memory.comments import Comment
from tars.memory.entities import Entity
from tars.memory.graph import Relation
from tars.memory.records import Doubt, Episode, Memory, Turn
from tars.memory.reminders import Reminder
from tars.memory.rooms import Room
from tars.memory.scratchpad import Jotting
from tars.memory.space import Space
from tars.personas import Persona
from tars.recall.entries import Filter, RecordType
from tars.recall.hits import Recalled
from tars.recall.query import MAX_QUERY
from tars.recall.search import Recall
from tars.tools import auditing, consolidating, finding, recording, reflecting, reviewing, revising, specs
from tars.tools.briefing import briefing
from tars.tools.browsing import Listing, browse, is_listable, listing_text
from tars.tools.lines import Shown
from tars.tools.pages import leaf, page
from tars.tools.paths import SCRATCHPAD, is_path, parse_path
from tars.tools.preparing import preparation
from tars.tools.replies import reply


@dataclass(frozen=True)
class Toolbox:
    persona: Persona
    space: Space
    search: Recall
    config: Config
    patience: float | None
    source: str  # who is calling
    read_only: bool = False  # such a caller leaves no use counts

    def run(self, call: specs.Call) -> str:
        """Run a tool, and answer as a model needs it."""
        return reply(self, call)

    def count_use(self, ids: Iterable[str]) -> None:
        """Renew the strength of memories that were handed to the caller."""
        if not self.read_only:
            self.space.strength.renew(ids)

    def find(self, place: str) -> tuple[Space, Shown]:
        """A record of this persona's, or of one whose memory it may read."""
        return finding.find(self.search.spaces(), place)

    def find_own(self, place: str) -> Shown:
        space, found = self.find(place)
        if space is not self.space:
            raise InputError(f"{place} is in {space.name}'s memory, which can only be read from here: change it there.")
        return found

    def named(self, name: str) -> str:
        """The user is one entity, whichever of their names is given."""
        user = self.config.user
        return user.speaker if user.is_called(name.strip()) else name

    def briefing(self, call: specs.Briefing) -> str:
        if about := (call.about or "").strip()[:MAX_QUERY]:
            only = Filter(type="memory", scope=call.scope)
            return preparation(
                about,
                self.search.spaces(),
                lambda: self.search.search(about, only, patience=self.patience).hits,
                self.config.user,
                call.scope,
            )
        return briefing(self.persona, self.search.spaces(), self.config.user, call.scope)

    def recall(
        self,
        call: specs.Recall,
        *,
        type: RecordType | None = None,
        episode: str | None = None,
        min_score: float = 0,
        explain: bool = False,
    ) -> Recalled:
        within = self.find(episode)[1] if episode else None
        if within and not isinstance(within, Episode):
            raise InputError(f"{episode} is not an episode: `tars list --type episode` shows their ids.")
        period = parse_period(call.date) if call.date else None
        return self.search.search(
            call.query,
            Filter(type, call.kind, call.scope, within.id if isinstance(within, Episode) else None, period),
            limit=call.limit,
            budget=call.budget,
            as_of=_last_day(call.as_of),
            min_score=min_score,
            deep=call.deep,
            explain=explain,
            patience=self.patience,
        )

    def read(self, call: specs.Read) -> str:
        if is_path(call.id) and is_listable(parse_path(call.id)):
            return listing_text(self.space, self.browse(specs.Browse(call.id, offset=call.offset)))
        space, found = self.find(call.id)
        owner = space.memories.require(found.memory) if isinstance(found, Comment) else found
        if not isinstance(owner, Room | Doubt | Closing) and owner.status == "forgotten":
            raise InputError(f"{owner.id} is forgotten: the user can bring it back with `tars restore {owner.id}`.")
        if isinstance(found, Relation) and found.id not in [each.id for each in space.graph.history([found.subject])]:
            raise InputError(f"{found.id} rests on something that is forgotten, and comes back when that is restored.")
        return leaf(page(space, found, call.layer), call.offset)

    def browse(self, call: specs.Browse) -> Listing:
        path = parse_path(call.path)
        if is_listable(path):
            return browse(self.space, path, call.limit, call.offset)
        found = self.find_own(str(path))
        if getattr(found, "status", "") == "forgotten" or isinstance(found, Comment | Relation):
            raise InputError(f"{path} cannot be listed: read it instead.")
        notes = self.space.memories.of_episode(found.id) if isinstance(found, Episode) else []
        entries, end = [found, *notes], call.offset + call.limit
        return Listing(path, list(entries[call.offset : end]), end if len(entries) > end else None)

    def remember(self, call: specs.Remember) -> Memory:
        day = parse_period(call.date, "future" if call.kind == "action" else "nearest").first if call.date else None
        with self.space.transaction():
            memory = self.space.memories.remember(
                call.text,
                kind=call.kind,
                date=day,
                tags=call.tags,
                pinned=call.pinned,
                scope=call.scope,
                source=self.source,
                owner=call.owner,
                importance=call.importance,
                valence=call.valence,
                arousal=call.arousal,
            )
            for name in call.about:
                self.space.graph.entities.observe(self.named(name), memory.id, stated=True)
            return memory

    def describe(
        self, name: str, *, type: str, aliases: Iterable[str], tags: Iterable[str], observations: Iterable[str] = ()
    ) -> Entity:
        """Add an entity, or add to it. An observation that lacks its name is led by it, so that it stands alone."""
        with self.space.transaction():
            entity = self.space.graph.entities.describe(self.named(name), type=type, aliases=aliases, tags=tags)
            for text in observations:
                is_named = any(each.casefold() in text.casefold() for each in (entity.name, *entity.aliases))
                lead = "" if is_named or not text.strip() else f"{entity.name}: "
                self.remember(specs.Remember(lead + text, about=(entity.name,)))
            return entity

    def record(self, call: specs.Record) -> recording.Recorded | Jotting | Room:
        return recording.record(self.space, self.config.user, call, self.source)

    def revise(self, call: specs.Revise) -> Memory:
        if call.verdict:
            entry = reviewing.open_entry(self.space, parse_path(call.id).name if is_path(call.id) else call.id)
            return reviewing.settle(self.space, entry, call.verdict, self.source)
        successor = self._memory(call.replaced_by) if call.replaced_by else None
        memory = self._memory(call.id)
        if call.status == "active" and not is_path(call.id):  # a repeat that was merged by mistake, not its survivor
            memory = self.space.find_among([Memory], call.id)
        return revising.revise(self.space, memory, call, successor, self.source)

    def forget(self, call: specs.Forget) -> list[Shown]:
        """What was forgotten: one record, or all that was on the scratchpad."""
        if is_path(call.id) and parse_path(call.id) == SCRATCHPAD:
            return list(self.space.scratchpad.clear())
        match found := self.find_own(call.id):
            case Memory() | Episode() | Turn():
                self.space.forgetting.forget(found)
                return [self.space.find(found.id)]
            case Room():
                self.space.rooms.forget(found.name)
                return [found]
            case Doubt():
                raise InputError(
                    f"{call.id} is a pair on the review list: give it a verdict, or forget one of the two."
                )
            case Closing():
                raise InputError(f"{call.id} proposes to close an action: dismiss it, or forget the words behind it.")
            case _:
                return [self.space.forgetting.mark(found, "forgotten")]

    def restore(self, place: str) -> Shown:
        """Not a tool: only the user undoes forgetting."""
        space, path = self.space, parse_path(place)
        if is_path(place) and path.folder == "notes":
            return space.rooms.restore(path.name)
        if room := space.rooms.named_by(place):
            return space.rooms.restore(room)
        if is_path(place) and path.folder == "entities" and (entity := space.graph.entities.get(path.name)):
            return space.forgetting.mark(entity, "active")
        match found := self.find_own(place):
            case Memory() | Episode() | Turn():
                space.forgetting.restore(found)
                return space.find(found.id)
            case Room() | Doubt() | Closing():
                raise InputError(f"{place} is not forgotten, so there is nothing to restore.")
            case _:
                return space.forgetting.mark(found, "active")

    def relate(self, call: specs.Relate) -> Relation:
        graph = self.space.graph
        since = parse_period(call.since).first if call.since else None
        end = {"true": "today", "false": ""}.get(str(call.end).lower(), str(call.end))
        with self.space.transaction():
            subject, object = self._end(call.subject), self._end(call.object)
            if since or not end:
                relation = graph.relate(subject, call.predicate, object, valid_from=since, weight=call.weight)
            if not end:
                return relation
            pairs = product(self._ends(call.subject), self._ends(call.object))
            held = [(one, other) for one, other in pairs if graph.ongoing(one, call.predicate, other)]
            ended = [
                graph.end(one, call.predicate, other, _last_day(end)) for one, other in held or [(subject, object)]
            ]
            return ended[0]

    def graph(self, call: specs.Graph) -> list[list[Relation]]:
        start, *also = self._ends(call.start)
        return self.space.graph.walk(start, call.hops, _last_day(call.as_of), also)

    def remind(self, call: specs.Remind) -> Reminder | list[Reminder]:
        return revising.remind(self.space, call, self.source)

    def reflect(self, call: specs.Reflect) -> reflecting.Report:
        if call.action == "undo":
            return reflecting.undo(self.space, call.confirm)
        propose = {
            "consolidate": lambda: consolidating.consolidate(self.space, self.config.user),
            "audit": lambda: auditing.audit(self.space),
            "introspect": lambda: auditing.introspect(self.space),
        }
        return reflecting.reflect(self.space, call.action, propose[call.action], call.confirm)

    def _memory(self, place: str) -> Memory:
        found = self.find_own(place)
        if isinstance(found, Memory):
            return found
        advice = {Reminder: "change it with remind", Doubt: "give it a verdict", Closing: "give it a verdict"}.get(
            type(found), "only those can be revised"
        )
        raise InputError(f"{place} is not a memory: {advice}.")

    def _end(self, text: str) -> str:
        return finding.end_of_relation(self.space, self.named(text))

    def _ends(self, text: str) -> list[str]:
        """The user may be stored under several names: by a dialect, an import, or before theirs was set."""
        user = self.config.user
        stored = self.space.graph.names() if user.is_called(text.strip()) else {}
        return sorted({name for alias, name in stored.items() if user.is_called(alias)}) or [self._end(text)]


def _last_day(text: str | None) -> date | None:
    return parse_period(text).last if text else None
