"""Which function answers each tool, and in which scope."""

from tars.dialects import aimemo as tools
from tars.dialects.aimemo import reading, writing
from tars.dialects.aimemo.shapes import Json
from tars.dialects.base import Context
from tars.importers.stores.aimemo_names import scope_of


def reply(context: Context, call: tools.AimemoTool) -> Json:
    match call:
        case tools.MemoryContext():
            return reading.overview(context, call, _scope(context, call.context))
        case tools.MemorySearch():
            return reading.search(context, call, _scope(context, call.context))
        case tools.MemoryStore():
            return writing.store(context, call, _scope(context, call.context))
        case tools.MemoryForget():
            return writing.forget(context, call, _scope(context, call.context))
        case tools.MemoryLink():
            return writing.link(context, call, _scope(context, call.context))
    raise TypeError(call)


def _scope(context: Context, name: str) -> str:
    """A scope that was named in TARS is reached by that name, though aimemo would spell it differently."""
    scope = scope_of(name)
    return name if scope and scope != name and name in context.space.census.scopes() else scope
