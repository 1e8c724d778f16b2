"""Background calls to a model, each answer kept so that the same request is never paid for twice."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from tars.memory.records import Record, derived_id
from tars.memory.space import Space
from tars.models.llm import Llm

T = TypeVar("T")

TEXT = {"type": "string"}


class Task(NamedTuple, Generic[T]):
    instructions: str
    schema: dict[str, Any]
    read: Callable[[str], T]  # raises ModelError for an answer that cannot be used, which is then not kept


def object_of(**properties: dict[str, Any]) -> dict[str, Any]:
    """A JSON schema with every property required, as the strictest providers want it."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def ask(space: Space, llm: Llm, task: Task[T], request: str, sources: Sequence[Record]) -> T:
    """`sources` are the records that the request quotes, so that erasing one can find the answer."""
    id = derived_id(llm.extraction_model, task.instructions, request)
    if (kept := space.ledger.value("SELECT answer FROM model_answers WHERE id = ?", id)) is not None:
        return task.read(kept)
    answer = llm.complete(
        [{"role": "system", "content": task.instructions}, {"role": "user", "content": request}], task.schema
    )
    result = task.read(answer)
    with space.transaction():
        if all(space.ledger.spared(each) == each for each in sources):  # none was purged while the model read it
            space.ledger.rows("INSERT OR REPLACE INTO model_answers VALUES (?, ?)", id, answer)
            space.links.add(id, [each.id for each in sources])
    return result
