"""The routes that search, list, read and write files."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from tars.dialects.cortex import shapes
from tars.dialects.cortex.shapes import USUAL_MIN_SCORE, Layer, Layers, Limit, Scope, Uri
from tars.server.rest.base import Get, Post, Query
from tars.server.rest.tenants import Caller


class Size(Struct):
    file_count: int
    total_size: int


class Search(Query):
    """Search by meaning and by keyword. A score under 0.6 is a weak match."""

    PATHS = ("/search",)
    query: str
    thread: Scope = ""
    scope: Scope = ""
    limit: Limit = 10
    min_score: float = USUAL_MIN_SCORE
    return_layers: Layers = ("L0",)

    def data(self, caller: Caller) -> list[shapes.Hit]:
        from tars.dialects.cortex.searching import search

        return search(
            caller.context, self.query, self.thread or self.scope, self.limit, self.min_score, self.return_layers
        )


class Explore(Query):
    """Search, and also show the directories that hold the matches."""

    PATHS = ("/filesystem/explore",)
    query: str
    start_uri: Scope = ""
    return_layers: Layers = ("L0",)

    def data(self, caller: Caller) -> shapes.Explored:
        from tars.dialects.cortex.searching import explore

        return explore(caller.context, self.query, self.start_uri, self.return_layers)


class ListDirectory(Get):
    """List a directory. One that is not there is empty."""

    PATHS = ("/filesystem/list",)
    uri: Uri = "cortex://session"
    recursive: bool = False
    include_abstracts: bool = False
    include_layers: bool = False

    def data(self, caller: Caller) -> shapes.Listing:
        from tars.dialects.cortex.tree import Tree

        return Tree(caller.context.space).listing(self.uri, recursive=self.recursive, abstracts=self.include_abstracts)


class ReadFile(Get):
    """A file's text. The path may leave out cortex://."""

    PATHS = ("/filesystem/read/{path:path}",)
    path: Uri

    def data(self, caller: Caller) -> str:
        from tars.dialects.cortex.tree import Tree

        return Tree(caller.context.space).read(self.path, "L2").content


class WriteFile(Post):
    """Store a memory, under user/ or agent/, or else a document. The reply is its URI."""

    PATHS = ("/filesystem/write",)
    path: Annotated[str, Meta(examples=["cortex://resources/notes.md"])]
    content: str

    def data(self, caller: Caller) -> str:
        from tars.dialects.cortex.editing import write

        return write(caller.context, self.path, self.content)


class Measure(Get):
    """How many files and bytes are at a URI."""

    PATHS = ("/filesystem/stats",)
    uri: Uri

    def data(self, caller: Caller) -> Size:
        from tars.dialects.cortex.tree import Tree
        from tars.dialects.cortex.uris import place_of

        tree, place = Tree(caller.context.space), place_of(self.uri)
        files = [file] if (file := tree.file(place)) else tree.files(place)
        return Size(len(files), sum(len(each.content.encode()) for each in files))


class _Read(Get):
    LAYER: ClassVar[Layer]
    uri: Uri

    def data(self, caller: Caller) -> shapes.Text:
        from tars.dialects.cortex.tree import Tree

        return Tree(caller.context.space).read(self.uri, self.LAYER)


class GetAbstract(_Read):
    """About 100 tokens on a directory, or on a file's directory."""

    PATHS = ("/filesystem/abstract",)
    LAYER = "L0"


class GetOverview(_Read):
    """Up to 2,000 tokens on a directory, or on a file's directory."""

    PATHS = ("/filesystem/overview",)
    LAYER = "L1"


class GetContent(_Read):
    """A whole file."""

    PATHS = ("/filesystem/content",)
    LAYER = "L2"
