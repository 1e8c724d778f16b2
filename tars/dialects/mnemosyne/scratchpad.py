"""The scratchpad, whose keys are times."""

from tars.dialects import mnemosyne as tools
from tars.dialects.base import Context
from tars.dialects.finding import milliseconds
from tars.dialects.mnemosyne.rows import Json, utc


def write(context: Context, call: tools.ScratchpadWrite) -> Json:
    with context.space.transaction():
        context.space.scratchpad.write(call.content, source=context.source)
        return {"key": list(read(context, tools.ScratchpadRead()))[-1]}


def read(context: Context, _call: tools.ScratchpadRead) -> Json:
    notes, key = {}, 0
    for jotting in context.space.scratchpad.read():
        key = max(milliseconds(jotting.time), key + 1)  # two in one second still get a key each
        notes[f"scratch_{key}"] = {"content": jotting.text, "ts": utc(jotting.time)}
    return notes


def clear(context: Context, _call: tools.ScratchpadClear) -> Json:
    return {"cleared": len(context.space.scratchpad.clear())}
