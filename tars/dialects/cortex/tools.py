"""The tools of Cortex's MCP server. Where an old tool answers differently from its successor, it is its own class."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta
from msgspec.structs import asdict

from tars.dialects.base import Answer, Context, Tool
from tars.dialects.cortex.shapes import USUAL_MIN_SCORE, Explored, Hit, Layer, Layers, Limit, Scope, Uri

Role = Annotated[str, Meta(description="user, assistant or system")]
TEXT_KEYS: dict[Layer, str] = {"L0": "abstract_text", "L1": "overview_text", "L2": "content"}


def success(**fields: Any) -> Answer:
    return Answer.json({"success": True, **fields})


def _hit(hit: Hit) -> dict[str, Any]:
    layers = {"overview": hit.overview or None, "content": hit.content or None, "layers": hit.layers}
    return {"uri": hit.uri, "score": hit.score, "snippet": hit.snippet, **layers}


def _entries(context: Context, uri: str, *, recursive: bool, abstracts: bool, counts: bool) -> list[dict[str, Any]]:
    from tars.dialects.cortex.tree import Tree

    listing = Tree(context.space).listing(uri, recursive=recursive, abstracts=abstracts, counts=counts)
    return [
        {key: getattr(entry, key) for key in ("name", "uri", "is_directory", "size")}
        | {"abstract_text": entry.abstract_text or None}
        for entry in listing.entries
    ]


class Store(Tool):
    """Add a message to a thread, which is created if need be. It can be found at once."""

    EFFECT = "adds"
    NAMES = ("store", "store_memory")
    content: str
    thread_id: str = "default"
    role: Role = "user"

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex import threads

        file = threads.add_message(context, self.thread_id or "default", self.role, self.content)
        return success(uri=file.uri, message_id=file.place[-1].removesuffix(".md"))


class Search(Tool):
    """Search messages, memories and documents by meaning and by keyword."""

    EFFECT = "reads"
    query: str
    scope: Scope = ""
    limit: Limit = 10
    min_score: float = USUAL_MIN_SCORE
    return_layers: Layers = ("L0",)

    def hits(self, context: Context) -> list[Hit]:
        from tars.dialects.cortex.searching import search

        return search(context, self.query, self.scope, self.limit, self.min_score, self.return_layers)

    def run(self, context: Context) -> Answer:
        hits = self.hits(context)
        return success(query=self.query, results=[*map(_hit, hits)], total=len(hits))


class Recall(Tool):
    """Search, and return the whole text of each hit."""

    EFFECT = "reads"
    query: str
    scope: Scope = ""
    limit: Limit = 10

    def run(self, context: Context) -> Answer:
        return Search(self.query, self.scope, self.limit, return_layers=("L0", "L2")).run(context)


class QueryMemory(Tool):
    """Search, and return a snippet of each hit."""

    EFFECT = "reads"
    query: str
    thread_id: str = ""
    limit: Limit = 10
    scope: Annotated[str, Meta(description="session, user or agent; by default, everything")] = ""

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex.searching import search

        scope = f"session/{self.thread_id}" if self.thread_id else self.scope
        hits = search(context, self.query, scope, self.limit, USUAL_MIN_SCORE, ())
        results = [{"uri": hit.uri, "score": hit.score, "snippet": hit.snippet} for hit in hits]
        return success(query=self.query, results=results, total=len(results))


class Explore(Tool):
    """Search, and also show the directories that hold the matches."""

    EFFECT = "reads"
    query: str
    start_uri: Scope = ""
    return_layers: Layers = ("L0",)

    def explored(self, context: Context) -> Explored:
        from tars.dialects.cortex.searching import explore

        return explore(context, self.query, self.start_uri, self.return_layers)

    def run(self, context: Context) -> Answer:
        explored = self.explored(context)
        return success(**asdict(explored) | {"matches": [*map(_hit, explored.matches)]})


class Ls(Tool):
    """List a directory under cortex://session, user, agent or resources."""

    EFFECT = "reads"
    uri: Uri = "cortex://session"
    recursive: bool = False
    include_abstracts: bool = False

    def run(self, context: Context) -> Answer:
        entries = _entries(context, self.uri, recursive=self.recursive, abstracts=self.include_abstracts, counts=True)
        return success(uri=self.uri, entries=entries, total=len(entries))


class ListMemories(Tool):
    """List the first entries of a directory."""

    EFFECT = "reads"
    uri: Uri = "cortex://session"
    limit: Limit = 50
    include_abstracts: bool = False

    def run(self, context: Context) -> Answer:
        entries = _entries(context, self.uri, recursive=False, abstracts=self.include_abstracts, counts=False)
        return success(uri=self.uri, entries=entries[: self.limit], total=len(entries[: self.limit]))


class _Read(Tool):
    EFFECT = "reads"
    LAYER: ClassVar[Layer]
    IS_OLD: ClassVar[bool] = False
    uri: Uri

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex.tree import Tree

        text = Tree(context.space).read(self.uri, self.LAYER)
        measures = {} if self.IS_OLD else {"layer": text.layer, "token_count": text.token_count}
        return success(uri=text.uri, **{TEXT_KEYS[self.LAYER]: text.content}, **measures)


class Abstract(_Read):
    """About 100 tokens on a directory, or on a file's directory."""

    LAYER = "L0"


class Overview(_Read):
    """Up to 2,000 tokens on a directory, or on a file's directory."""

    LAYER = "L1"


class Content(_Read):
    """A whole file."""

    LAYER = "L2"


class GetAbstract(Abstract):
    """The older name of abstract."""

    IS_OLD = True


class GetOverview(Overview):
    """The older name of overview."""

    IS_OLD = True


class GetMemory(Content):
    """The older name of content."""

    IS_OLD = True


class Delete(Tool):
    """Forget a file or a directory, with what was drawn from it. The user can undo this."""

    EFFECT = "removes"
    NAMES = ("delete", "delete_memory")
    uri: Uri

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex.editing import delete

        delete(context.space, self.uri)
        return success(uri=self.uri)


class Commit(Tool):
    """Close a thread, and wait until memories are drawn from it. It can be written to again."""

    EFFECT = "adds"
    NAMES = ("commit", "close_session")
    thread_id: str = "default"

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex import threads

        name = self.thread_id or "default"
        return success(thread_id=name, message=threads.commit(context.space, name))


class BuildLayers(Tool):
    """Build the abstracts and overviews that are missing, of one thread or of all."""

    EFFECT = "adds"
    NAMES = ("layers", "generate_layers")
    thread_id: str = ""

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex.upkeep import build_layers

        return success(**asdict(build_layers(context.space, self.thread_id)))


class Index(Tool):
    """Bring the search index up to date, and count what it has of one thread or of all."""

    EFFECT = "adds"
    NAMES = ("index", "index_memories")
    thread_id: str = ""

    def run(self, context: Context) -> Answer:
        from tars.dialects.cortex.upkeep import update_index

        return success(**asdict(update_index(context, self.thread_id)))


# Each with the words that follow "Failed to".
TOOLS: dict[type[Tool], str] = {
    Store: "store memory",
    Search: "search",
    Recall: "recall",
    QueryMemory: "query memory",
    Explore: "explore",
    Ls: "list",
    ListMemories: "list",
    Abstract: "get abstract",
    GetAbstract: "get abstract",
    Overview: "get overview",
    GetOverview: "get overview",
    Content: "get content",
    GetMemory: "get memory",
    Delete: "delete memory",
    Commit: "close session",
    BuildLayers: "generate layers",
    Index: "index memories",
}
