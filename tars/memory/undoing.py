"""Taking back a change that was just made to some memories."""

from collections.abc import Callable, Sequence

from msgspec.structs import asdict, replace

from tars.errors import InputError
from tars.memory.graph import Relation
from tars.memory.ledger import LIST, as_list
from tars.memory.records import Memory, Record, derived_id
from tars.memory.space import Space

Undo = Callable[[], None]


def undoably(
    space: Space, ids: Sequence[str], change: Callable[[], object], *, source: str, also: Sequence[Record] = ()
) -> Undo:
    """Makes the change. Its undo resets only the fields that it set, and puts the records of `also` back as given."""
    with space.transaction():
        before = space.ledger.select(Memory, f"WHERE id IN {LIST} OR merged_into IN {LIST}", as_list(ids), as_list(ids))
        relations = space.ledger.get_many(Relation, space.links.derived_from(ids))
        change()
        changed = [(memory, space.memories.require(memory.id)) for memory in before]
        withdrawn = [each for each in relations if each != space.ledger.get(Relation, each.id)]

    def undo() -> None:
        with space.transaction():
            for earlier, later in changed:
                _reset(space, earlier, later, source)
            for record in (*withdrawn, *also):
                if space.ledger.get(type(record), record.id):  # else it was purged since
                    space.ledger.put(record)

    return undo


def _reset(space: Space, earlier: Memory, later: Memory, source: str) -> None:
    present = space.memories.require(earlier.id)
    if present.status == "forgotten":
        raise InputError(f"{present.id} has been forgotten since: restore it first.")
    fields = {name: value for name, value in asdict(earlier).items() if value != getattr(later, name)}
    if fields.get("status") == "superseded":
        space.veils.draw(present.id, "superseded", present.evidence)
    elif "status" in fields and present.status == "superseded":
        space.veils.lift(present.id, "superseded")
        space.forgetting.undo(derived_id("supersession", present.id))
    if "text" in fields:
        space.graph.withdraw(present.id)
        space.jobs.queue("reconcile", present.id)
        first = next((each.before["text"] for each in space.history.of(present.id)), present.text)
        if earlier.text == first:  # the words that it rests on are right after all
            space.veils.lift(derived_id("correction", present.id), "superseded")
            space.forgetting.undo(derived_id("correction", present.id))
    space.history.change(replace(present, **fields), "undone", source=source)
