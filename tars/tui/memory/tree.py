"""The `tars://` tree. A folder is read when it is opened, a page at a time."""

from typing import NamedTuple

from rich.text import Text
from textual import on
from textual.widgets import Tree
from textual.widgets.tree import TreeNode

from tars.text import printable
from tars.tools.browsing import FOLDERS, Folder, browse
from tars.tools.paths import ROOT, Path
from tars.tui.background import attempt, in_thread
from tars.tui.page import Page

BRANCHES = ("kinds", "tags", "scopes", "days", "entities")
PAGE = 200


class More(NamedTuple):
    """Stands for the rest of a long folder."""

    offset: int


class PathTree(Tree[Path | More]):
    def __init__(self, page: Page) -> None:
        super().__init__(ROOT, Path(), id="paths", classes="pane")
        self._page = page
        self.border_title = " Paths "
        self.guide_depth = 2
        self.auto_expand = False
        for name in FOLDERS:
            self.root.add(name, Path(name), allow_expand=name in BRANCHES)
        self.root.expand()
        self.root.allow_expand = False

    @on(Tree.NodeExpanded)
    def _opened(self, event: Tree.NodeExpanded[Path | More]) -> None:
        if not event.node.is_root:
            self._fill(event.node)

    @on(Tree.NodeSelected)
    def _selected(self, event: Tree.NodeSelected[Path | More]) -> None:
        node = event.node
        if node.allow_expand:
            event.stop()
            node.toggle()
        elif isinstance(node.data, More) and node.parent:
            event.stop()
            self._fill(node.parent, node.data.offset)

    @attempt()
    async def _fill(self, node: TreeNode[Path | More], offset: int = 0) -> None:
        if not isinstance(path := node.data, Path):
            return
        listing = await in_thread(lambda: browse(self._page.space, path, PAGE, offset))
        for child in node.children[offset:]:
            child.remove()
        for entry in listing.entries:
            if isinstance(entry, Folder):
                node.add_leaf(Text.assemble(printable(entry.path.name), (f" {entry.about}", "dim")), entry.path)
        if listing.next_offset:
            node.add_leaf(Text("more…", "italic"), More(listing.next_offset))
        elif not node.children:
            node.add_leaf(Text("none yet", "dim italic"))
