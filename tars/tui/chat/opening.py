"""What the chat opens with: where you left off, and what is due."""

from textual.content import Content

from tars.chat.shapes import Opening
from tars.tui.background import in_thread
from tars.tui.chat.line import Line, link
from tars.tui.chat.reading import Reader
from tars.tui.theme import MUTED, lines, literal


class OpeningNote(Line):
    def __init__(self) -> None:
        super().__init__("opening")
        self._opening: Opening | None = None

    async def reload(self, reader: Reader, *, has_chat: bool) -> None:
        """Once it is shown it only shrinks, as things are done or forgotten. An open chat is where you left off."""
        if self._opening and not self.display:
            return
        now = await in_thread(lambda: reader.chat().opening())
        was = self._opening or now
        left_off = now.left_off if now.left_off == was.left_off and not has_chat else ""
        self._show(Opening(left_off, [each for each in now.due if each in was.due]))

    def clear(self) -> None:
        self._show(Opening("", []))

    def _show(self, opening: Opening) -> None:
        self._opening = opening
        rows = [Content.assemble(("Left off  ", MUTED), literal(opening.left_off))] if opening.left_off else []
        for at, each in enumerate(opening.due):
            rows.append(link("agenda", f"{'' if at else 'Due':10}") + literal(each))
        self.say(lines(rows))
        self.query_ancestor("ChatPane").set_class(bool(rows), "-resuming")
