"""Painting only what has changed.

For any change, Textual renders every line of every widget that shares a container with it. With a meter and a spinner
moving, that is the whole screen many times a second, and keys and MCP clients wait for it.
"""

from collections.abc import Iterable

from textual._compositor import ChopsUpdate, Compositor
from textual.geometry import Region
from textual.strip import Strip

MOST_APART = 8  # changes; more of them, as after scrolling, are taken as one


class Painter(Compositor):
    _changed: tuple[Region, ...] = ()

    def render_partial_update(self) -> ChopsUpdate | None:
        regions = self._dirty_regions
        self._changed = tuple(regions) if len(regions) <= MOST_APART else (Region.from_union(regions),)
        try:
            return super().render_partial_update()
        finally:
            self._changed = ()

    def _get_renders(self, crop: Region | None = None) -> Iterable[tuple[Region, Region, list[Strip]]]:
        if not self._changed:
            yield from super()._get_renders(crop)
            return
        changed = self._changed
        for widget, (region, clip) in list(self.visible_widgets.items()):  # from front to back
            seen = region.intersection(clip)
            if seen and (touched := [each for each in changed if each.overlaps(seen)]):
                span = Region.from_union(touched).intersection(seen)
                lines = Region(seen.x, span.y, seen.width, span.height)  # whole ones, which Textual then cuts
                yield region, lines, widget.render_lines(lines.translate(-region.offset))
                if not (changed := tuple(each for each in changed if not seen.contains_region(each))):
                    return  # all that is behind is hidden
