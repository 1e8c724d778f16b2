"""Whether a new memory repeats a known one, replaces it, or stands beside it. In doubt both stay."""

from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from tars.config import UserConfig
from tars.extract.decisions.candidates import Deciding
from tars.extract.facts.statements import Statement
from tars.extract.facts.verdicts import verdict
from tars.extract.proposals import Proposal, readable
from tars.extract.reading import read_one
from tars.memory.records import Memory
from tars.memory.space import Space
from tars.models.encoder import Encoder
from tars.models.lazy import Lazy
from tars.recall.terms import content_terms, terms

# Below this chance of a change, a model's claim of one goes to the review list.
BORNE_OUT = 0.01
STATES = ("fact", "preference")
LOOKED_UP = 300
COMPARED = 8
STATEMENTS_KEPT = 256
ONE_BREATH = timedelta(seconds=1)  # between memories that one call stored


class Judge:
    def __init__(self, space: Space, encoder: Lazy[Encoder], user: UserConfig) -> None:
        self._space = space
        self._encoder = encoder
        self._user = user
        self._statements: dict[tuple[str, str], Statement] = {}
        self._deciding = Deciding(space, encoder)

    def statement(self, memory: Memory) -> Statement:
        """In the speaker's own words where there are any, since those show a change that a tidied sentence may not."""
        key = (memory.id, memory.text)
        if key not in self._statements:
            if len(self._statements) >= STATEMENTS_KEPT:
                del self._statements[next(iter(self._statements))]
            text, start, end = memory.text, 0, len(memory.text)
            for turn in self._space.episodes.turns_by_id(
                span.turn for span in memory.evidence[:1] if not memory.edited
            ):
                text, start, end = readable(turn), memory.evidence[0].start, memory.evidence[0].end
            self._statements[key] = Statement(read_one(text, self._encoder.get()), start, end)
        return self._statements[key]

    def weigh(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Each against the current memories and the proposals before it. Reads only, so it holds no lock."""
        weighed: list[Proposal] = []
        for proposal in proposals:
            gone = {id for each in weighed for id in each.replaces}
            pending = [each.memory for each in weighed if not each.repeats and not each.replaced_by]
            known = [each for each in (*pending[::-1], *self._known(proposal.memory)) if each.id not in gone]
            weighed.append(
                self._weigh_one(proposal, [each for each in known if self._is_comparable(each, proposal.memory)])
            )
        return weighed

    def _weigh_one(self, proposal: Proposal, known: list[Memory]) -> Proposal:
        new = proposal.memory
        if same := next((old for old in known if _says_the_same(old, new)), None):
            return proposal._replace(repeats=same.id)
        proposal = self._checked(proposal, known)
        if new.kind == "decision":
            spoken = [old for old in known if old.kind == "decision" and self._deciding.concerns(old, new)]
            proposal = self._deciding.weigh(proposal, spoken)
            known = [old for old in known if old not in spoken]
            if proposal.repeats or proposal.replaced_by:
                return proposal
        verdicts = []
        for old in self._likeliest(new, [old for old in known if _can_change(old, new)]):
            older, newer = sorted((old, new), key=lambda each: each.valid_from or each.date)
            if older.kind != "event":  # what happened stays true
                found = verdict(self.statement(older), self.statement(newer), is_pinned=older.pinned)
                verdicts.append((*found, old, older is new))
        verdicts.sort(key=lambda each: -each[1])
        repeated = [old for name, _, old, _ in verdicts if name == "repeat" and old.kind == new.kind]
        # A writer that names its memories searches for their own words, and those of a merged one are not indexed.
        if repeated and not (new.title or new.ref):
            return proposal._replace(repeats=repeated[0].id)
        if changed := [(old, is_stale) for name, _, old, is_stale in verdicts if name == "change"]:
            best, is_stale = changed[0]
            if is_stale:
                return proposal._replace(replaced_by=best.id)
            alike = [old.id for old, stale in changed if not stale and terms(old.value) == terms(best.value)]
            # What ends a state is the state from then on, and must be replaceable in its turn.
            memory = replace(new, kind="fact") if new.kind == "event" and new.evidence else new
            return proposal._replace(memory=memory, replaces=list(dict.fromkeys([*alike, *proposal.replaces])))
        return proposal._replace(
            doubts=[*proposal.doubts, *(old.id for name, _, old, _ in verdicts if name == "doubt")][:1]
        )

    def _checked(self, proposal: Proposal, known: list[Memory]) -> Proposal:
        """A model's claim that a memory is replaced becomes a doubt if nothing in the words bears it out."""
        new = proposal.memory
        claimed = [old for old in known if old.id in proposal.replaces]
        unlikely = [old.id for old in claimed if verdict(self.statement(old), self.statement(new))[1] < BORNE_OUT]
        return proposal._replace(replaces=[old.id for old in claimed if old.id not in unlikely], doubts=unlikely)

    def _known(self, new: Memory) -> list[Memory]:
        memories = self._space.memories
        found = memories.recent(kinds=STATES if new.kind in STATES else [new.kind], scope=new.scope, limit=LOOKED_UP)
        if new.attribute and new.kind in (*STATES, "event"):
            odds = self.statement(new).attributes
            attributes = sorted(odds, key=lambda name: -odds[name])[:3]
            found += memories.recent(kinds=STATES, attributes=attributes, scope=new.scope, limit=LOOKED_UP)
        # One that was stored directly and still waits to be weighed will be compared with this one in its turn.
        found = [memory for memory in found if memory.attribute or memory.evidence]
        return self._space.dossiers.about_the_same(new, list({memory.id: memory for memory in found}.values()))

    def _is_comparable(self, old: Memory, new: Memory) -> bool:
        """Not with itself or another reading of the same words, and not with what someone else says of their life."""
        is_reread = old.id == new.id or any(span.overlaps(other) for span in old.evidence for other in new.evidence)
        speakers = {"" if self._user.is_called(each.speaker) else each.speaker for each in (old, new)}
        return not is_reread and old.scope == new.scope and (len(speakers) == 1 or new.kind in ("decision", "action"))

    def _likeliest(self, new: Memory, known: list[Memory]) -> list[Memory]:
        if not known:
            return []
        statement = self.statement(new)

        def closeness(old: Memory) -> float:
            shared = statement.terms.intersection(content_terms(old.text))
            return statement.attributes.get(old.attribute, 0) * (1 + (old.subject == statement.subject)) + 0.3 * len(
                shared
            )

        return [old for old in sorted(known, key=closeness, reverse=True)[:COMPARED] if closeness(old) > 0.02]


def _says_the_same(old: Memory, new: Memory) -> bool:
    is_same_occasion = (old.due, old.owner) == (new.due, new.owner) and (old.kind != "event" or old.date == new.date)
    is_same_kind = old.kind == new.kind or {old.kind, new.kind} <= set(STATES)
    return is_same_kind and is_same_occasion and terms(old.text) == terms(new.text) != ()


def _can_change(old: Memory, new: Memory) -> bool:
    """A state is replaced by a state or by the event that ended it, and a decision by a decision."""
    if not old.attribute or not new.attribute:
        return False
    # Two things said in one breath are both meant.
    if old.evidence and new.evidence and old.evidence[0].turn == new.evidence[0].turn:
        return False
    if old.title and old.title == new.title and abs(old.time - new.time) <= ONE_BREATH:
        return False
    return old.kind == new.kind == "decision" or (old.kind in STATES and new.kind in (*STATES, "event"))
