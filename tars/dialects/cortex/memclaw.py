"""MemClaw's tools. Each reply has words for the model in `content`, and the same as data beside it."""

from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec.structs import asdict

from tars.dialects.base import Answer, Context, Tool
from tars.dialects.cortex import tools
from tars.dialects.cortex.shapes import Command, Hit, Layer, Uri
from tars.errors import TarsError
from tars.text import plural

PREFIX = "cortex_"


def _reply(content: str, **fields: Any) -> Answer:
    return Answer.json({"content": content, **fields})


def _told(hits: Sequence[Hit]) -> str:
    lines = [f"{number}. [{hit.score:.2f}] {hit.uri}\n   {hit.snippet}" for number, hit in enumerate(hits, 1)]
    return "\n".join([f"Found {plural(len(hits), 'result')}.", *lines])


class CortexSearch(tools.Search):
    __doc__ = tools.Search.__doc__

    def run(self, context: Context) -> Answer:
        hits = self.hits(context)
        return _reply(_told(hits), results=hits, total=len(hits))


class CortexRecall(tools.Recall):
    __doc__ = tools.Recall.__doc__

    def run(self, context: Context) -> Answer:
        return CortexSearch(self.query, self.scope, self.limit, return_layers=("L0", "L2")).run(context)


class CortexExplore(tools.Explore):
    __doc__ = tools.Explore.__doc__

    def run(self, context: Context) -> Answer:
        explored = self.explored(context)
        return _reply(
            _told(explored.matches), **{key: each for key, each in asdict(explored).items() if key != "query"}
        )


class CortexAddMemory(Tool):
    """Add a message to a session, which is created if need be. It can be found at once."""

    EFFECT = "adds"
    content: str
    role: tools.Role = "user"
    session_id: str = "default"
    metadata: dict[str, Any] | None = None

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex import threads

        saved = threads.saved(threads.add_message(context, self.session_id or "default", self.role, self.content))
        return _reply(saved, success=True, message_uri=saved)


class CortexCommitSession(Tool):
    """Close a session, and wait until memories are drawn from it. It can be written to again."""

    EFFECT = "adds"
    NAMES = ("cortex_commit_session", "cortex_close_session")
    session_id: str = "default"

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex import threads

        name = self.session_id or "default"
        message = threads.commit(context.space, name)
        session = threads.describe(context.space, threads.require(context.space, name))
        shown = {"thread_id": name, "status": session.status, "message_count": session.message_count}
        return _reply(message, success=True, session=shown)


class CortexLs(tools.Ls):
    __doc__ = tools.Ls.__doc__

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex.tree import Tree

        listing = Tree(context.space).listing(self.uri, recursive=self.recursive, abstracts=self.include_abstracts)
        lines = [
            f"{entry.uri}{'/' * entry.is_directory} {entry.abstract_text or ''}".strip() for entry in listing.entries
        ]
        return _reply("\n".join(lines) or f"{self.uri} is empty.", entries=listing.entries, total=listing.total)


class _Read(Tool):
    EFFECT = "reads"
    LAYER: ClassVar[Layer]
    uri: Uri

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex.tree import Tree

        text = Tree(context.space).read(self.uri, self.LAYER)
        key = {"L0": "abstract", "L1": "overview", "L2": "full_content"}[self.LAYER]
        return _reply(text.content, uri=text.uri, layer=text.layer, token_count=text.token_count, **{key: text.content})


class CortexGetAbstract(_Read):
    """About 100 tokens on a directory, or on a file's directory."""

    LAYER = "L0"


class CortexGetOverview(_Read):
    """Up to 2,000 tokens on a directory, or on a file's directory."""

    LAYER = "L1"


class CortexGetContent(_Read):
    """A whole file."""

    LAYER = "L2"


class CortexMigrate(Tool):
    """Import OpenClaw's MEMORY.md and daily logs from ~/.openclaw/workspace. A repeat adds only what is new."""

    EFFECT = "adds"

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex.migrating import migrate

        result = migrate(context)
        logs = plural(result.daily_logs_migrated, "daily log")
        return _reply(
            " ".join([f"Imported {logs}{' and MEMORY.md' * result.memory_md_migrated}.", *result.errors]), result=result
        )


class CortexMaintenance(Tool, rename="camel"):
    """Clear the index of what is gone (prune), bring it up to date (reindex), and build missing layers (ensure-all)."""

    EFFECT = "adds"
    dry_run: bool = False
    commands: tuple[Command, ...] = ("prune", "reindex", "ensure-all")

    def run(self, context: Context) -> Answer:
        results = [self._result(context, command) for command in dict.fromkeys(self.commands)]
        told = "\n".join(f"{each['command']}: {each['output']}" for each in results)
        return _reply(told, dryRun=self.dry_run, success=all(each["success"] for each in results), results=results)

    def _result(self, context: Context, command: Command) -> dict[str, Any]:
        from tars.dialects.cortex import upkeep

        try:
            succeeded, output = (
                (True, upkeep.preview(context, command)) if self.dry_run else upkeep.maintain(context, command)
            )
        except TarsError as error:
            succeeded, output = False, str(error)
        return {"command": command, "success": succeeded, "output": output}


TOOLS: tuple[type[Tool], ...] = (
    CortexSearch,
    CortexRecall,
    CortexExplore,
    CortexAddMemory,
    CortexCommitSession,
    CortexLs,
    CortexGetAbstract,
    CortexGetOverview,
    CortexGetContent,
    CortexMigrate,
    CortexMaintenance,
)
