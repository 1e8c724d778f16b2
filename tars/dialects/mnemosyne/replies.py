"""Which function answers each tool."""

from collections.abc import Callable
from typing import Any

from tars.dialects import mnemosyne as tools
from tars.dialects.base import Context
from tars.dialects.mnemosyne import graph, memories, scratchpad, upkeep

REPLIES: dict[type[tools.MnemosyneTool], Callable[[Context, Any], object]] = {
    tools.Remember: memories.remember,
    tools.Recall: memories.recall,
    tools.Get: memories.get,
    tools.Update: memories.update,
    tools.Forget: memories.forget,
    tools.Invalidate: memories.invalidate,
    tools.Validate: memories.validate,
    tools.TripleAdd: graph.add_triple,
    tools.TripleQuery: graph.query_triples,
    tools.TripleEnd: graph.end_triples,
    tools.GraphLink: graph.link,
    tools.GraphQuery: graph.walk,
    tools.ScratchpadWrite: scratchpad.write,
    tools.ScratchpadRead: scratchpad.read,
    tools.ScratchpadClear: scratchpad.clear,
    tools.Sleep: upkeep.sleep,
    tools.HygieneAudit: upkeep.audit,
    tools.HygieneClean: upkeep.clean,
    tools.Stats: upkeep.stats,
    tools.SyncPull: upkeep.sync,
    tools.SyncPush: upkeep.sync,
}
