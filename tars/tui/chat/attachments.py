"""The files that will go with the next message."""

from pathlib import Path

from tars.chat.shapes import Attachment
from tars.tui.actions import key_of
from tars.tui.background import in_thread
from tars.tui.chat.line import Line
from tars.tui.chat.view import attached
from tars.tui.theme import MUTED, lines, literal


class Attachments(Line):
    def __init__(self) -> None:
        super().__init__("pending")
        self.files: list[Attachment] = []

    def hold(self, files: list[Attachment]) -> None:
        self.files = files
        remark = literal(f" · goes with your next message; {key_of('cancel')} drops it", MUTED)
        self.say(lines([attached(each) + remark for each in files]))

    async def add(self, place: str) -> None:
        """With no `place` it asks for one, so call it from a worker."""
        from tars.tui.dialogs import AskText

        about = "Type its path, or drop it here. It goes with your next message."
        if not place:
            answer = await self.app.push_screen_wait(AskText("Attach a text file", about=about))
            place = answer or ""
        if place:
            attachment = await in_thread(_read, place)
            self.hold([*self.files, attachment])


def _read(place: str) -> Attachment:
    from tars.app.attaching import read_attachment

    return read_attachment(Path(place.strip("'\"")))  # a file that is dropped on a terminal comes quoted
